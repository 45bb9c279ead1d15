package csv

import (
	"cmp"
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"mrsql/catalog/sniff"
	"mrsql/catalog/source"
	"mrsql/catalog/textfile"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/delimited"
	"mrsql/internal/format/text"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Rewrite implements source.Rewriter.
func (r *Reader) Rewrite(
	ctx context.Context, env format.Env, request *source.Request, valueTypes []types.Type, changes []delimited.Change, w io.Writer,
) (format.Writer, error) {
	f := &request.Files[0]
	layout := f.Layout.(*Layout)
	rewriting := delimited.Rewriting{File: r.file(request, f), Changes: changes, Header: layout.unwritten}
	if len(r.NullStrings) > 0 {
		rewriting.Null = r.NullStrings[0]
	}
	for i := range rewriting.File.Columns {
		column := &rewriting.File.Columns[i]
		isSet := slices.ContainsFunc(changes, func(c delimited.Change) bool { return slices.Contains(c.Assigned, i) })
		if column.Field < 0 && isSet {
			return nil, fault.New(fault.Query, "column %q cannot be set, as it is not stored in %s", column.Name, f.Name)
		}
		column.Read = column.Type
		if valueTypes[i] != column.Type {
			r.retype(column, layout, valueTypes[i])
		}
	}
	return delimited.NewRewriter(ctx, env, rewriting, w)
}

// retype has a column spell values of another type than it has so far.
func (r *Reader) retype(column *delimited.Column, layout *Layout, t types.Type) {
	if column.Field < 0 {
		column.Type = t
		return
	}
	was := column.Type.Kind
	column.Spelling = r.spelling(layout, column.Field, t)
	column.Days = was == types.Date
	if was != types.Decimal && was != types.Double && (layout.hasDecimalComma() || r.DecimalSeparator.Byte == ',') {
		column.Decimal = ','
	}
}

// hasDecimalComma reports whether any column has one, as a column's first fraction then should.
func (l *Layout) hasDecimalComma() bool {
	return slices.ContainsFunc(l.Spellings, func(s textfile.Spelling) bool { return s.Marks.Decimal == ',' })
}

// Append implements source.Appender.
func (r *Reader) Append(
	ctx context.Context, env format.Env, request *source.Request, valueTypes []types.Type, w io.Writer,
) (format.Writer, error) {
	rewriter, err := r.Rewrite(ctx, env, request, valueTypes, []delimited.Change{{Inserts: true}}, w)
	if err != nil {
		return nil, err
	}
	return inserter{rewriter.(discardable)}, nil
}

type discardable interface {
	format.Writer
	Discard()
}

// inserter gives a rewriter's only change to every row.
type inserter struct{ discardable }

func (i inserter) Encode(dst []byte, b *vector.Batch) ([]byte, error) {
	zeros := vector.New(types.Int.Type())
	zeros.Reset(b.Len)
	clear(zeros.Words)
	change := *b
	change.Columns = slices.Concat([]*vector.Vector{zeros, zeros}, b.Columns)
	return i.discardable.Encode(dst, &change)
}

// Start implements source.Appender.
func (r *Reader) Start(ctx context.Context, in *source.Inspection, fields []types.Field) (source.Layout, error) {
	h, err := textfile.OpenHead(ctx, in, r.Text)
	if err != nil {
		return nil, err
	}
	dialect := r.hints(in).Dialect
	if dialect.Separator == "" && strings.EqualFold(path.Ext(text.TrimCompression(in.File.Name)), ".tsv") {
		dialect.Separator = "\t"
	}
	dialect.Separator = cmp.Or(dialect.Separator, ",")
	if !r.Quote.Given {
		dialect.Quote = '"'
	}
	if r.Skip > text.CountLines(h.Data) {
		_ = h.Close() // it was only read
		return nil, fault.New(fault.Query, "rows cannot be added to %s, which has fewer lines than skip leaves out", in.File.Name)
	}

	layout := r.layoutOf(h, &sniff.Layout{Dialect: dialect, Width: len(fields)})
	marks := r.style(dialect.Separator).Marks
	for _, field := range fields {
		spelling := textfile.Spelling{Marks: marks, Pattern: r.DateFormat}
		if field.Type.Kind != types.Date {
			spelling.Pattern = r.TimestampFormat
		}
		layout.Spellings = append(layout.Spellings, spelling)
		if r.Header || !r.HeaderGiven {
			layout.unwritten = append(layout.unwritten, field.Name)
		}
	}
	return layout, h.Close()
}
