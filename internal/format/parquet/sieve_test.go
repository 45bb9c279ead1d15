package parquet_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"

	"mrsql/internal/format"
	"mrsql/internal/format/formattest"
	"mrsql/internal/format/parquet"
	"mrsql/internal/format/sieve"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// siftedScan gives each reader a sieve of the same tests, and checks the codes of what passes.
type siftedScan struct {
	format.Scan
	t     *testing.T
	types []types.Type
	tests []sieve.Test
}

func (s siftedScan) NewReader() format.Reader {
	reader := s.Scan.NewReader().(sieve.Reader)
	reader.Sift(sieve.New(s.types, s.tests, sieve.Open(s.types).Output()))
	return codeChecker{reader, s.t}
}

type codeChecker struct {
	format.Reader
	t *testing.T
}

func (c codeChecker) Next() (*vector.Batch, error) {
	b, err := c.Reader.Next()
	if b == nil || b.Len == 0 {
		return b, err
	}
	for _, v := range b.Columns {
		for i := 0; v.Dictionary != nil && i < b.Len; i++ {
			if v.IsNull(i) && v.Codes[i] != 0 || !v.IsNull(i) && v.Dictionary.Values.Value(int(v.Codes[i])) != v.Value(i) {
				c.t.Errorf("%v has the code %d", v.Value(i), v.Codes[i])
			}
		}
	}
	return b, err
}

func readSifted(t *testing.T, content []byte, tests ...sieve.Test) ([][]types.Value, error) {
	folder := formattest.NewFolder(t)
	_, r, err := request(folder, content)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := formattest.Drain(siftedScan{parquet.NewScan(folder.Env, r), t, r.Types, tests}, 1)
	if account := folder.Memory; account.Peak() > account.Limit() || account.Used() != 0 {
		t.Errorf("%d bytes of %d were reserved, and %d still are", account.Peak(), account.Limit(), account.Used())
	}
	return rows, err
}

// where returns the test of one column.
func where(column int, passes func(types.Value) bool) sieve.Test {
	return sieve.Test{Columns: []int{column}, Select: func(b *vector.Batch) (rows []int32, _ error) {
		for i := range b.Len {
			if passes(b.Columns[0].Value(i)) {
				rows = append(rows, int32(i))
			}
		}
		return rows, nil
	}}
}

type mixedRow struct {
	ID      int64    `parquet:"id,plain"`
	Dict    *string  `parquet:"dict,dict,optional"`
	Small   int32    `parquet:"small,dict"`
	Narrow  *int32   `parquet:"narrow,plain,optional"`
	Text    *string  `parquet:"text,plain,optional"`
	Prefix  string   `parquet:"prefix,delta"`
	Delta   int64    `parquet:"delta,delta"`
	Flag    *bool    `parquet:"flag,optional"`
	Fixed   [16]byte `parquet:"fixed,uuid"`
	Decimal int64    `parquet:"decimal,decimal(2:12)"`
	List    []int32  `parquet:"list,list"`
}

func mixedRows(r *rand.Rand, n int) []mixedRow {
	rows := make([]mixedRow, n)
	for i := range rows {
		number, text, flag := r.Int32N(1000)-500, "é"+strconv.Itoa(r.IntN(30)), r.IntN(2) == 0
		rows[i] = mixedRow{
			ID: int64(i), Small: int32(i / 40 % 9), Prefix: text, Delta: r.Int64(), Fixed: [16]byte{byte(i)}, Decimal: int64(number),
		}
		if mostlyNull := i/2500%3 == 1; !mostlyNull || r.IntN(3) == 0 {
			rows[i].Dict, rows[i].Narrow, rows[i].Text, rows[i].Flag, rows[i].List = &text, &number, &text, &flag, []int32{number}
		}
	}
	return rows
}

func TestSieveKeepsWhatFilteringAllRowsKeeps(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	written := mixedRows(r, 12000)
	for trial := range 12 {
		content := byLibrary(t, written, pq.DataPageVersion(1+trial%2), pq.PageBufferSize([]int{400, 9000, 1 << 20}[trial%3]),
			pq.MaxRowsPerRowGroup(9000), pq.Compression(&pq.Snappy))
		_, all, err := read(formattest.NewFolder(t), content)
		if err != nil {
			t.Fatal(err)
		}

		// Long stretches pass nothing, so that batches and pages are skipped.
		stretch, every := 1+r.Int64N(4500), []int64{1, 2, 50, 1500}[trial%4]
		byID := func(id types.Value) bool { return id.Word/stretch%2 == 1 && id.Word%every == 0 }
		byText := func(text types.Value) bool { return !strings.HasSuffix(text.String(), "7") }
		want := slices.DeleteFunc(all, func(row []types.Value) bool { return !byID(row[0]) || !byText(row[1]) })

		got, err := readSifted(t, content, where(0, byID), where(1, byText))
		if err != nil || len(want) == 0 || !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("trial %d: got %d rows, and want %d; %v", trial, len(got), len(want), err)
		}
	}
}

func TestPagesWithoutSurvivorsAreNotRead(t *testing.T) {
	type row struct {
		ID   int64  `parquet:"id"`
		Text string `parquet:"text,plain"`
	}
	rows := make([]row, 5000)
	for i := range rows {
		rows[i] = row{int64(i), "text " + strconv.Itoa(i)}
	}
	content := bytes.ReplaceAll(byLibrary(t, rows, pq.PageBufferSize(1000)), []byte("text 2500"), []byte("spoilt!!!"))

	got, err := readSifted(t, content, where(0, func(id types.Value) bool { return id.Word%4000 == 0 }))
	if err != nil || len(got) != 2 || spell(got[1]) != "4000 text 4000" {
		t.Errorf("got %v, %v", got, err)
	}
	_, err = readSifted(t, content, where(0, func(id types.Value) bool { return id.Word == 2500 }))
	if err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("the damaged page gave %v", err)
	}
}

func TestSieveLeavesOutRowGroups(t *testing.T) {
	content := byLibrary(t, mixedRows(rand.New(rand.NewPCG(7, 8)), 1000), pq.MaxRowsPerRowGroup(100))
	test := where(0, func(types.Value) bool { return true })
	test.Admits = func(least, greatest int64) bool { return least <= 450 && 450 <= greatest }

	got, err := readSifted(t, content, test)
	if err != nil || len(got) != 100 || got[0][0].Word != 400 {
		t.Errorf("got %d rows, %v", len(got), err)
	}
}

func TestDictionaryWithoutAMatchLeavesOutItsRows(t *testing.T) {
	type row struct {
		Name *string `parquet:"name,dict,optional"`
	}
	rows := make([]row, 3000)
	for i := range 2999 {
		rows[i].Name = new(strconv.Itoa(i / 10))
	}
	content := byLibrary(t, rows, pq.MaxRowsPerRowGroup(1000))

	for wanted, count := range map[string]int{"199": 10, "NULL": 1, "absent": 0} {
		asked := 0
		test := where(0, func(name types.Value) bool {
			asked++
			return name.String() == wanted
		})
		test.Pure = true
		got, err := readSifted(t, content, test)
		if err != nil || len(got) != count || wanted != "NULL" && asked > 1500 {
			t.Errorf("%s: got %d rows after asking about %d, %v", wanted, len(got), asked, err)
		}
	}
}
