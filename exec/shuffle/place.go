package shuffle

import (
	"encoding/binary"

	"mrsql/internal/memory"
	"mrsql/internal/vector"
)

// tail is the page of a partition that a writer is filling, and the rows that the partition's Pages do not count yet.
// The tails lie together, apart from the partitions, so that they stay in the first cache.
type tail struct {
	page []byte
	rows int
}

const (
	// stripeRows is how many records are filled at once, a column at a time: they stay in the first cache meanwhile.
	stripeRows = 128
	// writeAhead is how far beyond a record its page is brought into the cache: a few records.
	writeAhead = 192
)

// route sets the partition of each row.
func (w *Writer) route() {
	s, n := w.shuffle, len(w.partitions)
	w.targets = vector.Resize(w.targets, len(w.sizes))
	switch {
	case n == 1 || len(w.sizes) == 0:
		clear(w.targets)
	case s.layout.hashLeads:
		for i := range w.targets {
			w.targets[i] = int32(PartitionOf(w.hashes[i], n))
		}
	default:
		s.sampling.Do(func() { s.splitters = newSplitters(&w.keys, n) })
		s.splitters.route(w.targets, &w.keys, w.hashes[:len(w.targets)])
	}
}

// place makes the records of the rows from first on.
func (w *Writer) place(records []Record, first int) {
	layout := w.shuffle.layout
	w.allocate(records, first)
	// Texts and keys spoil what follows them, so they come first, in the order of the records.
	switch {
	case layout.sorted:
		for i, r := range records {
			key := w.keys.at(first + i)
			layout.putTexts(r, w.texts, first+i)
			vector.CopyOver(r[len(r)-len(key):], key)
			le.PutUint64(r, uint64(len(r))|uint64(len(r)-len(key))<<32)
		}
	case len(w.texts) > 0:
		for i, r := range records {
			layout.putTexts(r, w.texts, first+i)
		}
		fallthrough
	default:
		hashes := w.hashes[first:][:len(records)]
		for i, r := range records {
			le.PutUint32(r, uint32(len(r)))
			binary.BigEndian.PutUint64(r[sizeBytes:], hashes[i])
		}
	}
	layout.putWords(records, w.columns, first)
}

func (w *Writer) allocate(records []Record, first int) {
	sizes, targets := w.sizes[first:][:len(records)], w.targets[first:][:len(records)]
	for i, size := range sizes {
		t := &w.tails[targets[i]]
		if !hasRoom(t.page, size) {
			w.closeTail(int(targets[i]))
			t.page = w.account.Page(size + slackBytes)
		}
		start := len(t.page)
		t.page = t.page[:start+size]
		t.rows++
		records[i] = t.page[start:]
		// A writer fills more pages at once than the processor can follow by itself.
		if ahead := start + writeAhead; ahead+size <= cap(t.page) {
			memory.Prefetch(t.page[ahead : ahead+size])
		}
	}
}

// rowsIn returns how many rows of a partition are in memory.
func (w *Writer) rowsIn(partition int) int {
	return w.partitions[partition].pages.Rows + w.tails[partition].rows
}

func (w *Writer) closeTail(partition int) {
	t, pages := &w.tails[partition], &w.partitions[partition].pages
	if t.rows > 0 {
		pages.addPage(t.page)
		pages.Rows += t.rows
		*t = tail{}
	}
}

// closeTails makes the partitions' pages hold all records.
func (w *Writer) closeTails() {
	for partition := range w.tails {
		w.closeTail(partition)
	}
}
