// Package exectest has what the tests of exec's packages share: random rows, and surroundings to run in.
package exectest

import (
	"math"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"mrsql/exec/shuffle"
	"mrsql/exec/spill"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Types has one type of each physical kind.
var Types = []types.Type{
	types.Int.Type(), types.Text.Type(), types.Double.Type(), types.HugeInt, types.Interval.Type(),
	types.ListOf(types.ListOf(types.Int.Type())),
	types.StructOf([]types.Field{{Name: "a", Type: types.Text.Type()}, {Name: "b", Type: types.ListOf(types.Double.Type())}}),
	types.MapOf(types.Text.Type(), types.HugeInt), types.JSON.Type(),
}

// Value draws from a few values of a type, so that equal ones are common, and NULL.
func Value(t *rapid.T, of types.Type) types.Value {
	n := rapid.Int64Range(-4, 4).Draw(t, "value")
	switch {
	case n == -4:
		return types.NullValue(of)
	case of.Kind == types.Text:
		texts := []string{"", "a", "a\x00", "a\x01b", "abcdefghi", "abcdefghj", strings.Repeat("k", 50), strings.Repeat("k", 51)}
		return types.TextValue(texts[n+3])
	case of.Kind == types.Double:
		return types.DoubleValue([]float64{math.Inf(-1), -1.5, math.Copysign(0, -1), 0, 1e-300, 2, math.Inf(1), math.NaN()}[n+3])
	case of.Kind == types.Decimal:
		return types.DecimalValue(of, types.Int128{Hi: n / 2, Lo: uint64(n % 2)})
	case of.Kind == types.Interval:
		return types.IntervalValue(types.Period{Months: int32(n % 2), Days: int32(n / 2 * types.DaysPerMonth)})
	case of.Kind == types.Int:
		return types.IntValue(n * n * n * 97)
	case of.Kind == types.JSON:
		texts := []string{`{"a":1,"b":2}`, `{"b":2, "a":1.0}`, `[9]`, `[10]`, `[1e1]`, `null`, `{`, `-0.5`}
		return types.Value{Type: of, Text: texts[n+3]}
	case of.IsNested():
		return types.Value{Type: of, Text: string(nestedBytes(t, of))}
	default:
		panic("no values to draw for " + of.String())
	}
}

func nestedBytes(t *rapid.T, of types.Type) (encoded []byte) {
	appendDrawn := func(part types.Type) { encoded = part.AppendElement(encoded, Value(t, part).Datum()) }
	if of.Kind == types.Struct {
		for _, field := range of.Fields() {
			appendDrawn(field.Type)
		}
		return encoded
	}

	if of.Kind == types.List {
		for range rapid.IntRange(0, 2).Draw(t, "length") {
			appendDrawn(of.Element())
		}
		return encoded
	}

	_, valueType := of.KeyAndValue()
	for _, key := range rapid.SampledFrom([]string{"", "a", "ab", "ba"}).Draw(t, "keys") {
		encoded = types.AppendTextElement(append(encoded, types.MarkValue), []byte{byte(key)})
		appendDrawn(valueType)
	}
	return encoded
}

// Rows draws up to most rows. The last column, a BIGINT after those of types, numbers them.
func Rows(t *rapid.T, columnTypes []types.Type, most int) *vector.Batch {
	b := vector.NewBatch(append(columnTypes[:len(columnTypes):len(columnTypes)], types.Int.Type()))
	b.Len = rapid.IntRange(0, most).Draw(t, "rows")
	for row := range b.Len {
		for c, of := range columnTypes {
			b.Columns[c].AppendValue(Value(t, of))
		}
		b.Columns[len(columnTypes)].AppendValue(types.IntValue(int64(row)))
	}
	return b
}

// Pieces calls take with consecutive pieces of b of a drawn size.
func Pieces(t *rapid.T, b *vector.Batch, take func(*vector.Batch) error) {
	piece := vector.NewBatch(b.Types())
	size := rapid.IntRange(1, 40).Draw(t, "batch size")
	for from := 0; from < b.Len; from += size {
		piece.Slice(b, from, min(from+size, b.Len))
		Check(t, take(piece))
	}
}

// Lines prints each row of b.
func Lines(b *vector.Batch) []string {
	lines := make([]string, b.Len)
	for row := range lines {
		for _, column := range b.Columns {
			lines[row] += column.Value(row).String() + "|"
		}
	}
	return lines
}

// Check stops the test at an error.
func Check(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// NewEnv returns the surroundings of a shuffle with two workers. The test fails if memory is still
// reserved when it ends.
func NewEnv(t *testing.T) shuffle.Env {
	fs, err := storage.New(storage.Config{Dir: t.TempDir(), TempDir: t.TempDir()})
	Check(t, err)
	account, err := memory.NewPool(memory.MinBudget).Admit(t.Context())
	Check(t, err)
	t.Cleanup(func() {
		if used := account.Used(); used != 0 && !t.Failed() {
			t.Errorf("%d bytes are still reserved", used)
		}
		Check(t, fs.Close())
	})
	var spilled atomic.Int64
	return shuffle.Env{Memory: account, Workers: 2, NewFile: func() *spill.File { return spill.NewFile(fs, &spilled) }}
}

// SortBuffer draws none, or one from less than a row to many rows.
func SortBuffer(t *rapid.T) int64 {
	return rapid.SampledFrom([]int64{0, 0, 1, 100, 2000}).Draw(t, "sort buffer")
}

// Fill writes b to s as tasks of two workers, and seals s.
func Fill(t *rapid.T, s *shuffle.Shuffle, b *vector.Batch) {
	writers := []*shuffle.Writer{s.NewWriter(0), s.NewWriter(1)}
	task := 0
	Pieces(t, b, func(piece *vector.Batch) error {
		w := writers[rapid.IntRange(0, 1).Draw(t, "worker")]
		w.Begin(task)
		task++
		return w.Write(piece)
	})
	for _, w := range writers {
		Check(t, w.Finish())
		w.Collect()
	}
	Check(t, s.Seal())
}
