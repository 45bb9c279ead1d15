package output

import (
	"io"
	"slices"
	"sync"

	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// layout is a text format, for given fields.
type layout struct {
	// columnTypes, if not nil, are the types to spell the columns as. Those of a batch lack the UTC mark.
	columnTypes []types.Type
	head, tail  string
	// before is what precedes each column's cell, and rowEnd what follows the last.
	before []string
	rowEnd string
	// joint is how many bytes of the first row's start to leave out, since they only join rows.
	joint int
	null  string
	// plain reports whether no value of a type needs quotes or escapes.
	plain func(types.Type) bool
	// special is the test for texts that do. Those that pass it, unless empty, are put between marks.
	special    *byteSet
	mark       string
	appendCell cellSpeller
	// overrides spell every value of some columns, in place of all the above.
	overrides map[int]cellSpeller
	// charset is nil for UTF-8. head is already in it.
	charset *charset
}

// cellSpeller appends any value that is not NULL; scratch is its to use.
type cellSpeller func(dst []byte, v *vector.Vector, i int, scratch *[]byte) []byte

func (l *layout) typed(column int, v *vector.Vector) *vector.Vector {
	if l.columnTypes == nil || l.columnTypes[column] == v.Type {
		return v
	}
	marked := *v
	marked.Type = l.columnTypes[column]
	return &marked
}

type textWriter struct {
	w       io.Writer
	layout  *layout
	started bool
	hasRows bool
}

func newText(w io.Writer, l *layout, compression string) (format.Writer, error) {
	if compression == "" || compression == "none" {
		return &textWriter{w: w, layout: l}, nil
	}
	return newCompressed(w, l, compression)
}

var printers = sync.Pool{New: func() any { return new(printer) }}

// stripeCells is how many cells are spelled before they are joined into rows: few enough to stay
// in the cache, however wide the table is.
const stripeCells = 8192

func (t *textWriter) Encode(dst []byte, b *vector.Batch) (_ []byte, err error) {
	p := printers.Get().(*printer)
	defer printers.Put(p)
	stripe := max(stripeCells/max(len(b.Columns), 1), 16)
	for from := 0; from < b.Len; from += stripe {
		to := min(from+stripe, b.Len)
		p.reset(len(b.Columns), to-from)
		for c, v := range b.Columns {
			p.column(t.layout, c, t.layout.typed(c, v), from)
		}
		if t.layout.charset == nil {
			dst = p.appendRows(dst, t.layout.rowEnd)
			continue
		}
		dst, err = t.layout.charset.appendRows(dst, p, t.layout.rowEnd)
		if err != nil {
			return nil, err
		}
	}
	return dst, nil
}

func (t *textWriter) Write(chunk []byte) error {
	if !t.started {
		t.started = true
		if err := t.put([]byte(t.layout.head)); err != nil {
			return err
		}
	}
	if len(chunk) > 0 && !t.hasRows {
		t.hasRows = true
		chunk = chunk[t.layout.joint:]
	}
	return t.put(chunk)
}

func (t *textWriter) Close() error {
	if err := t.Write(nil); err != nil {
		return err
	}
	return t.put([]byte(t.layout.tail))
}

func (t *textWriter) put(b []byte) error {
	if len(b) == 0 {
		return nil
	}
	_, err := t.w.Write(b)
	return err
}

// printer spells the cells of some rows, a column at a time, each with what precedes it.
type printer struct {
	columns, rows int
	text          []byte
	// cells places the cells in text, row by row.
	cells   []extent
	scratch []byte
}

type extent struct{ start, end int }

func (p *printer) reset(columns, rows int) {
	p.columns = columns
	p.rows = rows
	p.text = p.text[:0]
	p.cells = vector.Resize(p.cells, columns*rows)
}

// method is the quickest way to spell the cells of a vector.
type method uint8

const (
	byLayout method = iota
	asScaled
	asDate
	asPrinted
	asCleanText // or byLayout, for a text that is not clean
)

func (l *layout) methodFor(v *vector.Vector) method {
	switch kind := v.Type.Kind; {
	case kind == types.Text && l.special != nil:
		return asCleanText
	case !l.plain(v.Type):
		return byLayout
	case kind == types.Int || kind == types.Decimal && v.High == nil:
		return asScaled
	case kind == types.Date:
		return asDate
	default:
		return asPrinted
	}
}

func (p *printer) column(l *layout, c int, v *vector.Vector, from int) {
	text := p.text
	before := l.before[c]
	scale := int(v.Type.Scale)
	how, appendCell := l.methodFor(v), l.appendCell
	if override := l.overrides[c]; override != nil {
		how, appendCell = byLayout, override
	}
	for r, word := range v.Words[from : from+p.rows] {
		start := len(text)
		text = appendShort(text, before)
		switch i := from + r; {
		case v.IsNull(i):
			text = append(text, l.null...)
		case how == asScaled:
			text = types.AppendScaled(text, word, scale)
		case how == asDate:
			text = types.AppendDate(text, word)
		case how == asPrinted:
			text = v.AppendText(text, i)
		case how == asCleanText && l.special.passes(v.Bytes(i)):
			text = appendShort(append(appendShort(text, l.mark), v.Bytes(i)...), l.mark)
		default:
			text = appendCell(text, v, i, &p.scratch)
		}
		p.cells[r*p.columns+c] = extent{start, len(text)}
	}
	p.text = text
}

// appendShort spares the call that copies, for strings that are mostly one byte or none.
func appendShort(dst []byte, s string) []byte {
	switch len(s) {
	case 0:
		return dst
	case 1:
		return append(dst, s[0])
	}
	return append(dst, s...)
}

func (p *printer) appendRows(dst []byte, rowEnd string) []byte {
	at := len(dst)
	dst = slices.Grow(dst, len(p.text)+p.rows*len(rowEnd)+vector.ShortText)
	out, text := dst[:cap(dst)], p.text
	for r := range p.rows {
		for _, cell := range p.cells[r*p.columns : (r+1)*p.columns] {
			vector.CopyOver(out[at:], text[cell.start:cell.end])
			at += cell.end - cell.start
		}
		at += copy(out[at:], rowEnd)
	}
	return out[:at]
}
