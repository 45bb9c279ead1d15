package catalog

import (
	"context"
	"encoding/gob"
	"sync"

	"mrsql/catalog/sniff"
	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/parquet"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// parquetAdapter reads Parquet, whose files say all that there is to know: nothing is guessed.
type parquetAdapter struct{}

// parquetLayout is what a Parquet file's footer says.
type parquetLayout struct{ Rows int64 }

func init() { gob.Register(&parquetLayout{}) }

func (*parquetLayout) isLayout() {}

func (parquetAdapter) inspect(ctx context.Context, p *probe) (*finding, error) {
	fields, rows, err := parquet.Inspect(ctx, p.env.FS, p.file)
	if err != nil {
		return nil, err
	}
	if len(fields) == 0 {
		return nil, fault.New(fault.Data, "%s has no columns", p.file.Name)
	}
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	sniff.DistinctNames(names)
	found := &finding{rows: float64(rows), header: sniff.Certain, layout: &parquetLayout{Rows: rows}}
	found.sample = parquetSample(ctx, p.env, parquet.File{Info: p.file, Rows: rows})
	for i, field := range fields {
		column := foundColumn{name: names[i], spelled: field.Name, stored: field.Type, width: field.Width, nested: field.Nested}
		found.columns = append(found.columns, column)
	}
	return found, nil
}

// parquetSample reads a column only when it is asked for, and once. After an error there is no
// sample; the scan will meet the error again.
func parquetSample(ctx context.Context, env format.Env, file parquet.File) func([]int, []types.Type, int) *vector.Batch {
	type key struct {
		place, limit int
		t            types.Type
	}
	var mu sync.Mutex
	columns := map[key]*vector.Vector{}
	return func(places []int, columnTypes []types.Type, limit int) *vector.Batch {
		mu.Lock()
		defer mu.Unlock()
		b := &vector.Batch{Len: int(min(file.Rows, int64(limit)))}
		for i, place := range places {
			k := key{place, limit, columnTypes[i]}
			if columns[k] == nil {
				file.Columns = []parquet.Column{{Field: place}}
				sample, err := parquet.Sample(ctx, env, parquet.Request{Files: []parquet.File{file}, Types: columnTypes[i : i+1], NewCast: newCast}, limit)
				if err != nil {
					return vector.NewBatch(columnTypes)
				}
				columns[k] = sample.Columns[0]
			}
			b.Len, b.Columns = columns[k].Len(), append(b.Columns, columns[k])
		}
		return b
	}
}

func (parquetAdapter) scan(_ context.Context, env format.Env, t *Table, positions []int) (format.Scan, error) {
	request := parquet.Request{Files: make([]parquet.File, len(t.Files)), Types: t.types(positions), NewCast: newCast}
	for i := range t.Files {
		f := &t.Files[i]
		file := parquet.File{Info: f.Info, Rows: f.Layout.(*parquetLayout).Rows}
		if t.shard != nil {
			file.Start, file.Stop = t.shard.Start, t.shard.Stop
		}
		for _, position := range positions {
			place, constant := t.source(f, position)
			file.Columns = append(file.Columns, parquet.Column{Field: place, Value: constant, Check: t.Columns[position].roundingCheck()})
		}
		for _, r := range t.Ranges {
			if place, _ := t.source(f, r.Position); place >= 0 && !t.Columns[r.Position].Declared {
				file.Ranges = append(file.Ranges, parquet.Range{Field: place, Min: r.Min, Max: r.Max})
			}
		}
		request.Files[i] = file
	}
	return parquet.NewScan(env, request), nil
}

func newCast(from, to types.Type) (parquet.Cast, error) {
	cast, err := expr.NewCast(expr.NewColumn(0, from), to)
	if err != nil {
		return nil, err
	}
	program, err := expr.Compile([]*expr.Expr{cast}, []expr.ColumnID{0})
	if err != nil {
		return nil, err
	}
	return func(v *vector.Vector) (*vector.Vector, error) {
		results, err := program.Eval(&vector.Batch{Len: v.Len(), Columns: []*vector.Vector{v}})
		if err != nil {
			return nil, err
		}
		return results[0], nil
	}, nil
}
