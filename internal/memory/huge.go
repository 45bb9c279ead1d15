package memory

import "unsafe"

// hugePage is the size of the system's large pages. The first touch of fresh memory is a large part
// of a short query's time, and costs a fifth as much in those (0.14 against 0.74 ms a megabyte).
const hugePage = 2 << 20

// Make is make([]T, n) for an array without pointers that will be filled at once, and may be large.
func Make[T any](n int) []T {
	array := make([]T, n)
	if n > 0 {
		adviseHuge(hugePages(unsafe.Slice((*byte)(unsafe.Pointer(&array[0])), n*int(unsafe.Sizeof(array[0])))))
	}
	return array
}

// Resize returns n elements of any content, in array if they fit and else from Make.
func Resize[T any](array []T, n int) []T {
	if n > cap(array) {
		return Make[T](n + n/8)[:n]
	}
	return array[:n]
}

// hugePages returns the part of some bytes that is whole large pages.
func hugePages(bytes []byte) []byte {
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(bytes))) % hugePage)
	if len(bytes) < skip+hugePage {
		return nil
	}
	return bytes[skip : len(bytes)-(len(bytes)-skip)%hugePage]
}
