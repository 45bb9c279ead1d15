package csv

import (
	"context"
	"io"
	"slices"

	"mrsql/catalog/source"
	"mrsql/catalog/textfile"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/delimited"
	"mrsql/internal/types"
)

// Rewrite implements source.Rewriter.
func (r *Reader) Rewrite(
	ctx context.Context, env format.Env, request *source.Request, valueTypes []types.Type, w io.Writer,
) (format.Writer, error) {
	f := &request.Files[0]
	layout := f.Layout.(*Layout)
	file := r.file(request, f)
	for i := range file.Columns {
		column := &file.Columns[i]
		if column.Field < 0 {
			return nil, fault.New(fault.Query, "column %q cannot be set, as it is not stored in %s", column.Name, f.Name)
		}
		if valueTypes[i] == column.Type {
			continue
		}
		hadMarks := column.Type.Kind == types.Decimal || column.Type.Kind == types.Double
		column.Spelling = r.spelling(layout, column.Field, valueTypes[i])
		if !hadMarks && layout.hasDecimalComma() {
			column.Decimal = ','
		}
	}
	return delimited.NewRewriter(ctx, env, file, w)
}

// hasDecimalComma reports whether any column has one, as a column's first fraction then should.
func (l *Layout) hasDecimalComma() bool {
	return slices.ContainsFunc(l.Spellings, func(s textfile.Spelling) bool { return s.Marks.Decimal == ',' })
}
