package parquet_test

import (
	"bytes"
	"context"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"pgregory.net/rapid"

	"mrsql/internal/fault"
	"mrsql/internal/format/formattest"
	"mrsql/internal/format/parquet"
	"mrsql/internal/seeded"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// request returns one for all the columns of a file.
func request(folder *formattest.Folder, content []byte) (fields []types.Field, r parquet.Request, err error) {
	var file parquet.File
	file.Info, err = folder.Put("t.parquet", content)
	if err != nil {
		return nil, r, err
	}
	found, footer, err := parquet.Inspect(context.Background(), folder.FS, file.Info)
	if err != nil {
		return nil, r, err
	}
	file.Rows, file.Footer = footer.Rows(), footer
	for i, field := range found {
		fields = append(fields, field.Field)
		file.Columns = append(file.Columns, parquet.Column{Field: i})
	}
	return fields, parquet.Request{Files: []parquet.File{file}, Types: types.Of(fields)}, err
}

func read(folder *formattest.Folder, content []byte, ranges ...parquet.Range) ([]types.Field, [][]types.Value, error) {
	fields, r, err := request(folder, content)
	if err != nil {
		return nil, nil, err
	}
	r.Files[0].Ranges = ranges
	rows, err := formattest.Drain(parquet.NewScan(folder.Env, r), 2)
	return fields, rows, err
}

func fixture(t testing.TB, name string) []byte {
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// byLibrary returns the file that parquet-go makes of Go values.
func byLibrary[T any](t *testing.T, rows []T, options ...pq.WriterOption) []byte {
	var file bytes.Buffer
	if err := pq.Write(&file, rows, options...); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func spell(row []types.Value) string {
	cells := make([]string, len(row))
	for i, value := range row {
		cells[i] = value.String()
	}
	return strings.Join(cells, " ")
}

func TestFilesOfDuckDBReadAsItReadsThem(t *testing.T) {
	for _, name := range []string{"version1.parquet", "version2.parquet"} {
		fields, rows, err := read(formattest.NewFolder(t), fixture(t, name))
		if err != nil {
			t.Fatal(err)
		}
		if got := spelledAs(t, "csv", fields, rows); !bytes.Equal(got, fixture(t, "types.csv")) {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestWrittenTablesReadBack(t *testing.T) {
	folder := formattest.NewFolder(t)
	seeded.Check(t, func(t *rapid.T) {
		fields, b := formattest.Table(t)
		var file bytes.Buffer
		w, err := parquet.NewWriter(&file, fields, nil, rapid.SampledFrom([]string{"", "none", "gzip", "zstd", "lz4"}).Draw(t, "codec"))
		if err != nil {
			t.Fatal(err)
		}
		if err := formattest.Write(w, b, b); err != nil {
			t.Fatal(err)
		}
		gotFields, rows, err := read(folder, file.Bytes())
		want := slices.Repeat(formattest.Rows(b), 2)
		if err != nil || !slices.Equal(gotFields, fields) || !slices.EqualFunc(rows, want, slices.Equal) {
			t.Fatalf("got %v %v, %v; want %v %v", gotFields, rows, err, fields, want)
		}
		if used := folder.Memory.Used(); used != 0 {
			t.Fatalf("%d bytes are still reserved", used)
		}
	})
}

func TestRowGroupsAreBounded(t *testing.T) {
	fields := []types.Field{{Name: "s", Type: types.Text.Type()}}
	var batches []*vector.Batch
	for i := range 20 {
		batches = append(batches, vector.NewBatch(types.Of(fields)))
		batches[i].Len = 1
		batches[i].Columns[0].AppendValue(types.TextValue(strings.Repeat(string(rune('a'+i)), 1<<20)))
	}
	var file bytes.Buffer
	w, err := parquet.NewWriter(&file, fields, nil, "none")
	if err != nil || formattest.Write(w, batches...) != nil {
		t.Fatal("cannot write: ", err)
	}
	opened, err := pq.OpenFile(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil || len(opened.RowGroups()) < 3 || file.Len() > 21<<20 {
		t.Fatalf("20 MB are %d bytes in %d row groups, %v", file.Len(), len(opened.RowGroups()), err)
	}
}

func TestColumnsStayAlignedAcrossPagesAndEncodings(t *testing.T) {
	type row struct {
		Delta  int64   `parquet:"a,delta"`
		Prefix string  `parquet:"b,delta"`
		Dict   *string `parquet:"c,dict,optional"`
		Split  float64 `parquet:"d,split"`
		Flag   bool    `parquet:"e"`
		List   []int32 `parquet:"f,list"`
		Old    []int32 `parquet:"g"`
	}
	rows, want := make([]row, 7000), make([]string, 7000)
	for i := range rows {
		n, dict, list := strconv.Itoa(i), "NULL", "[]"
		rows[i] = row{Delta: int64(i), Prefix: "p" + n, Split: float64(i) + 0.5, Flag: i%3 == 0}
		if i%700 > 100 {
			dict, list = n[:1], "["+n+",1]"
			rows[i].Dict, rows[i].List, rows[i].Old = &dict, []int32{int32(i), 1}, []int32{int32(i), 1}
		}
		want[i] = strings.Join([]string{n, "p" + n, dict, n + ".5", strconv.FormatBool(i%3 == 0), list, list}, " ")
	}
	for _, version := range []int{1, 2} {
		for _, page := range []int{300, 1 << 20} {
			content := byLibrary(t, rows, pq.DataPageVersion(version), pq.PageBufferSize(page),
				pq.MaxRowsPerRowGroup(3000), pq.Compression(&pq.Snappy))
			_, got, err := read(formattest.NewFolder(t), content)
			if err != nil || !slices.EqualFunc(got, want, func(row []types.Value, want string) bool { return spell(row) == want }) {
				t.Errorf("version %d, pages of %d: %d rows, not all as written; %v", version, page, len(got), err)
			}
		}
	}
}

func TestValuesOfNoTypeOfOurs(t *testing.T) {
	type row struct {
		Spark  deprecated.Int96 `parquet:"a"`
		Nanos  int64            `parquet:"b,timestamp(nanosecond)"`
		Binary []byte           `parquet:"c"`
		Text   []byte           `parquet:"d"`
		Long   [19]byte         `parquet:"e,decimal(2:45)"`
	}
	folder := formattest.NewFolder(t)
	var notice string
	folder.Notify = func(n string) { notice = n }
	_, rows, err := read(folder, byLibrary(t, []row{{deprecated.Int96{1e9, 0, 2440589}, -1, []byte("a\xff"), []byte("é"), [19]byte{2: 1}}}))
	want := `1970-01-02 00:00:01 1969-12-31 23:59:59.999999 a\xFF é 3402823669209384634633746074317682114.56`
	if err != nil || spell(rows[0]) != want || !strings.Contains(notice, `"b" has times with nanoseconds`) {
		t.Errorf("got %v, %v, and the notice %q", rows, err, notice)
	}
}

func TestSinglesReadAsTheirShortestDecimals(t *testing.T) {
	type row struct{ F float32 }
	var rows []row
	for bits := uint32(1); bits < 0x7f800000; bits += 100003 {
		rows = append(rows, row{math.Float32frombits(bits)}, row{-float32(bits%99991) / 100})
	}
	_, got, err := read(formattest.NewFolder(t), byLibrary(t, rows))
	if err != nil {
		t.Fatal(err)
	}
	for i, r := range rows {
		// Two decimals of the same length may be equally near.
		f, shortest := got[i][0].Float(), strconv.FormatFloat(float64(r.F), 'e', -1, 32)
		if float32(f) != r.F || len(strconv.FormatFloat(f, 'e', -1, 64)) > len(shortest) {
			t.Fatalf("%s reads as %v", shortest, f)
		}
	}
}

func TestRangesLeaveOutRowGroups(t *testing.T) {
	type row struct {
		N int64
		S string
		F float64
	}
	var rows []row
	for i := range 100 {
		rows = append(rows, row{int64(i - 50), strconv.Itoa(100 + i), float64(i)})
	}
	content, open := byLibrary(t, rows, pq.MaxRowsPerRowGroup(10)), types.Value{Null: true}
	for _, c := range []struct {
		parquet.Range
		rows int
	}{
		{parquet.Range{Field: 0, Min: types.IntValue(-1), Max: types.IntValue(0)}, 20},
		{parquet.Range{Field: 0, Min: types.IntValue(50), Max: open}, 0},
		{parquet.Range{Field: 0, Min: types.DoubleValue(50), Max: open}, 100},
		{parquet.Range{Field: 1, Min: open, Max: types.TextValue("110")}, 20},
		{parquet.Range{Field: 2, Min: open, Max: types.DoubleValue(9)}, 10},
		{parquet.Range{Field: 2, Min: types.DoubleValue(1000), Max: open}, 100}, // any may hold a NaN
	} {
		if _, got, err := read(formattest.NewFolder(t), content, c.Range); err != nil || len(got) != c.rows {
			t.Errorf("%v: got %d rows, %v", c, len(got), err)
		}
	}
}

func TestSampleSpreadsOverRowGroups(t *testing.T) {
	type row struct{ N int64 }
	rows := make([]row, 40000)
	for i := range rows {
		rows[i].N = int64(i)
	}
	folder := formattest.NewFolder(t)
	_, r, err := request(folder, byLibrary(t, rows, pq.MaxRowsPerRowGroup(5000)))
	if err != nil {
		t.Fatal(err)
	}
	b, err := parquet.Sample(context.Background(), folder.Env, r, vector.BatchRows)
	if err != nil || b.Len < 1500 || b.Len > vector.BatchRows || b.Columns[0].Words[0] > 10000 || b.Columns[0].Words[b.Len-1] < 30000 {
		t.Errorf("got %v, %v", b, err)
	}
}

// checkWholeOrRefused fails unless a file gives as many rows as it says, or an error that names it.
func checkWholeOrRefused(t testing.TB, folder *formattest.Folder, content []byte) {
	_, r, err := request(folder, content)
	if err == nil && r.Files[0].Rows < 1e5 {
		var rows [][]types.Value
		rows, err = formattest.Drain(parquet.NewScan(folder.Env, r), 1)
		if err == nil && int64(len(rows)) != r.Files[0].Rows {
			t.Fatalf("got %d rows of %d", len(rows), r.Files[0].Rows)
		}
	}
	kind := fault.KindOf(err)
	if err != nil && (kind != fault.Data && kind != fault.Resource || !strings.Contains(err.Error(), "t.parquet")) {
		t.Fatalf("got %v", err)
	}
}

func TestDamagedFilesAreWholeOrRefused(t *testing.T) {
	folder := formattest.NewFolder(t)
	for _, name := range []string{"version1.parquet", "version2.parquet"} {
		content := fixture(t, name)
		for at := 0; at < len(content); at += 23 {
			damaged := slices.Clone(content)
			damaged[at] ^= 1 << (at % 8)
			checkWholeOrRefused(t, folder, damaged)
			if _, _, err := read(folder, content[:at]); fault.KindOf(err) != fault.Data {
				t.Fatalf("%s cut at %d: got %v", name, at, err)
			}
		}
	}
}

func TestChecksumsAreChecked(t *testing.T) {
	type row struct{ S string }
	content := byLibrary(t, []row{{"first"}, {"middle"}, {"the last"}})
	_, _, err := read(formattest.NewFolder(t), bytes.Replace(content, []byte("middle"), []byte("muddle"), 1))
	if err == nil || !strings.Contains(err.Error(), `column "S" in row group 1`) || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("got %v", err)
	}
}

func TestPagePastTheBudgetIsRefused(t *testing.T) {
	type row struct {
		S string `parquet:"s,zstd"`
	}
	content := byLibrary(t, slices.Repeat([]row{{strings.Repeat("x", 30<<10)}}, 1024), pq.PageBufferSize(64<<20))
	_, _, err := read(formattest.NewFolder(t), content)
	if fault.KindOf(err) != fault.Resource || !strings.Contains(err.Error(), "--memory") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(fixture(f, "version1.parquet"))
	f.Add(fixture(f, "version2.parquet"))
	folder := formattest.NewFolder(f)
	f.Fuzz(func(t *testing.T, content []byte) { checkWholeOrRefused(t, folder, content) })
}

func TestKnownFooterServesOnlyForTheSameBytes(t *testing.T) {
	type row struct{ N int64 }
	folder := formattest.NewFolder(t)
	_, old, err := request(folder, byLibrary(t, []row{{1}}))
	if err != nil {
		t.Fatal(err)
	}
	_, r, err := request(folder, byLibrary(t, []row{{2}, {3}}))
	if err != nil {
		t.Fatal(err)
	}

	r.Files[0].Footer = old.Files[0].Footer
	rows, err := formattest.Drain(parquet.NewScan(folder.Env, r), 1)
	if err != nil || len(rows) != 2 || spell(rows[1]) != "3" {
		t.Errorf("got %v, %v", rows, err)
	}
}
