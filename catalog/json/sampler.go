package catalog

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"mrsql/catalog/sniff"
	"mrsql/internal/fault"
	"mrsql/internal/format/cell"
	"mrsql/internal/format/jsonl"
	"mrsql/internal/vector"
)

// jsonKeys gathers the keys that it is shown, and what their values are like.
type jsonKeys struct {
	profiler *sniff.Profiler
	// formatted is set if the user gave a format for dates, which may be all digits.
	formatted bool
	keys      []jsonKey
	numbers   map[string]int
	// unplaced is set while the cells are from a place whose line and offset are not known.
	unplaced bool
	quoted   []byte
}

type jsonKey struct {
	name   string
	offset int64
	values sniff.Column
	nested bool
}

func newJSONKeys(o *Options) *jsonKeys {
	style := sniff.Style{DateFormat: o.DateFormat, TimestampFormat: o.TimestampFormat}
	return &jsonKeys{profiler: sniff.NewProfiler(style), formatted: o.DateFormat+o.TimestampFormat != "", numbers: map[string]int{}}
}

func (k *jsonKeys) Key(name string, offset int64) int {
	n, known := k.numbers[name]
	if !known {
		n, k.numbers[name] = len(k.keys), len(k.keys)
		k.keys = append(k.keys, jsonKey{name: name, offset: offset, values: k.profiler.Columns(1)[0]})
	}
	k.keys[n].offset = min(k.keys[n].offset, offset)
	return n
}

// Cell shows a string that must stay text with its quotes, so that it fits nothing else.
func (k *jsonKeys) Cell(key int, kind jsonl.Kind, text []byte, line int64) {
	values := &k.keys[key].values
	if kind == jsonl.Nested {
		k.keys[key].nested = true
	}
	switch {
	case kind == jsonl.Null || values.PlainText():
		return
	case kind == jsonl.Number:
		text = jsonl.Respell(text)
	case kind == jsonl.String && !jsonl.MayBeTyped(text, k.formatted || !isNumber(text)):
		k.quoted = append(append(append(k.quoted[:0], '"'), text...), '"')
		text = k.quoted
	}
	if k.unplaced {
		line = 0
	}
	values.Add(text, line)
}

func isNumber(text []byte) bool {
	_, ok := cell.Marks{}.Measure(text)
	return ok
}

// jsonSurvey finds the keys of one file: in a sample, or in all of it.
type jsonSurvey struct {
	probe *probe
	head  *head
	file  jsonl.File
	seen  *jsonKeys
	// pieces holds the sampled text, each piece starting at a record, and sampled counts their rows.
	pieces  [][]byte
	sampled int
	rows    float64
	// complete is set if every record was seen.
	complete bool
}

func (s *jsonSurvey) run(ctx context.Context) error {
	head, err := s.observeHead()
	if err != nil || head.Rows == 0 {
		return err
	}
	s.complete = s.head.final
	bytes := head.Bytes
	if !s.complete && !s.file.Array && head.Lines == head.Rows {
		if bytes, err = s.observeSpread(bytes); err != nil {
			return err
		}
	}
	s.rows = s.head.estimateRows(s.sampled, bytes)
	if !s.complete && (s.probe.whole || len(s.seen.keys) == 0) {
		err = s.observeAll(ctx)
	}
	if err == nil && len(s.seen.keys) == 0 { // A table needs a column, even if every record is {}.
		s.file.Bare = true
		s.seen.Cell(s.seen.Key(jsonl.BareKey, 0), jsonl.Nested, []byte("{}"), 0)
	}
	return err
}

// observeHead makes the head longer while it holds too few records.
func (s *jsonSurvey) observeHead() (peeked jsonl.Peeked, err error) {
	h, f := s.head, &s.file
	for {
		*f, s.seen = jsonl.File{Input: h.input(0, 0, s.probe.options)}, newJSONKeys(s.probe.options)
		if f.Locate(h.data) {
			if peeked, err = jsonl.Peek(f, h.data[f.Start:], h.final, s.seen); err != nil {
				return peeked, err
			}
		} else if h.final && f.Array && f.Start == int64(len(h.data)) {
			return peeked, fault.New(fault.Data, "%s, line %d: malformed JSON; the file ends inside an array, so it is cut short", f.Name, f.Lines+1)
		}
		if h.final || peeked.Rows >= sniff.EnoughRows || peeked.Rows > 0 && len(h.data) >= longHead {
			s.pieces, s.sampled = [][]byte{h.data[f.Start:][:peeked.Bytes]}, peeked.Rows
			return peeked, nil
		}
		if peeked.Rows == 0 && int64(len(h.data)) > f.RecordLimit()+mostBudget {
			return peeked, f.TooLong(f.Lines + 1)
		}
		if err := s.probe.env.Memory.CheckValue("the first record of "+f.Name, int64(len(h.data)/2)); err != nil {
			return peeked, err
		}
		if err := h.grow(2 * len(h.data)); err != nil {
			return peeked, err
		}
	}
}

// observeSpread adds lines from further on, and returns the sample's bytes. A piece that is not whole
// records is left for a scan to judge.
func (s *jsonSurvey) observeSpread(bytes int) (int, error) {
	pieces, err := s.head.spread(s.probe.budget/4, true)
	s.seen.unplaced = true
	for _, piece := range pieces {
		if peeked, err := jsonl.Peek(&s.file, piece, true, s.seen); err == nil {
			s.pieces, s.sampled, bytes = append(s.pieces, piece), s.sampled+peeked.Rows, bytes+peeked.Bytes
		}
	}
	return bytes, err
}

// observeAll replaces what the sample showed by what all records do, in one parallel pass.
func (s *jsonSurvey) observeAll(ctx context.Context) error {
	env, file := s.probe.env, s.file
	var scan closingScan
	if err := openPipe(ctx, env, s.probe.file, &file.Input, &scan.owned); err != nil {
		return err
	}
	var mu sync.Mutex
	var observers []*jsonKeys
	scan.Scan = jsonl.NewSurvey(env, file, func() jsonl.Observer {
		mu.Lock()
		defer mu.Unlock()
		observers = append(observers, newJSONKeys(s.probe.options))
		return observers[len(observers)-1]
	})
	var rows atomic.Int64
	if err := drain(ctx, &scan, env.Threads, func(_ int, b *vector.Batch) { rows.Add(int64(b.Len)) }); err != nil {
		return err
	}
	s.seen, s.rows, s.complete = observers[0], float64(rows.Load()), true
	for _, other := range observers[1:] {
		for i := range other.keys {
			theirs := &other.keys[i]
			n := s.seen.Key(theirs.name, theirs.offset)
			s.seen.keys[n].values.Merge(&theirs.values)
			s.seen.keys[n].nested = s.seen.keys[n].nested || theirs.nested
		}
	}
	slices.SortFunc(s.seen.keys, func(a, b jsonKey) int { return cmp.Compare(a.offset, b.offset) })
	return nil
}
