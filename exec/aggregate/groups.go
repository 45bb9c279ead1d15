package aggregate

import (
	"mrsql/internal/memory"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// groups numbers the distinct rows of some key columns, from 0, in the order in which they are first seen.
type groups struct {
	keys   *vector.Batch
	hashes []uint64
	// slots is an open-addressing index, at most half full. A slot is the high half of a group's hash
	// and the group's number plus one, or 0.
	slots []uint64

	fresh, oldRows, oldGroups []int32
	distinct                  []bool
	// places are those in an array that are about to be read.
	places []int32
}

const (
	minSlots = 64
	// cachedSlots is the size of index up to which loading slots ahead gains nothing.
	cachedSlots = 1 << 15
	tagBits     = 0xffffffff << 32
)

func newGroups(keyTypes []types.Type) *groups {
	return &groups{keys: vector.NewBatch(keyTypes), slots: make([]uint64, minSlots)}
}

func (g *groups) len() int { return len(g.hashes) }

// size returns the bytes that the present groups take.
func (g *groups) size() int {
	size := g.len() * (8 + 4*8) // a hash, and up to four slots
	for _, key := range g.keys.Columns {
		size += 8*(len(key.Words)+len(key.High)) + len(key.Nulls) + len(key.Data)
	}
	return size
}

// reset drops all groups. The index keeps the size that they needed, as the next may be as many.
func (g *groups) reset() {
	size := minSlots
	for size < 2*g.len() {
		size *= 2
	}
	g.slots = g.slots[:min(size, len(g.slots))]
	clear(g.slots)
	g.hashes = g.hashes[:0]
	g.keys.Reset(0)
}

// find sets ids[i] to the group of row i, adding groups as it must. It trusts the hashes first, and
// then checks the keys a column at a time.
func (g *groups) find(ids []int32, keys *vector.Batch, hashes []uint64) {
	if len(keys.Columns) == 0 {
		g.hashes = append(g.hashes[:0], 0)
		clear(ids)
		return
	}
	if !g.isCached() {
		g.prefetchSlots(hashes)
	}
	g.fresh = g.fresh[:0]
	slots, mask := g.slots, uint64(len(g.slots)-1)
	for row, hash := range hashes {
		at := hash & mask
		slot := slots[at]
		for (slot^hash)&tagBits != 0 && slot != 0 {
			at = (at + 1) & mask
			slot = slots[at]
		}
		if slot != 0 {
			ids[row] = int32(slot) - 1
			continue
		}
		ids[row] = g.add(at, hash)
		g.fresh = append(g.fresh, int32(row))
		slots, mask = g.slots, uint64(len(g.slots)-1)
	}
	g.keys.Append(keys, g.fresh)
	if len(g.fresh) < len(ids) {
		g.check(ids, keys, hashes)
	}
}

func (g *groups) isCached() bool { return len(g.slots) <= cachedSlots }

func (g *groups) prefetchSlots(hashes []uint64) {
	g.places = vector.Resize(g.places, len(hashes))
	places, mask := g.places[:len(hashes)], uint64(len(g.slots)-1)
	for i, hash := range hashes {
		places[i] = int32(hash & mask)
	}
	memory.PrefetchAt(g.slots, places)
}

// prefetchKeys asks for some groups' values of one key: first their words, and then the texts that those point to.
func (g *groups) prefetchKeys(key *vector.Vector, groups []int32) {
	memory.PrefetchAt(key.Words, groups)
	if !key.Type.HasSpans() {
		return
	}
	g.places = vector.Resize(g.places, len(groups))
	places, spans := g.places[:len(groups)], key.Words
	for i, id := range groups {
		places[i] = int32(vector.SpanOffset(spans[id]))
	}
	memory.PrefetchAt(key.Data, places)
}

func (g *groups) add(at, hash uint64) int32 {
	g.hashes = append(g.hashes, hash)
	g.slots[at] = hash&tagBits | uint64(g.len())
	if 2*g.len() > len(g.slots) {
		g.grow()
	}
	return int32(g.len() - 1)
}

func (g *groups) grow() {
	g.slots = memory.Resize(g.slots, 2*len(g.slots))
	clear(g.slots)
	mask := uint64(len(g.slots) - 1)
	for id, hash := range g.hashes {
		at := hash & mask
		for g.slots[at] != 0 {
			at = (at + 1) & mask
		}
		g.slots[at] = hash&tagBits | uint64(id+1)
	}
}

// check moves the rare row that only shares bits of its hash with its group to its true group.
func (g *groups) check(ids []int32, keys *vector.Batch, hashes []uint64) {
	rows, groups := vector.All(len(ids)), ids
	if len(g.fresh) > len(ids)/8 { // those rows are their groups' keys
		rows, groups = g.metBefore(ids)
	}
	g.distinct = vector.Resize(g.distinct, len(rows))
	clear(g.distinct)
	found := false
	for c, key := range keys.Columns {
		if !g.isCached() {
			g.prefetchKeys(g.keys.Columns[c], groups)
		}
		found = vector.MarkDistinct(g.distinct, key, rows, g.keys.Columns[c], groups) || found
	}
	if !found {
		return
	}
	for i, distinct := range g.distinct {
		if row := rows[i]; distinct {
			ids[row] = g.findOne(keys, int(row), hashes[row])
		}
	}
}

// metBefore returns the rows that made no group, with their groups. New groups are numbered in the order of their rows.
func (g *groups) metBefore(ids []int32) (rows, groups []int32) {
	g.oldRows = vector.Resize(g.oldRows, len(ids))
	g.oldGroups = vector.Resize(g.oldGroups, len(ids))
	next, n := int32(g.len()-len(g.fresh)), 0
	for row, id := range ids {
		g.oldRows[n], g.oldGroups[n] = int32(row), id
		isNew := types.BoolWord(id == next)
		next, n = next+int32(isNew), n+1-int(isNew)
	}
	return g.oldRows[:n], g.oldGroups[:n]
}

func (g *groups) findOne(keys *vector.Batch, row int, hash uint64) int32 {
	mask := uint64(len(g.slots) - 1)
	at := hash & mask
	for ; g.slots[at] != 0; at = (at + 1) & mask {
		if id := int32(g.slots[at]) - 1; g.hashes[id] == hash && g.same(id, keys, row) {
			return id
		}
	}
	g.keys.Append(keys, []int32{int32(row)})
	return g.add(at, hash)
}

func (g *groups) same(id int32, keys *vector.Batch, row int) bool {
	for c, key := range keys.Columns {
		if !vector.Same(key, row, g.keys.Columns[c], int(id)) {
			return false
		}
	}
	return true
}
