package catalog

import (
	"context"
	"errors"
	"slices"

	"mrsql/catalog/sniff"
	"mrsql/internal/format"
	"mrsql/internal/format/cell"
	"mrsql/internal/format/delimited"
	"mrsql/internal/types"
)

func (delimitedAdapter) scan(ctx context.Context, env format.Env, t *Table, positions []int) (format.Scan, error) {
	request := delimited.Request{Table: t.ID, Files: make([]delimited.File, len(t.Files))}
	var scan closingScan
	for i := range t.Files {
		request.Files[i] = t.delimitedFile(&t.Files[i], positions)
		if err := openPipe(ctx, env, t.Files[i].Info, &request.Files[i].Input, &scan.owned); err != nil {
			return nil, errors.Join(err, closeAll(scan.owned))
		}
	}
	if t.shard != nil {
		request.Witness = t.witness.add
		if t.Options.Rejects != "" {
			request.Reject = func(delimited.Rejected) error { return nil } // so that entries have them all
		}
	}
	if t.Options.Rejects == "" || t.shard != nil {
		scan.Scan = t.witnessed(delimited.NewScan(env, request))
		return &scan, nil
	}
	rejects, err := createRejects(ctx, env.FS, t)
	if err != nil {
		return nil, errors.Join(err, closeAll(scan.owned))
	}
	request.Reject = rejects.add
	scan.Scan = delimited.NewScan(env, request)
	return &rejectingScan{Scan: &scan, rejects: rejects}, nil
}

// delimitedFile returns how to read the columns at positions from one file.
func (t *Table) delimitedFile(f *File, positions []int) delimited.File {
	layout := f.Layout.(*delimitedLayout)
	file := layout.File
	t.narrow(&file.Input, f)
	file.Columns = make([]delimited.Column, len(positions))
	for i, position := range positions {
		file.Columns[i] = t.delimitedColumn(f, position)
		column, field := &t.Columns[position], file.Columns[i].Field
		if field < 0 || !column.Guessed || column.Type.Kind != types.Text || layout.Spellings == nil {
			continue
		}
		for _, check := range layout.Spellings[field].Checks {
			check.Guessed, check.Nulls = true, t.Options.markers()
			file.Checked = append(file.Checked, delimited.Column{Name: column.Name, Field: field, Spelling: check})
		}
	}
	// Which rows are dropped must not depend on the columns that a query happens to read.
	for position := 0; file.SkipBadRows && position < len(f.Places); position++ {
		if c := &t.Columns[position]; c.Declared && c.Type.Kind != types.Text && f.Places[position] >= 0 && !slices.Contains(positions, position) {
			file.Checked = append(file.Checked, t.delimitedColumn(f, position))
		}
	}
	return file
}

func (t *Table) delimitedColumn(f *File, position int) delimited.Column {
	c := &t.Columns[position]
	column := delimited.Column{Name: c.Name, Spelling: cell.Spelling{Type: c.Type}}
	switch place, constant := t.source(f, position); place {
	case placeConstant:
		column.Field, column.Value = delimited.Constant, constant
	case placeOffset:
		column.Field = delimited.Offset
	default:
		column.Field, column.Spelling = place, f.Layout.(*delimitedLayout).spelling(place, c.Type, &t.Options)
		column.Guessed = c.Guessed && !c.Declared
		column.EmptyIsText = t.Reader == linesReader
	}
	return column
}

// spelling returns how a field is read as a type.
func (l *delimitedLayout) spelling(field int, t types.Type, o *Options) cell.Spelling {
	if t.Kind == types.Text {
		return cell.Spelling{Type: t, Nulls: o.NullStrings}
	}
	s := cell.Spelling{Type: t, Nulls: o.markers()}
	switch {
	case field >= len(l.Spellings):
	case t.IsNumber():
		s.Marks = l.Spellings[field].Marks
	case isMoment(t):
		s.Pattern, s.Zones = l.Spellings[field].Pattern, l.Spellings[field].Zones
	}
	return s
}

// markers returns the cells that mean NULL in a column that is not text.
func (o *Options) markers() []string {
	if o.NullStrings == nil {
		return sniff.Markers
	}
	return slices.Concat(o.NullStrings, sniff.Markers)
}
