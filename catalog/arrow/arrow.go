// Package arrow is the format of Arrow IPC streams and files, which say all that there is to know: nothing is guessed.
// internal/format/arrow reads and writes them. It is not part of mrsql's Go API, and may change.
package arrow

import (
	"context"
	"encoding/gob"
	"io"

	"mrsql/catalog/source"
	"mrsql/catalog/stored"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/arrow"
	"mrsql/internal/format/output"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

const function = "read_arrow"

// Format is read_arrow, and the outputs arrow and feather.
var Format = source.Format{
	Function:   function,
	Extensions: []string{".arrow", ".arrows", ".feather"},
	Shared:     source.SharedExtension{Extension: ".feather", HeadSize: arrow.MagicSize, Claims: arrow.HasMagic},
	Yields:     true,
	Options:    []string{"filename", "types", "union_by_name"},
	NewReader:  func() source.Reader { return &Reader{} },
	Outputs: []source.Output{{
		Name: "arrow", Extensions: []string{".arrow", ".arrows"}, MediaType: "application/vnd.apache.arrow.stream",
		Binary: true, Nests: true, OneResult: true, NewWriter: newStreamWriter,
	}, {
		Name: "feather", Extensions: []string{".feather"}, MediaType: "application/vnd.apache.arrow.file",
		Binary: true, Nests: true, OneResult: true, NewWriter: newFileWriter,
	}},
}

func newStreamWriter(w io.Writer, fields []types.Field, o output.Options) (format.Writer, error) {
	return arrow.NewWriter(w, fields, o.Compression)
}

func newFileWriter(w io.Writer, fields []types.Field, o output.Options) (format.Writer, error) {
	return arrow.NewFileWriter(w, output.DistinctNames(fields), o.Compression)
}

// Reader has no options of its own.
type Reader struct{}

// Setters implements source.Reader.
func (*Reader) Setters() source.Setters { return nil }

// Layout is what a scan needs to know of a stream or a file.
type Layout struct{ Piped bool }

func init() { gob.Register(&Layout{}) }

// Division implements source.Layout. Each message says where the next starts, so no scan has to guess.
func (l *Layout) Division() source.Division { return source.Division{Possible: !l.Piped} }

// Inspect implements source.Reader.
func (*Reader) Inspect(ctx context.Context, in *source.Inspection) (*source.Schema, error) {
	marked, rows, err := arrow.Inspect(ctx, in.Env, in.File)
	switch {
	case err != nil:
		return nil, err
	case len(marked) == 0:
		return nil, fault.New(fault.Data, "%s has no columns", in.File.Name)
	case len(marked) > source.MaxColumns:
		return nil, source.ErrTooManyColumns(in.File.Name)
	case in.File.Stream:
		rows = float64(source.StreamSize / (vector.WordBytes * len(marked)))
	}

	names := make([]string, len(marked))
	for i, field := range marked {
		names[i] = field.Name
	}
	fields := source.NewFields(names)
	for i, field := range marked {
		fields[i].Stored, fields[i].Marked = arrow.ColumnType(field.Type), field.Type
	}
	return &source.Schema{Fields: fields, Rows: rows, Layout: &Layout{Piped: in.File.Stream}}, nil
}

// Scan implements source.Reader.
func (*Reader) Scan(_ context.Context, env format.Env, request *source.Request) (format.Scan, error) {
	read := arrow.Request{Files: make([]arrow.File, len(request.Files)), Types: request.Types(), NewCast: stored.NewCast}
	for i := range request.Files {
		f := &request.Files[i]
		file := arrow.File{Info: f.Info}
		if request.Shard != nil {
			file.Start, file.Stop = request.Shard.Start, request.Shard.Stop
		}
		for _, position := range request.Positions {
			place, constant := f.Origin(position)
			check := stored.RoundingCheck(&request.Columns[position], function)
			file.Columns = append(file.Columns, arrow.Column{Field: place, Value: constant, Check: check})
		}
		read.Files[i] = file
	}
	return arrow.NewScan(env, read), nil
}
