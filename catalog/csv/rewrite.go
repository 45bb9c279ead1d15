package catalog

import (
	"context"
	"io"
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/delimited"
	"mrsql/internal/types"
)

// Rewrite is NewRewriter for new values of the columns' own types.
func (c *Catalog) Rewrite(ctx context.Context, t *Table, set []int, w io.Writer) (format.Writer, error) {
	return c.NewRewriter(ctx, t, set, t.types(set), w)
}

// NewRewriter returns the writer of an UPDATE of the columns at the positions set, or of a DELETE if
// there are none. It takes the file_offset and the new values of each row to change, in the file's
// order, and writes the whole new file to w. types are those of the new values, which need not fit
// a type that was only inferred.
func (c *Catalog) NewRewriter(ctx context.Context, t *Table, set []int, columnTypes []types.Type, w io.Writer) (format.Writer, error) {
	if _, isText := firstLayout(t).(*delimitedLayout); !isText || len(t.Files) != 1 || t.Local {
		return nil, fault.New(fault.Query, "table %s cannot be changed: UPDATE and DELETE rewrite a table that is one delimited file", t.Name)
	}
	f := &t.Files[0]
	layout := f.Layout.(*delimitedLayout)
	file := t.delimitedFile(f, set)
	for i := range file.Columns {
		column := &file.Columns[i]
		if column.Field < 0 {
			return nil, fault.New(fault.Query, "column %q cannot be set, as it is not stored in %s", column.Name, f.Name)
		}
		if columnTypes[i] == column.Type {
			continue
		}
		hadMarks := column.Type.Kind == types.Decimal || column.Type.Kind == types.Double
		if column.Spelling = layout.spelling(column.Field, columnTypes[i], &t.Options); !hadMarks && layout.hasDecimalComma() {
			column.Decimal = ','
		}
	}
	e := c.known(t)
	return delimited.NewRewriter(ctx, c.envFor(&e, t.Trusted, false), file, w)
}

// hasDecimalComma reports whether any column has one, as a column's first fraction then should.
func (l *delimitedLayout) hasDecimalComma() bool {
	return slices.ContainsFunc(l.Spellings, func(s spelling) bool { return s.Marks.Decimal == ',' })
}

func firstLayout(t *Table) Layout {
	if len(t.Files) == 0 {
		return nil
	}
	return t.Files[0].Layout
}
