package sniff

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"time"

	"mrsql/internal/format/datetime"
	"mrsql/internal/format/delimited"
)

// row is a record that is not blank.
type row struct {
	// text is all the text; start, end and next are as in a delimited.Record.
	text             []byte
	fields           []delimited.Field
	start, end, next int
	// line counts the lines before the row, and lines those before next.
	line, lines int
	flawed      bool
	// afterBlank is set if a blank record comes just before it.
	afterBlank bool
}

// read returns the first rows of the text.
func (s *sniffer) read(d delimited.Dialect) []row {
	const mostFields = 1 << 16
	rows := make([]row, 0, 16)
	fields := make([]delimited.Field, 0, 128)
	afterBlank := false
	for r := delimited.NewRecords(d, s.text, s.final); len(rows) < votingRows && r.Scan(); afterBlank = r.Blank {
		if r.Blank {
			continue
		}
		from := len(fields)
		fields = append(fields, r.Fields...)
		rows = append(rows, row{
			text: s.text, fields: fields[from:], start: r.Start, end: r.End, next: r.Next,
			line: r.Line, lines: r.Lines(), flawed: r.Flaw != delimited.Sound, afterBlank: afterBlank,
		})
		if len(fields) > mostFields && len(rows) >= EnoughRows {
			break
		}
	}
	return rows
}

// cell returns a field without its quotes and outer spaces. Its escapes stay, which no rule minds.
func (r *row) cell(i int) []byte {
	f := r.fields[i]
	if f.Quoted {
		return trim(r.text[f.Start+1 : f.End-1])
	}
	return trim(r.text[f.Start:f.End])
}

// trailing reports whether the row ends in a separator.
func (r *row) trailing() bool {
	last := r.fields[len(r.fields)-1]
	return len(r.fields) > 1 && last.Start == last.End
}

// has reports whether the row has width fields, and perhaps a trailing separator.
func (r *row) has(width int) bool {
	return len(r.fields) == width || len(r.fields) == width+1 && r.trailing()
}

// filled counts the cells that are not empty.
func (r *row) filled() (n int) {
	for i := range r.fields {
		if len(r.cell(i)) > 0 {
			n++
		}
	}
	return n
}

// kind is what a cell looks like at a glance: enough to tell a name from a value.
type kind uint8

const (
	emptyKind kind = iota
	wordKind
	// digitsKind is a number, a time or a code of digits.
	digitsKind
	dateKind
	boolKind
)

func kindOf(text []byte) kind {
	switch {
	case len(text) == 0 || isMarker(text):
		return emptyKind
	case isBool(text):
		return boolKind
	case isDate(text):
		return dateKind
	case isFigure(text):
		return digitsKind
	}
	return wordKind
}

// isFigure reports whether a cell is digits and the punctuation of numbers, money and times.
func isFigure(text []byte) bool {
	digits := false
	for i, c := range text {
		switch {
		case isDigit(c):
			digits = true
		case strings.IndexByte("+-.,:/ $%€£", c) >= 0:
		case c|0x20 == 'e' && i > 0 && isDigit(text[i-1]) && i+1 < len(text):
		default:
			return false
		}
	}
	return digits
}

// isDate reports whether a cell is a date in any order, with or without a time.
func isDate(text []byte) bool {
	if !mayBeDate(text) {
		return false
	}
	if _, _, ok := datetime.ParseTimestamp(text); ok {
		return true
	}
	if colon := bytes.IndexByte(text, ':'); colon >= 0 {
		text = bytes.TrimRight(bytes.TrimRight(text[:colon], "0123456789"), ", T")
	}
	return slices.ContainsFunc(datePatterns(), func(p *datetime.Pattern) bool {
		_, _, ok := p.Parse(text)
		return ok
	})
}

var datePatterns = sync.OnceValue(func() (patterns []*datetime.Pattern) {
	for _, form := range slices.Concat(orderedDates, plainDates) {
		if p, err := datetime.Compile(form.pattern); err == nil {
			patterns = append(patterns, p)
		}
	}
	return patterns
})

// isCompound reports whether a cell that is not empty has parts, as 2024-17 does and -17 does not.
func isCompound(text []byte) bool { return bytes.ContainsAny(text[1:], "-/") }

// isMonth reports whether a cell is like 2024-01 or 01/2024.
func isMonth(text []byte) bool {
	return isCompound(text) && slices.ContainsFunc([]string{"2006-01", "2006/01", "1/2006"}, func(layout string) bool {
		month, err := time.Parse(layout, string(text))
		return err == nil && firstYear <= month.Year() && month.Year() <= lastYear
	})
}

// isCode reports whether a word has the digits of an id, like SKU-104, and not those of a name, like Q1.
func isCode(text []byte) bool {
	digits := 0
	for _, c := range text {
		if isDigit(c) {
			digits++
		}
	}
	return digits > 2
}

// columnKind is what most cells of a column look like.
type columnKind struct {
	kind kind
	// years is set if all its values could be years, and fractions if all have a decimal mark.
	years, fractions bool
	// compound is set if any of its values is.
	compound bool
	// codeLength is that of all its values if they are codes of one length, else 0.
	codeLength int
}

func kindsOf(rows []row, width int) []columnKind {
	kinds := make([]columnKind, width)
	for j := range kinds {
		kinds[j] = kindOfColumn(rows, j)
	}
	return kinds
}

func kindOfColumn(rows []row, j int) (c columnKind) {
	const enough = 24
	var counts [boolKind + 1]int
	for i, seen := 0, 0; i < len(rows) && seen < enough; i++ {
		if j >= len(rows[i].fields) {
			continue
		}
		text := rows[i].cell(j)
		k := kindOf(text)
		if k == emptyKind {
			continue
		}
		seen++
		if seen == 1 {
			c = columnKind{years: true, fractions: true, codeLength: len(text)}
		}
		counts[k]++
		c.years = c.years && k == digitsKind && len(text) == 4 && (text[0] == '1' || text[0] == '2')
		c.fractions = c.fractions && bytes.ContainsAny(text, ".,")
		c.compound = c.compound || isCompound(text)
		if len(text) != c.codeLength || k != wordKind || !isCode(text) {
			c.codeLength = 0
		}
	}
	for _, k := range [...]kind{digitsKind, dateKind, boolKind, wordKind} {
		if counts[k] > counts[c.kind] {
			c.kind = k
		}
	}
	return c
}
