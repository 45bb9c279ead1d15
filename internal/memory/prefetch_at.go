package memory

import "unsafe"

// leastFetched is the bytes that are asked for at each place, so that a place in an array of bytes covers a short text.
const leastFetched = 16

// PrefetchAt starts to bring some elements of an array into the cache. Their misses overlap, as those of a longer loop do not.
func PrefetchAt[T any](array []T, places []int32) {
	var element T
	size := unsafe.Sizeof(element)
	prefetchAt(unsafe.Pointer(unsafe.SliceData(array)), size, max(size, leastFetched)-1, places)
}
