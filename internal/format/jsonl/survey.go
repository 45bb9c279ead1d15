package jsonl

import (
	"mrsql/internal/format"
	"mrsql/internal/vector"
)

// Observer is shown the cells of a file, in the file's order but perhaps not all of them.
type Observer interface {
	// Key is called before the first cell of a key, with that cell's offset. It returns the number
	// by which Cell is to name the key.
	Key(name string, offset int64) int
	// Cell is given a value's text, without the quotes and escapes of a string, its record's line, and its offset.
	Cell(key int, kind Kind, text []byte, line, offset int64)
}

type survey struct {
	*scan
	newObserver func() Observer
}

// NewSurvey returns a pass over a file, whose Keys and Columns are not set, that shows each reader's
// cells to an observer of its own. Its batches have no columns.
func NewSurvey(env format.Env, f File, newObserver func() Observer) format.Scan {
	return &survey{newScan(env, Request{Files: []File{f}}), newObserver}
}

func (s *survey) NewReader() format.Reader {
	r := newSurveyor(s.newObserver())
	r.join(s.scan)
	return r
}

type surveyor struct {
	claimer
	observer Observer
	// numbers holds the observer's number for each slot. Slots are given out in the tape's order.
	numbers []int
	batch   vector.Batch
}

func newSurveyor(o Observer) *surveyor {
	s := &surveyor{observer: o}
	s.discovering = true
	return s
}

func (s *surveyor) Next() (*vector.Batch, error) {
	s.batch.Len = min(len(s.records)-s.next, vector.BatchRows)
	if s.batch.Len == 0 {
		return nil, s.Err
	}
	for end := s.next + s.batch.Len; s.next < end; s.next++ {
		line := s.line(s.next)
		for _, e := range s.entries(s.next) {
			offset := s.Offset + int64(e.start)
			for len(s.numbers) <= int(e.slot) {
				s.numbers = append(s.numbers, s.observer.Key(s.root.members.list[firstKey+len(s.numbers)].name, offset))
			}
			text := s.data[e.start:e.end]
			start, size, kind := plain(text, e.kind)
			s.observer.Cell(s.numbers[e.slot], kind, text[start:start+size], line, offset)
		}
	}
	return &s.batch, nil
}

// Peeked is what the whole records at the start of a piece of text come to.
type Peeked struct {
	Rows, Bytes, Lines int
}

// Peek shows an observer the records of a piece of f's text that starts at one, and sets f's Seam if
// it has none. final says that the text ends with the piece. After an error nothing has been shown.
func Peek(f *File, piece []byte, final bool, o Observer) (Peeked, error) {
	s := newSurveyor(o)
	s.request = &Request{Files: []File{*f}}
	s.load(piece, final)
	if s.Err != nil {
		return Peeked{}, s.Err
	}
	if f.Seam == "" && len(s.records) > 1 {
		f.learnSeam(piece, int(s.records[1].start))
	}
	peeked := Peeked{Rows: len(s.records), Bytes: min(len(s.Data), len(piece))}
	if peeked.Rows > 0 {
		peeked.Lines = int(s.records[peeked.Rows-1].lines) + 1
	}
	for {
		if b, err := s.Next(); b == nil {
			return peeked, err
		}
	}
}
