package xlsx

import (
	"io"
	"strings"
	"testing"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func TestAWrittenSheetTakesItsLastRowAndNoMore(t *testing.T) {
	fields := []types.Field{{Name: "n", Type: types.Int.Type()}}
	w, err := NewWriter(io.Discard, fields, "s", true)
	if err != nil {
		t.Fatal(err)
	}
	b := vector.NewBatch(types.Of(fields))
	b.Columns[0].ResetNull(1)
	b.Len = 1
	row, err := w.Encode(nil, b)
	if err != nil {
		t.Fatal(err)
	}
	for range sheetRowLimit - 1 {
		if err := w.Write(row); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Write(row); err == nil || !strings.Contains(err.Error(), "1048576 rows") {
		t.Errorf("got %v", err)
	}
}

func TestAWrittenSheetTakesItsLastColumnAndNoMore(t *testing.T) {
	w, err := NewWriter(io.Discard, make([]types.Field, sheetColumnLimit), "s", true)
	if err != nil {
		t.Fatal(err)
	}
	if last := w.(*writer).columns[sheetColumnLimit-1]; !strings.Contains(last.opening, `"XFD`) {
		t.Errorf("the last column opens with %q", last.opening)
	}
	if _, err := NewWriter(io.Discard, make([]types.Field, sheetColumnLimit+1), "s", true); err == nil {
		t.Error("one more column was taken")
	}
}
