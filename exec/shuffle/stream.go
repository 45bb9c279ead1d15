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

// batchBytes ends a batch of long records early, so that they, their columns and their output all stay in the cache.
const batchBytes = 128 << 10

// splitRecords appends the leading records of data, until there are limit, and returns the rest.
func splitRecords(records []Record, data []byte, limit int) ([]Record, []byte) {
	at := 0
	for at < len(data) && len(records) < limit {
		for end := fetchStride(data, at); at < end && len(records) < limit; {
			r := recordAt(data[at:])
			records = append(records, r)
			at += len(r)
		}
	}
	return records, data[at:]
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

// resolve appends the records of the leading entries, up to a number of them or batchBytes.
func (p *Pages) resolve(records []Record, entries []entry, most int) []Record {
	size, fetchSize := 0, p.fetchSize()
	// The loop is short enough for the misses on the first lines of its records to overlap.
	isLong := fetchSize > 3*cacheLine
	for i, e := range entries[:min(len(entries), most)] {
		if isLong && i+readAhead < len(entries) {
			p.fetch(entries[i+readAhead].ref, fetchSize)
		}
		r := p.At(e.ref)
		records = append(records, r)
		size += len(r)
		if size > batchBytes {
			break
		}
	}
	return records
}

// entryStream reads a run in memory, in batches of at most batchRows.
type entryStream struct {
	pages     *Pages
	entries   []entry
	batchRows int
	records   []Record
	// sorter, if set, holds the entries, and goes back to freeList at the end. Only the first settled are in
	// their places: ties are broken just before their records are read, which then are still in the cache.
	sorter   *sorter
	settled  int
	freeList chan *sorter
}

func (s *entryStream) Next() ([]Record, error) {
	if s.sorter != nil {
		s.settled += s.sorter.breakTies(s.entries[s.settled:], s.sorter.depth, s.batchRows-s.settled)
	}
	s.records = s.pages.resolve(s.records[:0], s.entries, s.batchRows)
	s.entries = s.entries[len(s.records):]
	s.settled -= len(s.records)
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
	batchRows  int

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
		s.records, s.rest = splitRecords(s.records[:0], s.rest, s.batchRows)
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
	if cap(s.buffer) < int(at.Length)+slackBytes {
		s.Close()
		s.buffer = s.account.Page(int(at.Length) + slackBytes)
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
func (s *Shuffle) open(r *run, keys Range, slice Slice, batchRows int) Stream {
	if r.file == nil && r.entries == nil {
		return s.sortNow(&r.pages)
	}
	if r.file == nil {
		return &entryStream{pages: &r.pages, entries: r.entriesIn(keys, s.layout), batchRows: batchRows}
	}
	after := sort.Search(len(r.blocks), func(i int) bool { return bytes.Compare(r.blocks[i].first.bytes(), keys.from) >= 0 })
	return &blockStream{
		layout: s.layout, account: s.env.Memory, run: r,
		next: max(after-1, 0) + slice.Index, step: slice.Of, keys: keys, batchRows: batchRows,
	}
}

// sortNow returns some pages in key order.
func (s *Shuffle) sortNow(pages *Pages) Stream {
	own := &entryStream{pages: pages, batchRows: vector.BatchRows, freeList: s.sorters}
	select {
	case own.sorter = <-s.sorters:
	default:
		own.sorter = &sorter{layout: s.layout}
	}
	own.entries = own.sorter.begin(pages)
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
