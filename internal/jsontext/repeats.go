package jsontext

import (
	"hash/maphash"
	"slices"
)

var keySeed = maphash.MakeSeed()

// Repeats finds the objects that have a key twice, by the hashes of their keys. Objects may lie within each other.
type Repeats struct {
	hashes []uint64
}

// Open starts an object, and returns the mark by which to close it.
func (r *Repeats) Open() int { return len(r.hashes) }

// Add notes a key of the innermost open object.
func (r *Repeats) Add(key []byte) { r.hashes = append(r.hashes, maphash.Bytes(keySeed, key)) }

// Close ends an object and all that are open within it, and reports whether it had a key twice.
func (r *Repeats) Close(mark int) bool {
	own := r.hashes[mark:]
	r.hashes = r.hashes[:mark]
	slices.Sort(own)
	return len(slices.Compact(own)) < len(own)
}
