package window

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

const (
	// mergeWidth is how many runs of one generation are merged into one of the next.
	mergeWidth = 16
	// runChunk is the bytes of keys after which a run starts a new chunk. A merge holds one of each run.
	runChunk = 16 << 10
)

// sorter sorts byte strings: in memory up to a limit, and past it as runs on tapes.
type sorter struct {
	store *store
	limit int
	keys  []sortKey
	data  []byte
	runs  []run
	chunk *vector.Vector
	peak  int
}

// sortKey is a span of sorter.data, with its first bytes at hand.
type sortKey struct {
	prefix uint64
	span   int64
}

const prefixSize, sortKeySize = 8, 16

type run struct {
	*cursor
	generation int
}

func newSorter(b *builder) *sorter {
	// Half of the share, as arrays grow ahead of their content.
	return &sorter{store: b.store, limit: min(b.share()/2, vector.MaxData/2), chunk: vector.New(types.Text.Type())}
}

func prefixOf(key []byte) uint64 {
	if len(key) >= prefixSize {
		return binary.BigEndian.Uint64(key)
	}
	var padded [prefixSize]byte
	copy(padded[:], key)
	return binary.BigEndian.Uint64(padded[:])
}

func (s *sorter) add(key []byte) error {
	s.keys = append(s.keys, sortKey{prefixOf(key), vector.Span(len(s.data), len(key))})
	s.data = append(s.data, key...)
	s.store.track(&s.peak, sortKeySize*cap(s.keys)+cap(s.data))
	if sortKeySize*len(s.keys)+len(s.data) <= s.limit {
		return nil
	}
	if err := s.writeRun(); err != nil {
		return err
	}
	for n := len(s.runs); n >= mergeWidth && s.runs[n-mergeWidth].generation == s.runs[n-1].generation; n = len(s.runs) {
		if err := s.merge(n - mergeWidth); err != nil {
			return err
		}
	}
	return nil
}

func (s *sorter) bytes(key sortKey) []byte {
	return s.data[vector.SpanOffset(key.span):][:vector.SpanLength(key.span)]
}

func (s *sorter) sortKeys() {
	slices.SortFunc(s.keys, func(a, b sortKey) int {
		if a.prefix != b.prefix {
			return cmp.Compare(a.prefix, b.prefix)
		}
		if m, n := vector.SpanLength(a.span), vector.SpanLength(b.span); max(m, n) <= prefixSize {
			return m - n
		}
		return bytes.Compare(s.bytes(a), s.bytes(b))
	})
}

func (s *sorter) writeRun() error {
	s.sortKeys()
	out := s.store.newTape(types.Text.Type())
	for _, key := range s.keys {
		if err := s.write(out, s.bytes(key)); err != nil {
			return err
		}
	}
	s.keys = s.keys[:0]
	s.data = s.data[:0]
	s.runs = append(s.runs, run{cursor: out.cursor()})
	return s.flush(out)
}

func (s *sorter) write(out *tape, key []byte) error {
	s.chunk.SetBytes(s.chunk.Extend(1), key)
	if s.chunk.Len() < vector.BatchRows && len(s.chunk.Data) < runChunk {
		return nil
	}
	return s.flush(out)
}

func (s *sorter) flush(out *tape) error {
	defer s.chunk.Reset(0)
	return out.appendColumn(s.chunk, vector.All(s.chunk.Len()))
}

// head is the least key of a run that a merge has not taken.
type head struct {
	run
	row    int64
	key    []byte
	prefix uint64
}

func (h *head) isLess(other *head) bool {
	return h.prefix < other.prefix || h.prefix == other.prefix && bytes.Compare(h.key, other.key) < 0
}

// merge replaces the runs from the given one on by one run.
func (s *sorter) merge(first int) (err error) {
	var heads []*head
	for _, r := range s.runs[first:] {
		heads, err = insertHead(heads, &head{run: r})
		if err != nil {
			return err
		}
	}
	out := s.store.newTape(types.Text.Type())
	for len(heads) > 0 {
		least := heads[len(heads)-1]
		if err := s.write(out, least.key); err != nil {
			return err
		}
		least.row++
		heads, err = insertHead(heads[:len(heads)-1], least)
		if err != nil {
			return err
		}
	}
	s.runs = append(s.runs[:first], run{out.cursor(), s.runs[first].generation + 1})
	return s.flush(out)
}

// insertHead reads a head's key and places it among heads, the least last, unless its run is spent.
func insertHead(heads []*head, h *head) (_ []*head, err error) {
	h.tape.drop(h.row)
	if h.row == h.tape.end {
		h.close()
		return heads, nil
	}
	h.key, err = h.bytes(h.row)
	if err != nil {
		return nil, err
	}
	h.prefix = prefixOf(h.key)
	at := len(heads)
	for heads = append(heads, h); at > 0 && heads[at-1].isLess(h); at-- {
		heads[at] = heads[at-1]
	}
	heads[at] = h
	return heads, nil
}

// sort ends the input, and returns the number of keys.
func (s *sorter) sort() (int, error) {
	if len(s.runs) == 0 {
		s.sortKeys()
		return len(s.keys), nil
	}
	if err := s.writeRun(); err != nil {
		return 0, err
	}
	err := s.merge(0)
	return int(s.runs[0].tape.end), err
}

// nth returns the key of a rank, from 0. It holds until the next call.
func (s *sorter) nth(rank int) ([]byte, error) {
	if len(s.runs) == 0 {
		return s.bytes(s.keys[rank]), nil
	}
	return s.runs[0].bytes(int64(rank))
}

func (s *sorter) reset() {
	for _, r := range s.runs {
		r.tape.drop(r.tape.end)
		r.close()
	}
	s.keys, s.data, s.runs = s.keys[:0], s.data[:0], nil
}
