package json

import (
	"context"
	"errors"
	"slices"
	"strings"

	"mrsql/catalog/sniff"
	"mrsql/catalog/source"
	"mrsql/catalog/textfile"
	"mrsql/internal/format"
	"mrsql/internal/format/cell"
	"mrsql/internal/format/jsonl"
	"mrsql/internal/types"
)

// Scan implements source.Reader.
func (*Reader) Scan(ctx context.Context, env format.Env, request *source.Request) (format.Scan, error) {
	read := jsonl.Request{Table: request.Table, Files: make([]jsonl.File, len(request.Files))}
	if listed := request.Listed; listed != nil {
		read.Ignores = func(key string) bool {
			return !slices.ContainsFunc(listed, func(f types.Field) bool { return strings.EqualFold(f.Name, key) })
		}
	}
	var pipes textfile.Pipes
	for i := range request.Files {
		f, file := &request.Files[i], &read.Files[i]
		*file = f.Layout.(*Layout).File
		textfile.Narrow(&file.Input, f.Info, request.Shard)
		for _, position := range request.Positions {
			file.Columns = append(file.Columns, columnOf(request, f, position))
		}
		if err := pipes.Open(ctx, env, f.Info, &file.Input); err != nil {
			return nil, errors.Join(err, pipes.Close())
		}
	}
	return pipes.Attach(jsonl.NewScan(env, read), request.Report), nil
}

func columnOf(request *source.Request, f *source.File, position int) jsonl.Column {
	c, layout := &request.Columns[position], f.Layout.(*Layout)
	column := jsonl.Column{Name: c.Name, Spelling: cell.Spelling{Type: c.Type}}
	switch place, constant := f.Origin(position); place {
	case source.PlaceConstant:
		column.Key, column.Value = jsonl.Constant, constant
	case source.PlaceOffset:
		column.Key = jsonl.Offset
	default:
		if c.Path != nil {
			parent := &request.Columns[c.Parent]
			column.Name, column.Key, column.Path, column.Whole = parent.Name, place, c.Path, parent.Type
			column.Guessed, column.Used = c.Guessed, c.Used
			return column
		}
		column.Key, column.Spelling = place, layout.spelling(place, c.Type)
		column.Guessed = c.Guessed && !c.Declared
		column.Plain = c.Plain
		if c.Taken != 0 {
			column.Quoted = c.Taken == source.AsJSON
			column.NoStrings = column.Guessed && c.Taken == source.AsText|source.AsJSON
		} else if c.Type.IsShaped() {
			column.Whole, column.Used = c.Type, c.Used
		}
		column.Checks = layout.checks(c, place)
		if c.Style != "" {
			column.Style, column.Nulls = c.Style, sniff.Markers
		}
	}
	return column
}

// checks returns what the values of a key must fit while the guess about its column holds.
func (l *Layout) checks(c *source.Column, key int) []cell.Spelling {
	if !c.Type.Reading().HasValues() {
		return textfile.ChecksOf(c, l.Spellings, key, nil)
	}
	checks := textfile.ChecksOf(c, l.Spellings, key, sniff.Markers)
	for i := range checks {
		checks[i].SameScale = key < len(l.Spellings) && l.Spellings[key].SameScale
	}
	return checks
}

func (l *Layout) spelling(key int, t types.Type) cell.Spelling {
	s := cell.Spelling{Type: t}
	if key < len(l.Spellings) && sniff.FamilyOf(t) == sniff.Dates {
		s.Pattern, s.Zones = l.Spellings[key].Pattern, l.Spellings[key].Zones
	}
	return s
}
