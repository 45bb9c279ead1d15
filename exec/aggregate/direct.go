package aggregate

import (
	"mrsql/internal/memory"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

const (
	mostCells = 1 << 20
	cellBytes = 4
	// cellsPerRow keeps a short input from paying for a large array.
	cellsPerRow = 64
	// Clearing cellsPerMiss cells costs about what one row does that the index does not know.
	cellsPerMiss = 32
	// mostDebt is by how many the misses may lead the hits, before the index rests.
	mostDebt = 1 << 17
	// The index starts after firstRest rows, and rests for as many rows as it has seen, up to longestRest.
	firstRest, longestRest = 512, 1 << 20
)

// directIndex finds groups without hashing or comparing keys: the codes of a row's keys lead to a cell
// of an array. It only remembers what the hash table has answered, so it may forget at any time.
type directIndex struct {
	axes []axis
	// cells holds a group's number plus one, or 0. It is empty if the axes have changed.
	cells    []int32
	maxCells int
	account  *memory.Account

	// places has the cell of each row of the last batch.
	places, combined, missed []int32
	seen, rest, debt         int
}

func newDirectIndex(keys int, account *memory.Account, room int64) directIndex {
	return directIndex{axes: make([]axis, keys), maxCells: int(min(room/4/cellBytes, mostCells)), account: account, rest: firstRest}
}

// inUse reports whether the index served the last batch.
func (d *directIndex) inUse() bool { return len(d.cells) > 0 }

// find sets the ids that it knows, and returns the other rows, whose groups it must then learn.
// ok is false if it is of no use for this batch.
func (d *directIndex) find(ids []int32, keys *vector.Batch) (missed []int32, ok bool) {
	d.seen += keys.Len
	if d.rest > 0 || len(d.axes) == 0 {
		d.rest -= keys.Len
		return nil, false
	}
	if d.debt > mostDebt || !d.place(keys) {
		clear(d.axes)
		d.forget()
		d.rest, d.debt = min(d.seen, longestRest), 0
		return nil, false
	}
	cells, ids := d.cells, ids[:len(d.places)]
	var signs int32
	for i, place := range d.places {
		id := cells[place] - 1
		ids[i] = id
		signs |= id
	}
	if signs < 0 {
		missed = d.misses(ids)
	}
	hits := len(ids) - len(missed)
	d.debt = max(d.debt+len(missed)-hits, 0)
	return missed, true
}

func (d *directIndex) misses(ids []int32) []int32 {
	d.missed = vector.Resize(d.missed, len(ids))
	n := 0
	for row, id := range ids {
		d.missed[n] = int32(row)
		n += int(types.BoolWord(id < 0))
	}
	return d.missed[:n]
}

// learn notes the group of a row of the last batch.
func (d *directIndex) learn(row, id int32) { d.cells[d.places[row]] = id + 1 }

func (d *directIndex) forget() { d.cells = d.cells[:0] }

// place sets places, and reports whether the keys have few enough codes.
func (d *directIndex) place(keys *vector.Batch) bool {
	cells := 1
	for k, key := range keys.Columns {
		a := &d.axes[k]
		codes := a.encode(key)
		if codes == nil {
			if !a.fit(key) {
				return false
			}
			d.forget()
			codes = a.encode(key)
		}
		if a.width > min(d.maxCells, d.seen*cellsPerRow)/cells {
			return false
		}
		cells *= a.width
		if k == 0 {
			d.places = codes
		} else {
			d.combine(codes, int32(a.width))
		}
	}
	if !d.inUse() {
		d.makeCells(cells)
	}
	return true
}

func (d *directIndex) combine(codes []int32, width int32) {
	d.combined = vector.Resize(d.combined, len(codes))
	combined, places := d.combined[:len(codes)], d.places[:len(codes)]
	for i, code := range codes {
		combined[i] = places[i]*width + code
	}
	d.places = combined
}

func (d *directIndex) makeCells(n int) {
	had := cap(d.cells)
	d.cells = memory.Resize(d.cells, n)
	d.account.Reserve(int64(cap(d.cells)-had) * cellBytes)
	clear(d.cells)
	d.debt += n / cellsPerMiss
}

func (d *directIndex) close() {
	d.account.Release(int64(cap(d.cells)) * cellBytes)
	d.cells = nil
}
