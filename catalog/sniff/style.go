package sniff

import (
	"bytes"
	"cmp"
	"slices"

	"mrsql/internal/format/cell"
	"mrsql/internal/format/style"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Markers are the cells that mean NULL in a column that is otherwise not text.
var Markers = style.Markers

// gaps are cells that often stand for a missing value, but not so surely that they are read as NULL.
var gaps = []string{"-", "--", "–", "—", "?", ".", "..", "#N/A", "None", "NaN", "nan"}

// Style is what is known of how a file writes its values before any is seen. It is plain data.
type Style struct {
	// Marks is how numbers are punctuated. Under OrComma the decimal mark may also be a comma.
	Marks   cell.Marks
	OrComma bool
	// Nulls mean NULL in any column.
	Nulls                       []string
	DateFormat, TimestampFormat string
	// DecimalGiven is set if the user named the decimal mark.
	DecimalGiven bool
	// Unformatted is set where a text is never a formatted value, as in the names of folders.
	Unformatted bool
}

// options returns what a detector of written styles must know of s.
func (s *Style) options() style.Options {
	o := style.Options{Decimal: s.Marks.Decimal, Thousands: s.Marks.Thousands, OrComma: s.OrComma}
	o.DateFormat = cmp.Or(s.DateFormat, s.TimestampFormat)
	if s.DecimalGiven && o.Decimal == 0 {
		o.Decimal = '.'
	}
	return o
}

// Profiler tries the readings of one style. It is not safe for concurrent use, nor are its columns.
type Profiler struct {
	style   Style
	marks   []cell.Marks
	parsers map[string]*cell.Parser
	// converted and misfits are room for AddAll.
	converted vector.Vector
	misfits   []int32
}

// NewProfiler returns the profiler of a style, whose formats are valid patterns.
func NewProfiler(s Style) *Profiler {
	p := &Profiler{style: s, marks: []cell.Marks{s.Marks}}
	if s.OrComma {
		p.marks = append(p.marks, cell.Marks{Decimal: ',', Thousands: s.Marks.Thousands})
	}
	return p
}

// Columns returns n columns of which nothing was seen.
func (p *Profiler) Columns(n int) []Column {
	columns := make([]Column, n)
	for i := range columns {
		columns[i].profiler = p
		columns[i].formatting.styles.Options = p.style.options()
	}
	return columns
}

func isAmong(text []byte, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return word == string(text) })
}

func isMarker(text []byte) bool { return style.IsMarker(text) }

func isBool(text []byte) bool {
	return len(text) <= len("false") && (bytes.EqualFold(text, []byte("true")) || bytes.EqualFold(text, []byte("false")))
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func trim(text []byte) []byte {
	if len(text) > 0 && text[0] != ' ' && text[len(text)-1] != ' ' {
		return text
	}
	return bytes.Trim(text, " ")
}

// parser returns the strict parser of a pattern, or nil if it is none.
func (p *Profiler) parser(pattern string) *cell.Parser {
	parser, known := p.parsers[pattern]
	if !known {
		if p.parsers == nil {
			p.parsers = map[string]*cell.Parser{}
		}
		parser, _ = cell.NewParser(cell.Spelling{Type: types.Timestamp.Type(), Guessed: true, Pattern: pattern})
		p.parsers[pattern] = parser
	}
	return parser
}
