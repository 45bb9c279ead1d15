package catalog

import (
	"context"
	"encoding/gob"
	"errors"
	"slices"
	"strings"

	"mrsql/catalog/sniff"
	"mrsql/internal/format"
	"mrsql/internal/format/cell"
	"mrsql/internal/format/jsonl"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// jsonAdapter reads JSON Lines and JSON arrays.
type jsonAdapter struct{}

// jsonLayout is how a JSON file is read.
type jsonLayout struct {
	// File has no Columns: they depend on the query.
	File jsonl.File
	// Spellings holds that of each key, or nothing if all are the usual.
	Spellings []spelling
}

func init() { gob.Register(&jsonLayout{}) }

func (*jsonLayout) isLayout() {}

func (jsonAdapter) inspect(ctx context.Context, p *probe) (found *finding, err error) {
	h, err := openHead(ctx, p)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, h.Close()) }()
	s := &jsonSurvey{probe: p, head: h}
	if err := s.run(ctx); err != nil || s.sampled == 0 {
		return nil, err
	}
	profiles := make([]sniff.Profile, len(s.seen.keys))
	for i := range s.seen.keys {
		k := &s.seen.keys[i]
		profiles[i] = k.values.Profile(p.file.Name)
		profiles[i].Sampled = !s.complete
		s.file.Keys = append(s.file.Keys, k.name)
	}
	layout := &jsonLayout{File: s.file, Spellings: spellingsOf(profiles)}
	found = &finding{
		rows: s.rows, header: sniff.Certain, layout: layout, open: !s.complete && !s.file.Bare,
		sample: layout.sample(s.pieces, s.sampled),
	}
	for i, name := range distinct(s.file.Keys) {
		found.columns = append(found.columns, foundColumn{name: name, spelled: s.file.Keys[i], profile: profiles[i], nested: s.seen.keys[i].nested})
	}
	return found, nil
}

func (l *jsonLayout) sample(pieces [][]byte, rows int) func([]int, []types.Type, int) *vector.Batch {
	return func(places []int, columnTypes []types.Type, limit int) *vector.Batch {
		file := l.File
		for i, place := range places {
			file.Columns = append(file.Columns, jsonl.Column{Key: place, Spelling: l.spelling(place, columnTypes[i])})
		}
		return jsonl.Sample(file, pieces, (rows+limit-1)/limit, limit)
	}
}

func (l *jsonLayout) spelling(key int, t types.Type) cell.Spelling {
	s := cell.Spelling{Type: t}
	if key < len(l.Spellings) && isMoment(t) {
		s.Pattern, s.Zones = l.Spellings[key].Pattern, l.Spellings[key].Zones
	}
	return s
}

func (jsonAdapter) scan(ctx context.Context, env format.Env, t *Table, positions []int) (format.Scan, error) {
	request := jsonl.Request{Table: t.ID, Files: make([]jsonl.File, len(t.Files))}
	if listed := t.Options.Columns; listed != nil {
		request.Ignores = func(key string) bool {
			return !slices.ContainsFunc(listed, func(f types.Field) bool { return strings.EqualFold(f.Name, key) })
		}
	}
	var scan closingScan
	for i := range t.Files {
		f, file := &t.Files[i], &request.Files[i]
		*file = f.Layout.(*jsonLayout).File
		t.narrow(&file.Input, f)
		for _, position := range positions {
			file.Columns = append(file.Columns, t.jsonColumn(f, position))
		}
		if err := openPipe(ctx, env, f.Info, &file.Input, &scan.owned); err != nil {
			return nil, errors.Join(err, closeAll(scan.owned))
		}
	}
	scan.Scan = t.witnessed(jsonl.NewScan(env, request))
	return &scan, nil
}

func (t *Table) jsonColumn(f *File, position int) jsonl.Column {
	c, layout := &t.Columns[position], f.Layout.(*jsonLayout)
	column := jsonl.Column{Name: c.Name, Spelling: cell.Spelling{Type: c.Type}}
	switch place, constant := t.source(f, position); place {
	case placeConstant:
		column.Key, column.Value = jsonl.Constant, constant
	case placeOffset:
		column.Key = jsonl.Offset
	default:
		column.Key, column.Spelling = place, layout.spelling(place, c.Type)
		column.Guessed = c.Guessed && !c.Declared
		if c.Guessed && c.Type.Kind == types.Text && layout.Spellings != nil {
			for _, check := range layout.Spellings[place].Checks {
				check.Guessed = true
				column.Checks = append(column.Checks, check)
			}
		}
	}
	return column
}
