//go:build !amd64

package memory

import "unsafe"

// Prefetch is a hint, which only amd64 takes.
func Prefetch([]byte) {}

func prefetchAt(unsafe.Pointer, uintptr, uintptr, []int32) {}
