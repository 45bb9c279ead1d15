package jsonl

import (
	"encoding/json"
	"slices"

	"mrsql/internal/format/cell"
	"mrsql/internal/jsontext"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// cells is the values at one path in the rows of a batch, as TEXT.
type cells struct {
	vector.Vector
	kinds []Kind
	// copied is set if the values lie within those of another column, so that neither may be made plain in place.
	copied bool
	// asJSON is set if strings keep their quotes. Under unquotes, only those do that would read as other JSON.
	asJSON, unquotes bool
}

// prepare makes g gather the values of one of a file's columns.
func (g *cells) prepare(c *Column, all []Column) {
	g.asJSON = c.Type.Kind == types.JSON
	g.unquotes = g.asJSON && len(c.Path) == 0 && !c.Quoted
	g.copied = len(c.Path) > 0 && slices.ContainsFunc(all, func(outer Column) bool {
		return outer.Key == c.Key && len(outer.Path) < len(c.Path) && slices.Equal(outer.Path, c.Path[:len(outer.Path)])
	})
}

// gather sorts the tape of the next n records by slot. A part stands on the tape before its whole.
func (r *reader) gather(n int) {
	for i := range r.gathered {
		r.gathered[i].reset(n, r.Data)
	}
	for row := range n {
		for _, e := range r.entries(r.next + row) {
			g := &r.gathered[e.slot]
			start, size := int(e.start), int(e.end-e.start)
			switch {
			case e.kind == Null:
				continue
			case e.kind > Nested || g.copied || g.asJSON:
				start, size, e.kind = r.rewrite(g, e, r.next+row)
			case e.kind == String:
				start, size = start+1, size-2
			}
			g.Words[row] = vector.Span(start, size)
			g.kinds[row] = e.kind
		}
	}
}

func (g *cells) reset(n int, data []byte) {
	g.Type = types.Text.Type()
	g.kinds = vector.Resize(g.kinds, n)
	g.Reset(n)
	if !g.copied {
		g.Borrow(data)
	}
	clear(g.Words)
	clear(g.kinds)
}

// rewrite makes an entry's text that of its cell, and returns the cell's bounds in g's Data.
func (r *reader) rewrite(g *cells, e entry, record int) (start, size int, kind Kind) {
	start, text := int(e.start), r.data[e.start:e.end]
	if g.copied {
		start = len(g.Data)
		g.Data = append(slices.Grow(g.Data, len(text)+cell.Padding), text...)
		text = g.Data[start:]
	}
	if g.asJSON && text[0] == '"' && (!g.unquotes || json.Valid(jsontext.Unquote(text))) {
		return start, len(text), String
	}
	if opens(text[0]) && len(r.cuts) > 0 {
		text = narrowed(text, e.start, r.cutsOf(record))
	}

	within, size, kind := plain(text, e.kind)
	return start + within, size, kind
}

// first returns the first row that is of a kind, or the number of rows.
func (g *cells) first(kind Kind) int {
	if row := slices.Index(g.kinds, kind); row >= 0 {
		return row
	}
	return len(g.kinds)
}

func (g *cells) setNulls() {
	for row, kind := range g.kinds {
		if kind == Null {
			g.SetNull(row)
		}
	}
}
