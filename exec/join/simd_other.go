//go:build !amd64 || purego

package join

func membersSIMD([]int32, []int64, *bitmap) (done, found int) { return 0, 0 }

// prefetchEach is a hint, which only amd64 takes.
func prefetchEach([]uintptr, int) {}
