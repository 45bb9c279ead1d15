package json

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"mrsql/catalog/sniff"
	"mrsql/catalog/source"
	"mrsql/catalog/textfile"
	"mrsql/internal/fault"
	"mrsql/internal/format/jsonl"
	"mrsql/internal/vector"
)

// sampler finds the keys of one file: in a sample, or in all of it.
type sampler struct {
	reader *Reader
	in     *source.Inspection
	head   *textfile.Head
	file   jsonl.File
	seen   *keySet
	// pieces holds the sampled text, each piece starting at a record, and sampled counts their rows.
	pieces  [][]byte
	sampled int
	rows    float64
	// complete is set if every record was seen.
	complete bool
}

func (s *sampler) run(ctx context.Context) error {
	head, err := s.observeHead()
	if err != nil || head.Rows == 0 {
		return err
	}
	s.complete = s.head.Final
	bytes := head.Bytes
	if !s.complete && !s.file.Array && head.Lines == head.Rows {
		bytes, err = s.observeSpread(bytes)
		if err != nil {
			return err
		}
	}
	s.rows = s.head.EstimateRows(s.sampled, bytes)
	if !s.complete && (s.in.Whole || len(s.seen.keys) == 0) {
		err = s.observeAll(ctx)
	}
	if err == nil && len(s.seen.keys) == 0 { // A table needs a column, even if every record is {}.
		s.file.Bare = true
		s.seen.Cell(s.seen.Key(jsonl.BareKey, 0), jsonl.Nested, []byte("{}"), 0, 0)
	}
	return err
}

// observeHead makes the head longer while it holds too few records.
func (s *sampler) observeHead() (peeked jsonl.Peeked, err error) {
	h, f := s.head, &s.file
	for {
		*f, s.seen = jsonl.File{Input: h.Input(0, 0)}, newKeySet(s.reader)
		if f.Locate(h.Data) {
			peeked, err = jsonl.Peek(f, h.Data[f.Start:], h.Final, s.seen)
			if err != nil {
				return peeked, err
			}
		} else if h.Final && f.Array && f.Start == int64(len(h.Data)) {
			return peeked, fault.New(fault.Data, "%s, line %d: malformed JSON; "+
				"the file ends inside an array, so it is cut short", f.Name, f.Lines+1)
		}
		if h.Final || peeked.Rows >= sniff.EnoughRows || peeked.Rows > 0 && len(h.Data) >= textfile.LongHead {
			s.pieces, s.sampled = [][]byte{h.Data[f.Start:][:peeked.Bytes]}, peeked.Rows
			return peeked, nil
		}
		if peeked.Rows == 0 && int64(len(h.Data)) > f.RecordLimit()+source.MaxBudget {
			return peeked, f.TooLong(f.Lines + 1)
		}
		if err := s.in.Env.Memory.CheckValue("the first record of "+f.Name, int64(len(h.Data)/2)); err != nil {
			return peeked, err
		}
		if err := h.Grow(2 * len(h.Data)); err != nil {
			return peeked, err
		}
	}
}

// observeSpread adds lines from further on, and returns the sample's bytes. A piece that is not whole
// records is left for a scan to judge.
func (s *sampler) observeSpread(bytes int) (int, error) {
	pieces, err := s.head.Spread(true)
	s.seen.unplaced = true
	for _, piece := range pieces {
		if peeked, err := jsonl.Peek(&s.file, piece, true, s.seen); err == nil {
			s.pieces, s.sampled, bytes = append(s.pieces, piece), s.sampled+peeked.Rows, bytes+peeked.Bytes
		}
	}
	return bytes, err
}

// observeAll replaces what the sample showed by what all records do, in one parallel pass.
func (s *sampler) observeAll(ctx context.Context) error {
	env, file := s.in.Env, s.file
	var pipes textfile.Pipes
	if err := pipes.Open(ctx, env, s.in.File, &file.Input); err != nil {
		return err
	}
	var mu sync.Mutex
	var observers []*keySet
	scan := jsonl.NewSurvey(env, file, func() jsonl.Observer {
		mu.Lock()
		defer mu.Unlock()
		observers = append(observers, newKeySet(s.reader))
		return observers[len(observers)-1]
	})
	var rows atomic.Int64
	count := func(_ int, b *vector.Batch) { rows.Add(int64(b.Len)) }
	if err := source.Drain(ctx, pipes.Attach(scan, nil), env.Threads, count); err != nil {
		return err
	}
	s.seen, s.rows, s.complete = observers[0], float64(rows.Load()), true
	for _, other := range observers[1:] {
		s.seen.merge(other)
	}
	slices.SortFunc(s.seen.keys, func(a, b keyValues) int { return cmp.Compare(a.offset, b.offset) })
	return nil
}
