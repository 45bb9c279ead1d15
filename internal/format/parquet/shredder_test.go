package parquet_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mrsql/internal/format/formattest"
	"mrsql/internal/format/parquet"
	"mrsql/internal/seeded"
	"mrsql/internal/types"
)

func TestWrittenNestedValuesReadBack(t *testing.T) {
	folder := formattest.NewFolder(t)
	same := func(got, want types.Value) bool {
		got.Type = got.Type.From(types.Computed)
		return got == want
	}
	seeded.Check(t, func(t *rapid.T) {
		fields, b := formattest.NestedTable(t)
		var file bytes.Buffer
		w, err := parquet.NewWriter(&file, fields, nil, "")
		if err != nil {
			t.Fatal(err)
		}
		if err := formattest.Write(w, b, b); err != nil {
			t.Fatal(err)
		}

		gotFields, rows, err := read(folder, file.Bytes())
		want := slices.Repeat(formattest.Rows(b), 2)
		if err != nil || !slices.EqualFunc(rows, want, func(a, b []types.Value) bool { return slices.EqualFunc(a, b, same) }) {
			t.Fatalf("got %v %v, %v; want %v %v", gotFields, rows, err, fields, want)
		}
	})
}

func TestStructWithoutFieldsIsRefusedByItsPath(t *testing.T) {
	item := types.StructOf([]types.Field{{Name: "extra", Type: types.StructOf(nil)}})
	_, err := parquet.NewWriter(&bytes.Buffer{}, []types.Field{{Name: "items", Type: types.ListOf(item)}}, nil, "")
	if err == nil || !strings.Contains(err.Error(), "items[].extra is a struct without fields") {
		t.Errorf("got %v", err)
	}
}
