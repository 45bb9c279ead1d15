package delimited

import (
	"mrsql/internal/format/text"
	"mrsql/internal/vector"
)

// index finds the rows and fields of a block, through a grid if it can and a list if not.
type index struct {
	files []File
	file  *File
	data  []byte
	// listed tells which of the two holds the block.
	listed  bool
	grid    grid
	list    list
	counted linesBefore
}

// Index implements text.Indexer.
func (x *index) Index(input int, data []byte, limit int, final bool) (end, lines int, complete bool) {
	x.file = &x.files[input]
	x.data = data
	x.counted = linesBefore{}
	end, ok := x.grid.build(x.file, data, limit)
	x.listed = !ok
	if x.listed {
		return x.list.build(x.file, data, limit, final)
	}
	return end, x.grid.rows + int(x.grid.marks.quotedLines), true
}

func (x *index) rows() int {
	if x.listed {
		return len(x.list.rows)
	}
	return x.grid.rows
}

// start returns where a row starts.
func (x *index) start(row int) int {
	if x.listed {
		return int(x.list.rows[row].start)
	}
	return x.grid.start(row)
}

// line returns how many lines of the block come before a row.
func (x *index) line(row int) int {
	switch {
	case x.listed:
		return int(x.list.rows[row].line)
	case x.grid.marks.quotedLines == 0:
		return row
	case row == x.grid.rows-1: // every split asks for it, so it is counted from the end
		return x.grid.rows + int(x.grid.marks.quotedLines) - text.CountLines(x.data[x.start(row):x.start(row+1)])
	}
	if c := &x.counted; row < c.row {
		*c = linesBefore{}
	}
	x.counted = linesBefore{row, x.counted.lines + text.CountLines(x.data[x.start(x.counted.row):x.start(row)])}
	return x.counted.lines
}

// linesBefore is the last answer of line, from which the next one counts on.
type linesBefore struct{ row, lines int }

// record returns the state machine at a row none of whose cells has been unescaped.
func (x *index) record(row int) *Records {
	r := &x.list.records
	r.reset(x.file.Dialect, x.data[x.start(row):], true)
	r.Width = x.file.Width
	r.read()
	return r
}

// fields fills spans with one field of the rows from the given one on, with its quotes.
func (x *index) fields(spans []int64, field, row int) {
	if x.listed {
		x.list.fields(spans, field, row)
		return
	}
	x.grid.fields(spans, field, row)
	if x.file.SpaceAfter && field > 0 {
		for i, span := range spans {
			if x.data[vector.SpanOffset(span)] == ' ' {
				spans[i] += dropFirst
			}
		}
	}
}

// lacks reports whether a row is too short to have a field.
func (x *index) lacks(row, field int) bool { return x.listed && field >= int(x.list.rows[row].count) }

// Added to a span, these drop its first byte, and its first and last.
const (
	dropFirst = 1 - 1<<32
	dropBoth  = 1 - 2<<32
)

// quoted reports whether spans of fields must go through unquote.
func (x *index) quoted() bool { return x.listed || x.grid.marks.quoted != 0 }

// escaped reports whether any cell may have escapes.
func (x *index) escaped() bool { return x.listed || x.grid.marks.doubled != 0 }

// unquote drops the quotes around fields, and reports whether there were any.
func (x *index) unquote(spans []int64) bool {
	done, found := 0, false
	if !x.listed {
		done, found = unquoteSIMD(spans, x.data, x.file.Quote)
	}
	for i := done; i < len(spans); i++ {
		if span := spans[i]; span < 0 {
			spans[i] = span &^ bare
		} else if x.data[vector.SpanOffset(span)] == x.file.Quote {
			spans[i], found = span+dropBoth, true
		}
	}
	return found
}

// unescape follows unquote. A cell takes its field's place in the block, and the bytes that this
// frees are made quotes, so that the block keeps its count of lines.
func (x *index) unescape(spans []int64) {
	d := &x.file.Dialect
	for i, span := range spans {
		at := vector.SpanOffset(span)
		if inner := x.data[at:][:vector.SpanLength(span)]; at > 0 && x.data[at-1] == d.Quote && d.hasEscapes(inner) {
			n := len(d.appendUnescaped(inner[:0], inner))
			for j := n; j < len(inner); j++ {
				inner[j] = d.Quote
			}
			spans[i] = vector.Span(at, n)
		}
	}
}

func (x *index) size() int { return 4*cap(x.grid.starts) + x.list.size() }
