package delimited

import (
	"bytes"

	"mrsql/internal/format/text"
)

// Flaw is what is wrong with a record.
type Flaw uint8

// The flaws. After one, the quote at fault is read as an ordinary character, to find the record's end.
const (
	Sound Flaw = iota
	// Unclosed is a quote that the text never closes.
	Unclosed
	// AfterQuote is more text between a closing quote and the end of its field.
	AfterQuote
	// Swallowing is a quote that, under LooseQuotes, runs over lines which look like whole rows.
	Swallowing
	notUTF8
	ragged
	tooLong
)

// Field is where a field stands in the text, with its quotes.
type Field struct {
	Start, End int
	Quoted     bool
}

// Record is one record of a text.
type Record struct {
	// Start and End bound its text; Next is past its line end.
	Start, End, Next int
	// Line is how many lines of the text come before it.
	Line int
	// Count is how many fields it has. Fields holds them, up to maxFields.
	Count  int
	Fields []Field
	Flaw   Flaw
	// Blank is set for an empty line, one of spaces, and one of bare separators.
	Blank bool
}

// MaxColumns is the most columns that a file may have.
const MaxColumns = 16384

// maxFields leaves room for a trailing separator.
const maxFields = MaxColumns + 1

// Records reads a text one record at a time. It is the state machine that defines a dialect.
type Records struct {
	// Record is the one that Scan last found. Its Fields are reused.
	Record
	// Width, if set, is how many fields a whole row has; without it no quote is Swallowing.
	Width int

	dialect Dialect
	data    []byte
	final   bool
	lines   int
	// filled counts the bytes in the record's fields, and quoted is set if any of them is.
	filled int
	quoted bool
	// stops marks the bytes that may end a bare field.
	stops [256]bool
}

// NewRecords reads data from its first byte, which starts a record. Unless data is final, which is
// to say that the text ends with it, a record that may go on beyond it is left out.
func NewRecords(d Dialect, data []byte, final bool) *Records {
	r := new(Records)
	r.reset(d, data, final)
	return r
}

func (r *Records) reset(d Dialect, data []byte, final bool) {
	if !final {
		data = wholeLines(data)
	}
	if d.Escape == d.Quote {
		d.Escape = 0
	}
	*r = Records{Record: Record{Fields: r.Fields[:0]}, dialect: d, data: data, final: final}
	r.stops['\n'], r.stops['\r'] = true, true
	if d.Separator != "" {
		r.stops[d.Separator[0]] = true
	}
	if d.Aligned {
		r.stops[' '], r.stops['\t'] = true, true
	}
	if d.Unescape {
		r.stops['\\'] = true
	}
}

// wholeLines takes a last CR for a line end, as the splitter has seen that no LF follows it.
func wholeLines(data []byte) []byte {
	if bytes.HasSuffix(data, []byte("\r")) {
		return data
	}
	return text.WholeLines(data)
}

// Scan finds the next record that is no comment, and reports whether there is one.
func (r *Records) Scan() bool {
	r.skipComments(len(r.data))
	return r.Next < len(r.data) && r.read()
}

// Lines returns how many lines of the text come before Next.
func (r *Records) Lines() int { return r.lines }

// Text returns the record as it is written, without its line end.
func (r *Records) Text() []byte { return r.data[r.Start:r.End] }

// Cell returns the text of field i: in place, or a copy if it has escapes.
func (r *Records) Cell(i int) []byte {
	f := r.Fields[i]
	if !f.Quoted {
		written := r.data[f.Start:f.End]
		if r.dialect.Unescape && bytes.IndexByte(written, '\\') >= 0 {
			return appendDecoded(nil, written, 0)
		}
		return written
	}
	switch inner := r.data[f.Start+1 : f.End-1]; {
	case !r.dialect.hasEscapes(inner):
		return inner
	case r.dialect.Unescape:
		return appendDecoded(nil, inner, r.dialect.Quote)
	default:
		return r.dialect.appendUnescaped(nil, inner)
	}
}

// IsBlank reports whether the cell of field i is empty, or white space.
func (r *Records) IsBlank(i int) bool { return len(bytes.TrimSpace(r.Cell(i))) == 0 }

// IsEscapedNull reports whether field i is NULL by the rule of Unescape.
func (r *Records) IsEscapedNull(i int) bool {
	return r.dialect.Unescape && string(r.data[r.Fields[i].Start:r.Fields[i].End]) == EscapedNull
}

