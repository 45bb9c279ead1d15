package shuffle

import (
	"bytes"
	"sort"

	"mrsql/internal/memory"
	"mrsql/internal/vector"
)

// Stream gives the records of one task.
type Stream interface {
	// Next returns at most vector.BatchRows records, valid until the next call, or none at the end.
	Next() ([]Record, error)
	// Close gives back the stream's buffers.
	Close()
}

// Drain hands all of a stream's records to take.
func Drain(s Stream, take func([]Record) error) error {
	for {
		records, err := s.Next()
		if err != nil || len(records) == 0 {
			return err
		}
		if err := take(records); err != nil {
			return err
		}
	}
}

// batchBytes ends a batch of long records early.
const batchBytes = 1 << 20

// splitRecords appends the leading records of data, until there are limit, and returns the rest.
func splitRecords(records []Record, data []byte, limit int) ([]Record, []byte) {
	for len(data) > 0 && len(records) < limit {
		r := recordAt(data)
		records, data = append(records, r), data[len(r):]
	}
	return records, data
}

// pageStream reads pages in memory as they are.
type pageStream struct {
	pages   [][]byte
	rest    []byte
	records []Record
}

func (s *pageStream) Next() ([]Record, error) {
	if len(s.rest) == 0 && len(s.pages) > 0 {
		s.rest, s.pages = s.pages[0], s.pages[1:]
	}
	s.records, s.rest = splitRecords(s.records[:0], s.rest, vector.BatchRows)
	return s.records, nil
}

func (s *pageStream) Close() {}

// lookAhead is how many records a stream that feeds a merge resolves at once: enough for their
// cache misses to overlap, few enough to still be cached when they are used.
const lookAhead = 256

// entryStream reads a run in memory.
type entryStream struct {
	pages   *Pages
	entries []entry
	records []Record
	// sorter, if set, holds the entries, and goes back to freeList at the end.
	sorter   *sorter
	freeList chan *sorter
}

func (s *entryStream) Next() ([]Record, error) {
	s.records = s.records[:0]
	size, most := 0, lookAhead
	if s.sorter != nil {
		most = vector.BatchRows
	}
	for _, e := range s.entries[:min(len(s.entries), most)] {
		r := s.pages.At(e.ref)
		s.records = append(s.records, r)
		size += len(r)
		if size > batchBytes {
			break
		}
	}
	s.entries = s.entries[len(s.records):]
	return s.records, nil
}

func (s *entryStream) Close() {
	if s.sorter != nil {
		select {
		case s.freeList <- s.sorter:
		default:
		}
	}
	s.sorter, s.entries = nil, nil
}

// blockStream reads the records of a spilled run that lie in a range.
type blockStream struct {
	layout  *Layout
	account *memory.Account
	run     *run
	// It reads block next, and then every step-th.
	next, step int
	keys       Range

	buffer, rest []byte
	records      []Record
}

func (s *blockStream) Next() ([]Record, error) {
	for len(s.rest) > 0 || s.next < len(s.run.blocks) {
		if len(s.rest) == 0 {
			if err := s.read(); err != nil {
				return nil, err
			}
		}
		s.records, s.rest = splitRecords(s.records[:0], s.rest, lookAhead)
		from, to := s.keys.within(len(s.records), func(i int) []byte { return s.layout.key(s.records[i]) })
		if to < len(s.records) {
			s.rest, s.next = nil, len(s.run.blocks)
		}
		if from < to {
			return s.records[from:to], nil
		}
	}
	s.Close()
	return nil, nil
}

func (s *blockStream) read() (err error) {
	at := s.run.blocks[s.next].at
	s.next += s.step
	if cap(s.buffer) < int(at.Length) {
		s.Close()
		s.buffer = s.account.Page(int(at.Length))
	}
	s.rest, err = s.run.file.Read(at, s.buffer)
	return err
}

func (s *blockStream) Close() {
	if s.buffer != nil {
		s.account.Free(s.buffer)
		s.buffer = nil
	}
}

// open returns the records of a run that lie in a range and, if it is spilled, in a slice. A run
// that is not sorted yet is only ever read whole.
func (s *Shuffle) open(r *run, keys Range, slice Slice) Stream {
	if r.file == nil && r.entries == nil {
		return s.sortNow(&r.pages, false)
	}
	if r.file == nil {
		from, to := keys.within(len(r.entries), func(i int) []byte { return s.layout.key(r.pages.At(r.entries[i].ref)) })
		return &entryStream{pages: &r.pages, entries: r.entries[from:to]}
	}
	after := sort.Search(len(r.blocks), func(i int) bool { return bytes.Compare(r.blocks[i].first.bytes(), keys.from) >= 0 })
	return &blockStream{
		layout: s.layout, account: s.env.Memory, run: r,
		next: max(after-1, 0) + slice.Index, step: slice.Of, keys: keys,
	}
}

// sortNow returns some pages in key order. They are then cached, so it gives full batches.
func (s *Shuffle) sortNow(pages *Pages, mixed bool) Stream {
	own := &entryStream{pages: pages, freeList: s.sorters}
	select {
	case own.sorter = <-s.sorters:
	default:
		own.sorter = &sorter{layout: s.layout}
	}
	own.sorter.mixed = mixed
	own.entries = own.sorter.sort(pages)
	return own
}

// chain reads streams one after another.
type chain []Stream

func (c *chain) Next() ([]Record, error) {
	for ; len(*c) > 0; *c = (*c)[1:] {
		if records, err := (*c)[0].Next(); err != nil || len(records) > 0 {
			return records, err
		}
	}
	return nil, nil
}

func (c *chain) Close() {
	for _, s := range *c {
		s.Close()
	}
}
