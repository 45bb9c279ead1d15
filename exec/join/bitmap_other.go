//go:build !amd64 || purego

package join

func membersSIMD([]int32, []int64, *bitmap) (done, found int) { return 0, 0 }
