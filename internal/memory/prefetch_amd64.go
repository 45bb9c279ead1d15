package memory

// Prefetch starts to bring some bytes into the cache, and does not wait for them.
//
//go:noescape
func Prefetch(bytes []byte)
