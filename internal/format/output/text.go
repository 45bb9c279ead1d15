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
	// prepare, if not nil, returns the batch to write in place of one, or refuses it.
	prepare func(*vector.Batch) (*vector.Batch, error)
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

// The first sampledRows of a batch tell how much room the others need, up to mostExpected.
const (
	sampledRows  = 32
	mostExpected = 1 << 20
)

func (t *textWriter) Encode(dst []byte, b *vector.Batch) ([]byte, error) {
	if t.layout.prepare != nil {
		prepared, err := t.layout.prepare(b)
		if err != nil {
			return nil, err
		}
		b = prepared
	}
	p := printers.Get().(*printer)
	defer printers.Put(p)
	p.begin(t.layout, b)
	defer p.end()
	if t.layout.charset != nil {
		return t.layout.charset.appendRows(dst, p, b.Len)
	}
	// Growing by steps would leave several times a chunk's bytes as garbage.
	start, sampled := len(dst), min(b.Len, sampledRows)
	dst = p.appendRows(dst, p.columns, 0, sampled)
	expected := (len(dst) - start) * (b.Len - sampled) / sampledRows
	dst = slices.Grow(dst, min(expected, mostExpected))
	return p.appendRows(dst, p.columns, sampled, b.Len), nil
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
