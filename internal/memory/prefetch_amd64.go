package memory

import "unsafe"

// Prefetch starts to bring some bytes into the cache, and does not wait for them.
//
//go:noescape
func Prefetch(bytes []byte)

//go:noescape
func prefetchAt(array unsafe.Pointer, size, last uintptr, places []int32)
