package arrow

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mrsql/internal/fault"
	"mrsql/internal/format/formattest"
	"mrsql/internal/memory"
	"mrsql/internal/seeded"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// form is a way to write a table.
type form struct {
	isFile      bool
	compression string
}

var forms = []form{{false, ""}, {false, "lz4"}, {true, ""}, {true, "zstd"}}

func (f form) write(t rapid.TB, fields []types.Field, batches ...*vector.Batch) []byte {
	start := NewWriter
	if f.isFile {
		start = NewFileWriter
	}
	var out bytes.Buffer
	w, err := start(&out, fields, f.compression)
	if err == nil {
		err = formattest.Write(w, batches...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// scanned returns the rows of some content, read in shards of so many bytes if that is not 0.
func scanned(t *testing.T, folder *formattest.Folder, content []byte, shardSize int64) ([][]types.Value, error) {
	info, err := folder.Put("t.arrow", content)
	if err != nil {
		t.Fatal(err)
	}
	fields, _, err := Inspect(t.Context(), folder.Env, info)
	if err != nil {
		return nil, err
	}

	request := Request{Files: []File{{Info: info, Stop: shardSize}}}
	for i, field := range fields {
		request.Types = append(request.Types, ColumnType(field.Type))
		request.Files[0].Columns = append(request.Files[0].Columns, Column{Field: i})
	}
	for start := shardSize; start > 0 && start < info.Size; start += shardSize {
		request.Files = append(request.Files, File{Info: info, Columns: request.Files[0].Columns, Start: start, Stop: start + shardSize})
	}

	// A few bytes can stand for any number of NULLs.
	const mostRows = 10_000
	var rows [][]types.Value
	scan := NewScan(folder.Env, request)
	for r, more := scan.NewReader(), true; more && err == nil && len(rows) < mostRows; {
		_, more, err = r.Claim(t.Context())
		if b, _ := r.Next(); b != nil {
			rows = append(rows, formattest.Rows(b)...)
		}
	}
	return rows, errors.Join(err, scan.Close())
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	folder := formattest.NewFolder(t)
	seeded.Check(t, func(r *rapid.T) {
		draw := formattest.Table
		if rapid.Bool().Draw(r, "nested") {
			draw = formattest.NestedTable
		}
		fields, b := draw(r)
		content := rapid.SampledFrom(forms).Draw(r, "form").write(r, fields, b, b)

		got, err := scanned(t, folder, content, rapid.SampledFrom([]int64{0, 900}).Draw(r, "shard"))
		want := slices.Repeat(formattest.Rows(b), 2)
		same := func(x, y types.Value) bool {
			return x.Type.Kind == y.Type.Kind && x.Null == y.Null && x.String() == y.String()
		}
		for _, row := range want {
			for i := range row {
				row[i].Type = ColumnType(row[i].Type)
			}
		}
		if err != nil || !slices.EqualFunc(got, want, func(x, y []types.Value) bool { return slices.EqualFunc(x, y, same) }) {
			r.Fatalf("got %v, %v; want %v", got, err, want)
		}
		if used := folder.Memory.Used(); used != 0 {
			r.Fatalf("%d bytes are still reserved", used)
		}
	})
}

func textTable(text string, rows int) ([]types.Field, *vector.Batch) {
	fields := []types.Field{{Name: "s", Type: types.Text.Type()}}
	b := vector.NewBatch(types.Of(fields))
	b.Len = rows
	b.Columns[0].Fill(types.TextValue(text), rows)
	return fields, b
}

func TestEveryCutIsAnErrorThatNamesTheFile(t *testing.T) {
	folder := formattest.NewFolder(t)
	fields, b := textTable("abc", 3)
	for _, f := range forms {
		content := f.write(t, fields, b, b)
		for size := range content {
			_, err := scanned(t, folder, content[:size], 0)
			if fault.KindOf(err) != fault.Data || !strings.Contains(err.Error(), "t.arrow") {
				t.Fatalf("%+v, %d of %d bytes: got %v", f, size, len(content), err)
			}
		}
	}
}

func TestOnlyOneRecordBatchMustFit(t *testing.T) {
	folder := formattest.NewFolder(t)
	const rows = 64
	length := int(folder.Memory.Limit()) / rows

	fields, small := textTable(strings.Repeat("x", length/4), rows)
	got, err := scanned(t, folder, form{true, "zstd"}.write(t, fields, small, small, small, small, small), 0)
	if err != nil || len(got) != 5*rows {
		t.Errorf("got %d rows, %v", len(got), err)
	}

	_, large := textTable(strings.Repeat("x", length+1), rows)
	_, err = scanned(t, folder, form{true, "zstd"}.write(t, fields, large), 0)
	if !errors.Is(err, memory.ErrOverBudget) || folder.Memory.Used() != 0 {
		t.Errorf("got %v, with %d bytes reserved", err, folder.Memory.Used())
	}
}

func FuzzScan(f *testing.F) {
	tables := rapid.Custom(func(t *rapid.T) []byte {
		fields, b := formattest.NestedTable(t)
		return rapid.SampledFrom(forms).Draw(t, "form").write(t, fields, b)
	})
	for seed := range 20 {
		f.Add(tables.Example(seed))
	}
	folder := formattest.NewFolder(f)
	f.Fuzz(func(t *testing.T, content []byte) {
		_, err := scanned(t, folder, content, 0)
		if err != nil && !strings.Contains(err.Error(), "t.arrow") || folder.Memory.Used() != 0 {
			t.Fatalf("got %v, with %d bytes reserved", err, folder.Memory.Used())
		}
	})
}
