package shuffle

import (
	"bytes"
	"slices"
	"sort"

	"mrsql/internal/vector"
)

// merge reads sorted streams as one, in rounds. Each stream shows a window of its next records. Those up to the
// least of the windows' last keys come before all that is unread, so a round takes them and sorts them. Their
// keys are close, and a radix sort of them costs less than comparing each with a tree of the streams.
type merge struct {
	windows []window
	sorter  sorter
	// round holds each record of a round as a page of its own. pending are those that were not given yet.
	round   Pages
	pending []entry
	records []Record
}

type window struct {
	stream  Stream
	records []Record
	// first and last are the keys at the two ends of records.
	first, last []byte
}

// The windows of a merge share roundRecords, so that a round stays in the cache.
const (
	roundRecords = 8 * vector.BatchRows
	leastWindow  = 128
	mostWindow   = 1024
)

func (s *Shuffle) merge(runs []*run, keys Range, slice Slice) Stream {
	if len(runs) == 1 {
		return s.open(runs[0], keys, slice, vector.BatchRows)
	}
	m := &merge{sorter: sorter{layout: s.layout}}
	for _, r := range runs {
		size := min(max(roundRecords/len(runs), leastWindow), mostWindow)
		m.windows = append(m.windows, window{stream: s.open(r, keys, slice, size)})
	}
	return m
}

func (m *merge) Next() ([]Record, error) {
	if len(m.pending) == 0 {
		if err := m.refill(); err != nil || len(m.windows) == 0 {
			return nil, err
		}
		m.takeRound()
		m.sortRound()
	}
	m.records = m.round.resolve(m.records[:0], m.pending, vector.BatchRows)
	m.pending = m.pending[len(m.records):]
	return m.records, nil
}

// refill moves on the windows that are used up, and drops those whose streams have ended.
func (m *merge) refill() (err error) {
	ended := false
	for i := range m.windows {
		w := &m.windows[i]
		if len(w.records) > 0 {
			continue
		}
		w.records, err = w.stream.Next()
		if err != nil {
			return err
		}
		if len(w.records) == 0 {
			w.stream.Close()
			ended = true
			continue
		}
		w.first = m.sorter.layout.key(w.records[0])
		w.last = m.sorter.layout.key(w.records[len(w.records)-1])
	}
	if ended {
		m.windows = slices.DeleteFunc(m.windows, func(w window) bool { return len(w.records) == 0 })
	}
	return nil
}

func (m *merge) takeRound() {
	limit := m.windows[0].last
	for i := range m.windows {
		if last := m.windows[i].last; bytes.Compare(last, limit) < 0 {
			limit = last
		}
	}
	taken := m.round.List[:0]
	for i := range m.windows {
		w := &m.windows[i]
		if bytes.Compare(w.first, limit) > 0 {
			continue
		}
		n := sort.Search(len(w.records), func(i int) bool { return bytes.Compare(m.sorter.layout.key(w.records[i]), limit) > 0 })
		for _, r := range w.records[:n] {
			taken = append(taken, r)
		}
		w.records = w.records[n:]
		if len(w.records) > 0 {
			w.first = m.sorter.layout.key(w.records[0])
		}
	}
	m.round = Pages{List: taken, Rows: len(taken)}
}

func (m *merge) sortRound() {
	m.sorter.reset(&m.round)
	m.pending = m.sorter.entries
	for i := range m.pending {
		m.pending[i].ref = Ref{Page: uint32(i)}
	}
	m.sorter.sortFrom(m.pending, 0)
}

func (m *merge) Close() {
	for i := range m.windows {
		m.windows[i].stream.Close()
	}
}
