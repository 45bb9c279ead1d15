package csv

import (
	"context"
	"errors"
	"slices"

	"mrsql/catalog/sniff"
	"mrsql/catalog/source"
	"mrsql/catalog/textfile"
	"mrsql/internal/format"
	"mrsql/internal/format/cell"
	"mrsql/internal/format/delimited"
	"mrsql/internal/types"
)

// Scan implements source.Reader.
func (r *Reader) Scan(ctx context.Context, env format.Env, request *source.Request) (format.Scan, error) {
	read := delimited.Request{Table: request.Table, Files: make([]delimited.File, len(request.Files))}
	var pipes textfile.Pipes
	for i := range request.Files {
		f := &request.Files[i]
		read.Files[i] = r.file(request, f)
		if err := pipes.Open(ctx, env, f.Info, &read.Files[i].Input); err != nil {
			return nil, errors.Join(err, pipes.Close())
		}
	}

	keepsRejects := r.Rejects != "" && !request.Ahead
	if request.Shard != nil {
		read.Report = request.Report.Add
		if keepsRejects {
			read.Reject = func(delimited.Rejected) error { return nil } // so that entries have them all
		}
	}
	if !keepsRejects || request.Shard != nil {
		return pipes.Attach(delimited.NewScan(env, read), request.Report), nil
	}

	rejects, err := createRejects(ctx, env.FS, r.Rejects)
	if err != nil {
		return nil, errors.Join(err, pipes.Close())
	}
	read.Reject = rejects.add
	return &rejectingScan{Scan: pipes.Attach(delimited.NewScan(env, read), nil), rejects: rejects, env: env}, nil
}

// file returns how to read a request's columns from one of its files.
func (r *Reader) file(request *source.Request, f *source.File) delimited.File {
	layout := f.Layout.(*Layout)
	file := layout.File
	textfile.Narrow(&file.Input, f.Info, request.Shard)
	file.Columns = make([]delimited.Column, len(request.Positions))
	for i, position := range request.Positions {
		file.Columns[i] = r.column(request, f, position)
		column, field := &request.Columns[position], file.Columns[i].Field
		if field < 0 {
			continue
		}
		for _, check := range textfile.ChecksOf(column, layout.Spellings, field, r.markers()) {
			file.Checked = append(file.Checked, delimited.Column{Name: column.Name, Field: field, Spelling: check})
		}
	}
	if file.SkipBadRows {
		file.Checked = append(file.Checked, r.unreadDeclared(request, f)...)
	}
	return file
}

// unreadDeclared returns the columns that a request does not read, and whose cells may still make a row
// bad. Which rows are dropped must not depend on the columns that a query happens to read.
func (r *Reader) unreadDeclared(request *source.Request, f *source.File) (columns []delimited.Column) {
	for position, c := range request.Columns {
		if !c.Declared || c.Type.Kind == types.Text || slices.Contains(request.Positions, position) {
			continue
		}
		if column := r.column(request, f, position); column.Field >= 0 {
			columns = append(columns, column)
		}
	}
	return columns
}

func (r *Reader) column(request *source.Request, f *source.File, position int) delimited.Column {
	c, layout := &request.Columns[position], f.Layout.(*Layout)
	column := delimited.Column{Name: c.Name, Spelling: cell.Spelling{Type: c.Type}}
	switch place, constant := f.Origin(position); place {
	case source.PlaceConstant:
		column.Field, column.Value = delimited.Constant, constant
	case source.PlaceOffset:
		column.Field = delimited.Offset
	default:
		column.Field, column.Spelling = place, r.spelling(layout, place, c.Type)
		column.Guessed, column.Style = c.Guessed && !c.Declared, c.Style
		column.EmptyIsText = layout.EmptyIsText
	}
	return column
}

// spelling returns how a field is read as a type.
func (r *Reader) spelling(l *Layout, field int, t types.Type) cell.Spelling {
	s := cell.Spelling{Type: t, Nulls: r.NullStrings}
	if s.IsText() {
		return s
	}
	s.Nulls = r.markers()
	switch {
	case field >= len(l.Spellings):
	case t.IsNumber():
		s.Marks = l.Spellings[field].Marks
	case sniff.FamilyOf(t) == sniff.Dates:
		s.Pattern, s.Zones = l.Spellings[field].Pattern, l.Spellings[field].Zones
	}
	return s
}

// markers returns the cells that mean NULL in a column that is not text.
func (r *Reader) markers() []string {
	if r.NullStrings == nil {
		return sniff.Markers
	}
	return slices.Concat(r.NullStrings, sniff.Markers)
}
