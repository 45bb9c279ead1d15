package parquet_test

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/format/formattest"
	"mrsql/internal/format/parquet"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// summarized writes rows in batches, and returns the file with what its writer says of it.
func summarized(t *testing.T, rows [][]types.Value) ([]byte, parquet.Summary) {
	var fields []types.Field
	for i, value := range rows[0] {
		fields = append(fields, types.Field{Name: "c" + strconv.Itoa(i), Type: value.Type})
	}
	var batches []*vector.Batch
	for some := range slices.Chunk(rows, 1500) {
		b := vector.NewBatch(types.Of(fields))
		b.Len = len(some)
		for _, row := range some {
			for i, value := range row {
				b.Columns[i].AppendValue(value)
			}
		}
		batches = append(batches, b)
	}

	var file bytes.Buffer
	w, err := parquet.NewWriter(&file, fields, nil, "")
	if err != nil {
		t.Fatal(err)
	}
	if err := formattest.Write(w, batches...); err != nil {
		t.Fatal(err)
	}
	return file.Bytes(), w.Summary()
}

func TestSummaryHasTheBoundsOfSQL(t *testing.T) {
	nan, text := types.DoubleValue(math.NaN()), types.TextValue
	for want, values := range map[string][]types.Value{
		"-3 7 1":      {types.IntValue(7), types.NullValue(types.Int.Type()), types.IntValue(-3)},
		"NULL NULL 1": {types.NullValue(types.Int.Type())},
		"1.5 nan 0":   {nan, types.DoubleValue(1.5)},
		"nan nan 0":   {nan},
		" é 0":        {text("z"), text("é"), text("")},
		"NULL NULL 0": {text("a"), text(strings.Repeat("b", 2000))},
	} {
		_, summary := summarized(t, slices.Collect(slices.Chunk(values, 1)))
		c := summary.Columns[0]
		got := spell([]types.Value{c.Min, c.Max, types.IntValue(c.Nulls)})
		if !strings.EqualFold(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDictionariesThatFillUpLoseNoValue(t *testing.T) {
	rows := make([][]types.Value, 130_000)
	for i := range rows {
		late := types.NullValue(types.Text.Type())
		if i > 125_000 {
			late = types.TextValue("late")
		}
		rows[i] = []types.Value{types.IntValue(int64(i / 2)), types.TextValue(strconv.Itoa(i)), types.BoolValue(i%3 == 0), late}
	}
	content, summary := summarized(t, rows)

	_, got, err := read(formattest.NewFolder(t), content)
	if err != nil || !slices.EqualFunc(got, rows, slices.Equal) {
		t.Errorf("got %d rows, not all as written; %v", len(got), err)
	}
	footer, _ := footerOf(t, content)
	isPlain := func(pages meta.PageEncodingStats) bool {
		return pages.PageType == meta.DataPage && pages.Encoding == meta.Plain
	}
	chunk := footer.RowGroups[0].Columns[0].MetaData
	if len(footer.RowGroups) != 2 || chunk.DictionaryPageOffset == 0 || !slices.ContainsFunc(chunk.EncodingStats, isPlain) {
		t.Errorf("there are %d row groups, and the first chunk has the pages %v", len(footer.RowGroups), chunk.EncodingStats)
	}

	var bounds []types.Value
	for _, c := range summary.Columns {
		bounds = append(bounds, c.Min, c.Max, types.IntValue(c.Nulls))
	}
	const want = "0 64999 0 0 99999 0 false true 0 late late 125001"
	if summary.Rows != int64(len(rows)) || summary.Bytes != int64(len(content)) || spell(bounds) != want {
		t.Errorf("got %d rows, %d bytes and %s", summary.Rows, summary.Bytes, spell(bounds))
	}
}
