package join

import (
	"unsafe"

	"mrsql/exec/shuffle"
	"mrsql/internal/vector"
)

// prefetcher asks for the memory that a batch will read before any of it is needed. A loop that waits for
// each load has only the few misses in flight that fit in the processor's window.
type prefetcher struct {
	addresses []uintptr
}

// cachedBytes is the size of table up to which prefetching gains nothing.
const cachedBytes = 2 << 20

func (t *Table) isCached() bool { return TableSize(int64(t.Rows()), t.pages.Bytes) <= cachedBytes }

// prefetchElements asks for some elements of one of a table's arrays.
func prefetchElements[T any, I int32 | uint32](p *prefetcher, t *Table, array []T, places []I) {
	if t.isCached() {
		return
	}
	addresses := vector.Resize(p.addresses, len(places))
	first, size := uintptr(unsafe.Pointer(unsafe.SliceData(array))), unsafe.Sizeof(array[0])
	for i, place := range places {
		addresses[i] = first + uintptr(place)*size
	}
	prefetchEach(addresses, 0)
	p.addresses = addresses
}

// refsOf returns the places of some entries' records, in the array of refs if they fit, and prefetches the records.
func (p *prefetcher) refsOf(t *Table, refs []shuffle.Ref, entries []int32) []shuffle.Ref {
	prefetchElements(p, t, t.refs, entries)
	refs = vector.Resize(refs, len(entries))
	for i, e := range entries {
		refs[i] = t.refs[e]
	}
	if t.isCached() {
		return refs
	}

	addresses := vector.Resize(p.addresses, len(refs))
	for i, ref := range refs {
		addresses[i] = uintptr(unsafe.Pointer(unsafe.SliceData(t.pages.List[ref.Page]))) + uintptr(ref.Offset)
	}
	const cacheLine = 64
	prefetchEach(addresses, min(int(t.pages.Bytes)/t.Rows()-1, cacheLine))
	p.addresses = addresses
	return refs
}
