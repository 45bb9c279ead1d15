// Package json is the format of JSON Lines and JSON arrays. It finds a file's keys and what their values are
// like, and has internal/format/jsonl read it. It is not part of mrsql's Go API, and may change.
package json

import (
	"context"
	"encoding/gob"
	"errors"

	"mrsql/catalog/source"
	"mrsql/catalog/textfile"
	"mrsql/internal/format/jsonl"
	"mrsql/internal/format/output"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Format is read_json, and the outputs json and jsonl.
var Format = source.Format{
	Function:   "read_json",
	Aliases:    []string{"read_json_auto", "read_ndjson", "read_ndjson_auto"},
	Extensions: []string{".jsonl", ".ndjson", ".json"},
	Options:    []string{"dateformat", "timestampformat", "max_line_size", "compression", "filename", "columns", "types", "union_by_name"},
	Offsets:    true,
	Paths:      true,
	Parsed:     true,
	NewReader:  func() source.Reader { return &Reader{} },
	Outputs: []source.Output{
		{
			Name: "json", Extensions: []string{".json"}, MediaType: "application/json",
			OneResult: true, Nests: true, NewWriter: output.NewJSON,
		},
		{
			Name: linesOutput, Aliases: []string{"ndjson"}, Extensions: []string{".jsonl", ".ndjson"},
			MediaType: "application/x-ndjson", Nests: true, NewWriter: output.NewJSONLines,
		},
	},
}

const linesOutput = "jsonl"

// Reader holds the options of read_json. Only a declared table can be given an encoding or a footer.
type Reader struct {
	Text                        textfile.Options
	DateFormat, TimestampFormat string
}

// Setters implements source.Reader.
func (r *Reader) Setters() source.Setters {
	setters := r.Text.Setters()
	setters["dateformat"] = source.SetPattern(&r.DateFormat)
	setters["timestampformat"] = source.SetPattern(&r.TimestampFormat)
	return setters
}

// Describe implements source.Describer.
func (r *Reader) Describe(*source.Request) source.Arguments {
	a := r.Text.Arguments()
	a.AddText("dateformat", r.DateFormat)
	a.AddText("timestampformat", r.TimestampFormat)
	return a
}

// Layout is how a JSON file is read.
type Layout struct {
	// File has no Columns: they depend on the query.
	File jsonl.File
	// Spellings holds that of each key, or nothing if all are the usual.
	Spellings []textfile.Spelling
}

func init() { gob.Register(&Layout{}) }

// Division implements source.Layout.
func (l *Layout) Division() source.Division {
	if l.File.Array {
		return source.Division{}
	}
	return textfile.Division(&l.File.Input)
}

// Inspect implements source.Reader.
func (r *Reader) Inspect(ctx context.Context, in *source.Inspection) (schema *source.Schema, err error) {
	h, err := textfile.OpenSpreadHead(ctx, in, r.Text)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, h.Close()) }()

	s := &sampler{reader: r, in: in, head: h}
	if err := s.run(ctx); err != nil || s.sampled == 0 {
		return nil, err
	}
	for i := range s.seen.keys {
		s.file.Keys = append(s.file.Keys, s.seen.keys[i].name)
	}
	fields := source.NewFields(s.file.Keys)
	for i := range fields {
		key := &s.seen.keys[i]
		fields[i].Profile, fields[i].Shape = key.values.Profile(in.File.Name), key.finalShape()
		fields[i].Profile.Sampled = !s.complete
	}

	layout := &Layout{File: s.file, Spellings: textfile.SpellingsOf(fields)}
	schema = &source.Schema{
		Fields: fields, Rows: s.rows, Open: !s.complete && !s.file.Bare,
		Layout: layout, Sample: layout.sample(s.pieces, s.sampled),
	}
	if !s.file.Array {
		schema.Output = linesOutput
	}
	return schema, nil
}

func (l *Layout) sample(pieces [][]byte, rows int) source.Sample {
	return func(places []int, columnTypes []types.Type, limit int) *vector.Batch {
		file := l.File
		for i, place := range places {
			file.Columns = append(file.Columns, jsonl.Column{Key: place, Spelling: l.spelling(place, columnTypes[i])})
		}
		return jsonl.Sample(file, pieces, (rows+limit-1)/limit, limit)
	}
}
