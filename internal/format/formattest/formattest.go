// Package formattest holds what the tests of several formats need: random tables, and files to scan.
package formattest

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"mrsql/internal/format"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Folder is a temporary folder and an Env, of the least memory, that reads it.
type Folder struct {
	format.Env
	dir string
}

// NewFolder returns a folder that lasts as long as a test.
func NewFolder(t testing.TB) *Folder {
	dir := t.TempDir()
	fs, err := storage.New(storage.Config{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { fs.Close() })
	account, err := memory.NewPool(memory.MinBudget).Admit(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	return &Folder{format.Env{FS: fs, Memory: account, Threads: 2}.Quiet(), dir}
}

// Put writes a file.
func (f *Folder) Put(name string, content []byte) (storage.Info, error) {
	if err := os.WriteFile(filepath.Join(f.dir, name), content, 0o600); err != nil {
		return storage.Info{}, err
	}
	return f.FS.Stat(context.Background(), name)
}

// Rows returns the rows of a batch.
func Rows(b *vector.Batch) [][]types.Value {
	rows := make([][]types.Value, b.Len)
	for i := range rows {
		for _, column := range b.Columns {
			rows[i] = append(rows[i], column.Value(i))
		}
	}
	return rows
}

// Drain reads a scan with several workers and closes it. It returns the rows up to the first error.
func Drain(scan format.Scan, workers int) (rows [][]types.Value, err error) {
	type outcome struct {
		rows [][]types.Value
		err  error
	}
	var mu sync.Mutex
	splits := map[int]outcome{}
	var group sync.WaitGroup
	for range workers {
		group.Go(func() {
			for r, o := scan.NewReader(), (outcome{}); o.err == nil; {
				split, ok, err := r.Claim(context.Background())
				if !ok {
					return
				}
				for o = (outcome{err: err}); o.err == nil; {
					var b *vector.Batch
					b, o.err = r.Next()
					if b == nil {
						break
					}
					o.rows = append(o.rows, Rows(b)...)
				}
				mu.Lock()
				splits[split] = o
				mu.Unlock()
			}
		})
	}
	group.Wait()
	for split := 0; split < len(splits) && err == nil; split++ {
		rows, err = append(rows, splits[split].rows...), splits[split].err
	}
	return rows, errors.Join(err, scan.Close())
}

// Write encodes batches, and writes and closes a result.
func Write(w format.Writer, batches ...*vector.Batch) error {
	for _, b := range batches {
		chunk, err := w.Encode(nil, b)
		if err != nil {
			return err
		}
		if err := w.Write(chunk); err != nil {
			return err
		}
	}
	return w.Close()
}

var drawnTypes = []types.Type{
	types.Bool.Type(), types.Int.Type(), types.DecimalOf(9, 2), types.DecimalOf(18, 4), types.DecimalOf(38, 10),
	types.Double.Type(), types.Date.Type(), types.Time.Type(), types.Timestamp.Type(), types.Interval.Type(), types.Text.Type(),
}

// Table draws fields, in no order of their names, and a batch of them.
func Table(t *rapid.T) ([]types.Field, *vector.Batch) {
	return tableOf(t, rapid.SampledFrom(drawnTypes))
}

func tableOf(t *rapid.T, columnTypes *rapid.Generator[types.Type]) ([]types.Field, *vector.Batch) {
	var fields []types.Field
	for i, columnType := range rapid.SliceOfN(columnTypes, 1, 6).Draw(t, "types") {
		fields = append(fields, types.Field{Name: "c" + strconv.Itoa(9-i), Type: columnType})
	}
	b := vector.NewBatch(types.Of(fields))
	b.Len = rapid.IntRange(0, 40).Draw(t, "rows")
	for _, column := range b.Columns {
		for range b.Len {
			column.AppendValue(value(t, column.Type))
		}
	}
	return fields, b
}

func value(t *rapid.T, columnType types.Type) types.Value {
	between := func(least, most int64) int64 { return rapid.Int64Range(least, most).Draw(t, "number") }
	if between(0, 4) == 2 {
		return types.NullValue(columnType)
	}
	switch columnType.Kind {
	case types.Bool:
		return types.BoolValue(between(0, 1) == 1)
	case types.Decimal:
		if columnType.IsWide() {
			return types.DecimalValue(columnType, types.Mul64(between(-1e18, 1e18), between(0, 1e18)))
		}
		most := types.Pow10[columnType.Precision] - 1
		return types.DecimalValue(columnType, types.Int128From(between(-most, most)))
	case types.Double:
		return types.DoubleValue(rapid.Float64().Draw(t, "double"))
	case types.Date:
		return types.Value{Type: columnType, Word: between(-1e5, 1e5)}
	case types.Time:
		return types.Value{Type: columnType, Word: between(0, types.MicrosPerDay-1)}
	case types.Timestamp:
		return types.Value{Type: columnType, Word: between(-1e16, 1e16)}
	case types.Interval:
		return types.IntervalValue(types.Period{Months: int32(between(0, 99)), Days: int32(between(0, 99)), Micros: 1000 * between(0, 1e6)})
	case types.Text:
		return types.TextValue(rapid.StringOf(rapid.RuneFrom([]rune("abcdefg ,;\t\"\\\n\x01é字😀"))).Draw(t, "text"))
	case types.Int:
		return types.IntValue(between(math.MinInt64, math.MaxInt64))
	case types.Blob:
		return types.Value{Type: columnType, Text: string(rapid.SliceOfN(rapid.Byte(), 0, 5).Draw(t, "bytes"))}
	case types.JSON:
		return types.Value{Type: columnType, Text: rapid.SampledFrom(drawnJSON).Draw(t, "json")}
	case types.List, types.Struct, types.Map:
		return types.Value{Type: columnType, Text: string(parts(t, columnType))}
	case types.Null:
	}
	panic("cannot draw a value of " + columnType.String())
}