func (r *Records) skipComments(limit int) {
	d := &r.dialect
	for r.Next < limit && (d.Comment != 0 && r.data[r.Next] == d.Comment || d.Unescape && r.atEndMarker()) {
		r.Next = text.NextLine(r.data, r.Next)
		r.lines++
	}
}

// read reads the record at Next, unless it is incomplete.
func (r *Records) read() bool {
	data, d := r.data, &r.dialect
	r.Start = r.Next
	r.Line = r.lines
	r.Count = 0
	r.Fields = r.Fields[:0]
	r.Flaw = Sound
	r.filled = 0
	r.quoted = false

	var at int
	switch {
	case d.Widths != nil:
		at = r.readFixed()
	case d.Aligned:
		at = r.readAligned()
	case d.Unescape:
		at = r.readEscaped()
	default:
		at = r.readSeparated()
	}
	if at < 0 {
		return false
	}

	r.End = at
	r.Next = min(at+1, len(data))
	if r.Next < len(data) && data[at] == '\r' && data[r.Next] == '\n' {
		r.Next++
	}
	r.Blank = r.filled == 0 || r.Count == 1 && len(bytes.TrimLeft(r.Text(), " \t")) == 0
	r.lines++
	if r.quoted || d.Unescape {
		r.lines += text.CountLines(r.Text())
	}
	return true
}

// readSeparated reads fields that the separator divides. It returns where they end, or -1 if more text is needed.
func (r *Records) readSeparated() int {
	data, d := r.data, &r.dialect
	for at := r.Start; ; {
		f := Field{Start: at}
		if r.opensQuote(at) {
			at = r.readQuoted(&f)
			if at < 0 {
				return -1
			}
		}
		if !f.Quoted {
			at = r.bareEnd(at)
			f.End = at
		}
		r.add(f)

		if r.endsLine(at) {
			return at
		}
		at += len(d.Separator)
		if d.SpaceAfter && at < len(data) && data[at] == ' ' {
			at++
		}
	}
}

func (r *Records) add(f Field) {
	r.filled += f.End - f.Start
	r.Count++
	if r.Count <= maxFields {
		r.Fields = append(r.Fields, f)
	}
}

func (r *Records) opensQuote(at int) bool {
	return r.dialect.Quote != 0 && at < len(r.data) && r.data[at] == r.dialect.Quote
}

func (r *Records) endsLine(at int) bool {
	return at == len(r.data) || r.data[at] == '\n' || r.data[at] == '\r'
}

func (r *Records) bareEnd(at int) int {
	for data := r.data; ; at++ {
		for at < len(data) && !r.stops[data[at]] {
			at++
		}
		if len(r.dialect.Separator) < 2 || r.endsField(at) {
			return at
		}
	}
}

func (r *Records) endsField(at int) bool {
	rest, separator := r.data[at:], r.dialect.Separator
	return len(rest) == 0 || rest[0] == '\n' || rest[0] == '\r' || r.dialect.Aligned && isPadding(rest[0]) ||
		separator != "" && len(rest) >= len(separator) && string(rest[:len(separator)]) == separator
}

// readQuoted reads a field that starts with a quote, and returns where it ends. If the quote is
// to be read as typed it returns the field's start, and if more text is needed, -1.
func (r *Records) readQuoted(f *Field) int {
	d := &r.dialect
	end := d.closingQuote(r.data, f.Start+1) + 1
	if end == 0 && !r.final {
		return -1
	}
	at := end
	for !d.LooseQuotes && end > 0 && !r.endsField(at) && r.data[at] == ' ' {
		at++
	}

	flaw := Sound
	switch {
	case end == 0:
		flaw = Unclosed
	case !r.endsField(at):
		if !d.LooseQuotes {
			flaw = AfterQuote
		}
	case d.LooseQuotes && r.swallows(f.Start, end):
		flaw = Swallowing
	default:
		f.End, f.Quoted = end, true
		r.quoted = true
		return at
	}
	if r.Flaw == Sound {
		r.Flaw = flaw
	}
	return f.Start
}

// swallows reports whether the quoted field between from and to has a line break, and both the line
// before it and the next that is not empty would be whole rows without quoting.
func (r *Records) swallows(from, to int) bool {
	first := text.LineEnd(r.data[:to], from)
	if r.Width < 2 || first == to {
		return false
	}
	separator := []byte(r.dialect.Separator)
	next := bytes.TrimLeft(r.data[first:], "\r\n")
	return r.Count+bytes.Count(r.data[from:first], separator) >= r.Width-1 &&
		bytes.Count(next[:text.LineEnd(next, 0)], separator) >= r.Width-1
}
