// Package parquet is the format of Parquet files, which say all that there is to know: nothing is guessed.
// internal/format/parquet reads and writes them. It is not part of mrsql's Go API, and may change.
package parquet

import (
	"context"
	"encoding/gob"
	"io"

	"mrsql/catalog/source"
	"mrsql/catalog/stored"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/output"
	"mrsql/internal/format/parquet"
	"mrsql/internal/storage"
	"mrsql/internal/types"
)

const function = "read_parquet"

// Format is read_parquet, and the output parquet.
var Format = source.Format{
	Function:   function,
	Aliases:    []string{"parquet_scan"},
	Extensions: []string{".parquet"},
	Options:    []string{"filename", "types", "union_by_name"},
	Paths:      true,
	NewReader:  func() source.Reader { return &Reader{} },
	Outputs: []source.Output{{
		Name: "parquet", Extensions: []string{".parquet"}, MediaType: "application/vnd.apache.parquet",
		Binary: true, Nests: true, OneResult: true, NewWriter: newWriter,
	}},
}

func newWriter(w io.Writer, fields []types.Field, o output.Options) (format.Writer, error) {
	file, err := parquet.NewWriter(w, output.DistinctNames(fields), o.Widths, o.Compression)
	if err != nil {
		return nil, err
	}
	file.Threads = o.Threads
	return file, nil
}

// Reader has no options of its own.
type Reader struct{}

// Setters implements source.Reader.
func (*Reader) Setters() source.Setters { return nil }

// Layout is what a Parquet file's footer says.
type Layout struct {
	Rows int64
	// footer is nil if it is not worth keeping, and in another process.
	footer *parquet.Footer
}

func init() { gob.Register(&Layout{}) }

// Division implements source.Layout. The footer says where row groups start, so no scan has to guess.
func (*Layout) Division() source.Division { return source.Division{Possible: true} }

// Inspect implements source.Reader.
func (*Reader) Inspect(ctx context.Context, in *source.Inspection) (*source.Schema, error) {
	columns, footer, err := parquet.Inspect(ctx, in.Env.FS, in.File)
	if err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		return nil, fault.New(fault.Data, "%s has no columns", in.File.Name)
	}
	names := make([]string, len(columns))
	for i, field := range columns {
		names[i] = field.Name
	}
	fields := source.NewFields(names)
	for i, field := range columns {
		fields[i].Stored, fields[i].Width = field.Type, field.Width
		fields[i].Marked = field.Marked
	}
	layout := &Layout{Rows: footer.Rows()}
	if IsWorthKeeping(footer, in) {
		layout.footer = footer
	}
	sample := LazySample(ctx, in.Env, layout.file(in.File), nil)
	return &source.Schema{Fields: fields, Rows: float64(layout.Rows), Layout: layout, Sample: sample}, nil
}

// IsWorthKeeping reports whether a footer is to be kept for the statement's samples and scans, which would each decode it
// on one core. It is kept outside the pool, so only for a table of few files, and if it is small beside the budget.
func IsWorthKeeping(footer *parquet.Footer, in *source.Inspection) bool {
	const quickToDecode, partOfBudget = 1 << 20, 512
	fewFiles := in.Budget == source.MaxBudget
	return fewFiles && in.File.Size > quickToDecode && footer.Held() <= in.Env.Memory.Limit()/partOfBudget
}

func (l *Layout) file(info storage.Info) parquet.File {
	return parquet.File{Info: info, Rows: l.Rows, Footer: l.footer}
}

// Scan implements source.Reader.
func (*Reader) Scan(_ context.Context, env format.Env, request *source.Request) (format.Scan, error) {
	files := make([]parquet.File, len(request.Files))
	for i := range files {
		files[i] = request.Files[i].Layout.(*Layout).file(request.Files[i].Info)
	}
	complete := func(number int, file *parquet.File) error {
		Ask(file, request, number)
		return nil
	}
	return parquet.NewScan(env, parquet.Request{Files: files, Types: request.Types(), NewCast: stored.NewCast, Complete: complete}), nil
}

// Ask notes in a file which columns and rows a request wants of it. It has that number among the request's files.
func Ask(file *parquet.File, request *source.Request, number int) {
	origin := request.Files[number].Origin
	if request.Shard != nil {
		file.Start, file.Stop = request.Shard.Start, request.Shard.Stop
	}
	for _, position := range request.Positions {
		place, constant := origin(position)
		if place == source.PlaceOffset {
			place = parquet.RowNumber
		}
		c := &request.Columns[position]
		column := parquet.Column{Field: place, Path: c.Path, Used: c.Used, Value: constant, Check: stored.RoundingCheck(c, function)}
		file.Columns = append(file.Columns, column)
	}
	for _, r := range request.Ranges {
		c := &request.Columns[r.Position]
		if place, _ := origin(r.Position); place >= 0 && !c.Declared {
			file.Ranges = append(file.Ranges, parquet.Range{Field: place, Path: c.Path, Min: r.Min, Max: r.Max})
		}
	}
}
