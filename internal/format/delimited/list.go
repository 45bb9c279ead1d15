package delimited

import (
	"math"
	"unsafe"

	"github.com/segmentio/asm/utf8"

	"mrsql/internal/vector"
)

// bare marks the span of a field that is not quoted, even if it starts with a quote.
const bare = math.MinInt64

// list indexes any block, by the state machine.
type list struct {
	records Records
	rows    []listedRow
	spans   []int64
	bad     []badRecord
	// blank and header are the first skipped blank record, and the first repeated header.
	blank, header listedLine
}

// listedRow is a row whose fields are spans[first:first+count]. Any others are empty.
type listedRow struct {
	start, line, first, count uint32
}

// listedLine is the number of a line in its block, from 1, or 0 for none.
type listedLine int

// badRecord is a record that is no row.
type badRecord struct {
	flaw Flaw
	// rows is how many rows come before it.
	rows, start, end, line, count uint32
}

// build indexes the records that start before limit; see text.Indexer.
func (l *list) build(f *File, data []byte, limit int, final bool) (end, lines int, complete bool) {
	l.rows = l.rows[:0]
	l.spans = l.spans[:0]
	l.bad = l.bad[:0]
	l.blank = 0
	l.header = 0
	r := &l.records
	r.reset(f.Dialect, data, final)
	r.Width = f.Width
	valid := utf8.Valid(data)
	for r.skipComments(limit); r.Next < limit; r.skipComments(limit) {
		if !r.read() {
			return r.Next, r.lines, false
		}
		flaw := l.judge(f, valid)
		switch {
		case flaw != Sound:
			l.bad = append(l.bad, badRecord{flaw, uint32(len(l.rows)), uint32(r.Start), uint32(r.End), uint32(r.Line), uint32(r.Count)})
		case !r.Blank || f.Width == 1:
			l.addRow(f, r.Fields[:min(len(r.Fields), f.Width)])
		case f.KeepEmptyRows:
			l.addRow(f, nil)
		case l.blank == 0:
			l.blank = listedLine(r.Line + 1)
		}
	}
	return r.Next, r.lines, true
}

func (l *list) judge(f *File, valid bool) Flaw {
	r := &l.records
	switch {
	case int64(r.End-r.Start) > f.RecordLimit():
		return tooLong
	case !valid && !utf8.Valid(r.Text()):
		return notUTF8
	case r.Flaw != Sound:
		return r.Flaw
	case r.Count == f.Width, f.Fits(r):
		return Sound
	}
	return ragged
}

func (l *list) addRow(f *File, fields []Field) {
	r := &l.records
	if l.header == 0 && f.isHeader(r.Text()) {
		l.header = listedLine(r.Line + 1)
	}
	l.rows = append(l.rows, listedRow{uint32(r.Start), uint32(r.Line), uint32(len(l.spans)), uint32(len(fields))})
	for _, field := range fields {
		span := vector.Span(field.Start, field.End-field.Start)
		if !field.Quoted {
			span |= bare
		}
		l.spans = append(l.spans, span)
	}
}

// fields fills spans with one field of the rows from the given one on.
func (l *list) fields(spans []int64, field, row int) {
	for i, r := range l.rows[row : row+len(spans)] {
		spans[i] = bare
		if field < int(r.count) {
			spans[i] = l.spans[int(r.first)+field]
		}
	}
}

func (l *list) size() int {
	return cap(l.rows)*int(unsafe.Sizeof(listedRow{})) + cap(l.spans)*8 + cap(l.bad)*int(unsafe.Sizeof(badRecord{}))
}
