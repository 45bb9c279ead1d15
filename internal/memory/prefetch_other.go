//go:build !amd64

package memory

// Prefetch is a hint, which only amd64 takes.
func Prefetch([]byte) {}
