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
	x.file, x.data, x.counted = &x.files[input], data, linesBefore{}
	end, ok := x.grid.build(x.file, data, limit)
	switch x.listed = !ok; {
	case x.listed:
		return x.list.build(x.file, data, limit, final)
	case x.grid.marks.quotedBreaks != 0:
		return end, text.CountLines(data[:end]), true
	}
	return end, x.grid.rows, true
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
	case x.grid.marks.quotedBreaks == 0:
		return row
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

// Added to a span, these drop its first byte, and its first and last.
const (
	dropFirst = 1 - 1<<32
	dropBoth  = 1 - 2<<32
)

// quoted reports whether spans of fields must go through unquote.
func (x *index) quoted() bool { return x.listed || x.grid.marks.quoted != 0 }

// escaped reports whether any cell may have escapes.
func (x *index) escaped() bool { return x.file.Quote != 0 && (x.listed || x.grid.marks.doubled != 0) }

// unquote drops the quotes around fields.
func (x *index) unquote(spans []int64) {
	if x.listed {
		for i, span := range spans {
			if spans[i] = span + dropBoth; span < 0 {
				spans[i] = span &^ bare
			}
		}
		return
	}
	data, quote := x.data, x.file.Quote
	spans = spans[unquoteSIMD(spans, data, quote):]
	for i, span := range spans {
		var drop int64
		if data[vector.SpanOffset(span)] == quote {
			drop = dropBoth
		}
		spans[i] = span + drop
	}
}

// isQuoted reports whether a span that fields gave is of a quoted field.
func (x *index) isQuoted(span int64) bool {
	return span >= 0 && x.file.Quote != 0 && x.data[vector.SpanOffset(span)] == x.file.Quote
}

// unescape is unquote that also undoes escapes. A cell takes its field's place in the block, and
// the bytes that this frees are made quotes, so that the block keeps its count of lines.
func (x *index) unescape(spans []int64) {
	for i, span := range spans {
		if !x.isQuoted(span) {
			spans[i] = span &^ bare
			continue
		}
		spans[i] += dropBoth
		at := vector.SpanOffset(spans[i])
		if inner := x.data[at:][:vector.SpanLength(spans[i])]; x.file.hasEscapes(inner) {
			n := len(x.file.appendUnescaped(inner[:0], inner))
			for j := n; j < len(inner); j++ {
				inner[j] = x.file.Quote
			}
			spans[i] = vector.Span(at, n)
		}
	}
}

func (x *index) size() int { return 4*cap(x.grid.starts) + x.list.size() }
