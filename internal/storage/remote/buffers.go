package remote

import (
	"math/bits"
	"slices"

	"mrsql/internal/memory"
)

const leastBuffer = 4 << 10

// buffers are the memory of a Window's blocks. Their sizes are powers of two, so that one block's fits another.
type buffers struct {
	account *memory.Account
	// held counts the bytes of all, also of those that are free.
	held int64
	free [][]byte
}

// take returns n bytes, or nil if those in use would then be more than room.
func (b *buffers) take(n, room int64) []byte {
	size := int64(1) << bits.Len64(uint64(max(n, leastBuffer)-1))
	fitting := slices.IndexFunc(b.free, func(buffer []byte) bool { return int64(cap(buffer)) == size })
	if fitting >= 0 && b.held <= room {
		buffer := b.free[fitting]
		b.free = slices.Delete(b.free, fitting, fitting+1)
		return buffer[:n]
	}

	b.shrink(room - size)
	if b.held+size > room {
		return nil
	}
	b.held += size
	b.account.Reserve(size)
	return memory.Make[byte](int(size))[:n]
}

func (b *buffers) give(buffer []byte) { b.free = append(b.free, buffer) }

// shrink lets go of free buffers while more than room is held.
func (b *buffers) shrink(room int64) {
	for b.held > room && len(b.free) > 0 {
		size := int64(cap(b.free[0]))
		b.free = slices.Delete(b.free, 0, 1)
		b.held -= size
		b.account.Release(size)
	}
}
