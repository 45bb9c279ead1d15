package catalog

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mrsql/catalog/source"
	"mrsql/catalog/temporary"
	"mrsql/internal/fault"
	"mrsql/internal/format/formattest"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func TestNamesAndPaths(t *testing.T) {
	const one = "n\n1\n"
	runCases(t, []readCase{
		{name: "any letter case", files: files{"T.TSV": one}, rows: "1"},
		{name: "compressed", files: files{"t.csv.gz": gzipped(one)}, rows: "1"},
		{name: "two candidates", files: files{"t.csv": one, "t/a.csv": one}, err: "'t' + 't.csv'"},
		{name: "the nearest name", files: files{"tt.csv": one}, err: `unknown table + "tt"`},
		{name: "the nearest path", files: files{"d/sales.csv": one}, path: "d/sale.csv", err: `d/sale.csv + "sales.csv"`},
		{name: "a path that exists is no glob", files: files{"a[1].csv": one, "a1.csv": "n\n2\n"}, path: "a[1].csv", rows: "1"},
		{name: "a glob", files: files{"l/a.csv": one, "l/x/b.csv": "n\n2\n", "l/c.txt": one}, path: "l/**/*.csv", rows: "1 / 2"},
		{name: "a glob of folders", files: files{"l/x/a": one, "l/y/b": "n\n2\n"}, path: "l/*", rows: "1 / 2"},
		{name: "a glob without a match", files: files{}, path: "*.csv", err: "*.csv"},
		{name: "another kind of URL", files: files{}, path: "ftp://cluster/t", err: "ftp"},
		{name: "a folder without files", files: files{"t/_SUCCESS": ""}, err: "no files"},
		{name: "a folder of empty files", files: files{"t/a.csv": ""}, err: "empty"},
	})
}

func TestManyFiles(t *testing.T) {
	runCases(t, []readCase{
		{
			name: "by name", files: files{"t/a.csv": "x,y\n1,2\n", "t/b.csv": "Y;X\n3;4,5\n"},
			columns: "x DECIMAL(18,1), y BIGINT", rows: "1.0~2 / 4.5~3",
		},
		{name: "a missing column", files: files{"t/a.csv": "x\n1\n", "t/b.csv": "x,y\n2,3\n"}, rows: "1~∅ / 2~3", notice: `"y" + t/a.csv`},
		{
			name:  "each its own order of dates",
			files: files{"t/a": "d\n13/1/2024\n2/1/2024\n", "t/b": "d\n1/13/2024\n2/1/2024\n"},
			rows:  "2024-01-13 / 2024-01-02 / 2024-01-13 / 2024-02-01",
		},
		{
			name: "one file's order is not another's", files: files{"t/a": "d\n13/1/2024\n", "t/b": "d\n2/1/2024\n"},
			columns: "d TEXT", notice: "t/b + dateformat",
		},
		{name: "a marker is text if another file says so", files: files{"t/a": "c\nNA\n", "t/b": "c\nDE\n"}, rows: "NA / DE"},
		{name: "a word in one file", files: files{"t/a": "n\n1\n2\n", "t/b": "n\nsoon\n"}, columns: "n TEXT", notice: "soon + t/b"},
		{
			name: "the output of a Hadoop job", columns: "c1 TEXT, c2 BIGINT", rows: "ant~3 / bee~4", notice: "no header",
			files: files{
				"t/part-r-00000": "ant\t3\n",
				"t/part-r-00001": "",
				"t/part-r-00002": "bee\t4\n",
				"t/_SUCCESS":     "",
				"t/.part.crc":    "\xff",
				"t/_logs/x":      "y",
			},
		},
		{
			name: "words among files without headers", files: files{"t/a": "ant,3\n", "t/b": "bee,many\n"},
			rows: "ant~3 / bee~many", notice: "no header",
		},
		{
			name: "a header in the first file alone", files: files{"t/a": "x,y\n1,2\n", "t/b": "3,4\n"},
			columns: "x BIGINT, y BIGINT", rows: "1~2 / 3~4", notice: "t/b + position",
		},
		{
			name: "a last column that one file leaves empty", files: files{"t/a": "1,2,\n", "t/b": "3,4,5\n"},
			rows: "1~2~∅ / 3~4~5", notice: "no header",
		},
		{
			name: "several formats", columns: "n DECIMAL(18,1), s TEXT", rows: "1.0~a / 3.0~c / 2.5~b",
			files: files{"t/a.csv": "n,s\n1,a\n", "t/b.jsonl": `{"s": "b", "n": 2.5}`, "t/c.tsv": "n\ts\n3\tc\n"},
		},
		{name: "unequal widths", files: files{"t/a": "1,2\n", "t/b": "3,4,5\n"}, err: "t/a + t/b + equally wide"},
		{
			name: "column=value folders", columns: "n BIGINT, day DATE, k TEXT", rows: "1~2024-01-31~a/b / 2~∅~007",
			files: files{"t/day=2024-01-31/k=a%2Fb/p.csv": "n\n1\n", "t/day=__HIVE_DEFAULT_PARTITION__/k=007/p.csv": "n\n2\n"},
		},
		{name: "a folder of NA", files: files{"t/land=NA/p.csv": "n\n1\n"}, rows: "1~NA"},
		{name: "the file's own column wins", files: files{"t/n=9/p.csv": "n\n1\n"}, rows: "1"},
		{
			name: "a file outside the folders", files: files{"t/k=1/p.csv": "n\n1\n", "t/p.csv": "n\n2\n"},
			rows: "1~1 / 2~∅", notice: `"k" + t/p.csv`,
		},
	})
}

func TestFolderNamesReadBack(t *testing.T) {
	for _, value := range []string{"../up", "a=b", "50%", "%41", "c:\\", "line\nbreak", "", "ü", nullFolder} {
		folder := FolderName("_k/", types.TextValue(value))
		t.Run(folder, readCase{files: files{"t/" + folder + "/p.csv": "n\n1\n"}, columns: "n BIGINT, _k/ TEXT", rows: "1~" + value}.run)
	}
}

func TestThousandsOfFiles(t *testing.T) {
	const count = 2500
	content := files{}
	for i := range count {
		content[fmt.Sprintf("t/k=%d/%04d.csv", i%5, i)] = fmt.Sprintf("n,s\n%d,x\n", i)
	}
	f := newFixture(t, content)
	c := New(f.env, f.scope)
	table := f.table(c, Ref{Name: "t"})
	var kept []int
	for i, b := range table.PerFile([]int{2}) {
		for row, k := range b.Columns[0].Words {
			if k == 3 {
				kept = append(kept, i*vector.BatchRows+row)
			}
		}
	}
	table = table.Keep(kept)
	rows, err := f.scan(c, table, []int{0, 3, 4})
	must(t, err)
	if len(rows) != count/5 || table.Rows != count/5 || show(rows[:1]) != "3~t/k=3/0003.csv~4" {
		t.Errorf("%d rows, estimated as %v, from %s", len(rows), table.Rows, show(rows[:1]))
	}
	sample := formattest.Rows(c.Sample(table, []int{2}))
	if slices.ContainsFunc(sample, func(row []types.Value) bool { return row[0].Word != 3 }) {
		t.Errorf("the sample has rows of other files: %s", show(sample))
	}
}

func TestHiddenColumnsGiveWay(t *testing.T) {
	f := newFixture(t, files{"t.csv": "filename,file_offset\na,1\n"})
	c := New(f.env, f.scope)
	table := f.table(c, Ref{Name: "t"})
	rows, err := f.scan(c, table, []int{0, 1, 2, table.OffsetPosition()})
	must(t, err)
	if got := show(rows); got != "a~1~t.csv~21" || table.Columns[2].Name != "filename_1" {
		t.Errorf("read %s as %v", got, table.Columns)
	}
}

func TestTableIsPlainData(t *testing.T) {
	f := newFixture(t, files{"t/k=1/a.csv": "d;n\n13.01.2024;1,5\n", "t/k=2/b.csv.gz": gzipped("n\n2\n")})
	var wire bytes.Buffer
	must(t, gob.NewEncoder(&wire).Encode(f.table(New(f.env, f.scope), Ref{Name: "t"})))
	var table Table
	must(t, gob.NewDecoder(&wire).Decode(&table))
	rows, err := f.scan(New(f.env, Scope{}), &table, visible(&table))
	must(t, err)
	if got, want := show(rows), "2024-01-13~1.5~1 / ∅~2.0~2"; got != want {
		t.Errorf("read %s, want %s", got, want)
	}
}

func TestSampleIsSpread(t *testing.T) {
	var text strings.Builder
	text.WriteString("n;half\n")
	for i := range 100_000 {
		fmt.Fprintf(&text, "%d;%d,5\n", i, i)
	}
	f := newFixture(t, files{"t.csv": text.String()})
	c := New(f.env, f.scope)
	rows := formattest.Rows(c.Sample(f.table(c, Ref{Name: "t"}), []int{1, 0}))
	if last := rows[len(rows)-1]; len(rows) > vector.BatchRows || last[1].Word < 90_000 || last[0].String() != last[1].String()+".5" {
		t.Errorf("%d rows, the last %v", len(rows), last)
	}
}

func TestNames(t *testing.T) {
	f := newFixture(t, files{"b.csv": "", "A.tsv.gz": "", "c/x": "", "_d.csv": "", "notes.md": "", "mrsql.sql": ""})
	f.scope.Declarations = []Declaration{{Name: "B"}, {Name: "e"}}
	names, err := New(f.env, f.scope).Names(t.Context())
	if want := []string{"A", "B", "c", "e"}; err != nil || !slices.Equal(names, want) {
		t.Errorf("Names gives %q, %v; want %q", names, err, want)
	}
}

func TestDescribe(t *testing.T) {
	f := newFixture(t, files{
		"o'k.csv": "Pay\nday;pay;when\n13.01.2024;1,5;1.2.2024\n", "t/a": "n\tm\n1\t2\n", "t/b": "n,m\n1,2\n", "tabs.txt": "1\tx\n",
	})
	for name, want := range map[string]string{
		"o'k": `read_csv('o''k.csv', delim = ';', quote = '"', skip = 1, header = true, ` +
			`decimal_separator = ',', dateformat = '%d.%m.%Y', types = {'day': 'DATE', 'pay': 'DECIMAL(18,1)'})`,
		"t":    `read_csv('t', header = true, types = {'n': 'BIGINT', 'm': 'BIGINT'})`,
		"tabs": `read_csv('tabs.txt', delim = '\t', header = false, types = {'c1': 'BIGINT', 'c2': 'TEXT'})`,
	} {
		if got := f.table(New(f.env, f.scope), Ref{Name: name}).Describe(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestRejects(t *testing.T) {
	f := newFixture(t, files{"t.csv": "a,b\n1,2\nx,y,z\n3,4\n"})
	into := func(name string) Ref {
		return Ref{Paths: []string{"t.csv"}, Reader: "read_csv", Options: options("rejects", name)}
	}
	for range 2 {
		got, err := f.read(into("bad.csv"))
		must(t, err)
		kept, err := os.ReadFile(filepath.Join(f.dir, "bad.csv"))
		must(t, err)
		text := string(kept)
		hasRow := strings.HasPrefix(text, "file,line,reason,text\nt.csv,3,") && strings.HasSuffix(text, ",\"x,y,z\"\n")
		if show(got.rows) != "1~2 / 3~4" || !hasRow {
			t.Errorf("read %s and kept %q", show(got.rows), text)
		}
	}
	_, err := f.read(into("t.csv"))
	wantWords(t, "error", fmt.Sprint(err), "t.csv exists")
	f.scope.Writable = false
	if _, err := f.read(into("bad.csv")); fault.KindOf(err) != fault.Denied {
		t.Errorf("got %v where nothing may be written", err)
	}
}

func TestTemporary(t *testing.T) {
	f := newFixture(t, files{"t.csv": "hidden\n"})
	fields := []types.Field{{Name: "n", Type: bigint}, {Name: "s", Type: varchar}}
	table, err := temporary.Create("T", fields, f.env.FS)
	must(t, err)
	defer table.Discard()
	const batches = 40
	b := vector.NewBatch(types.Of(fields))
	for i := range batches {
		b.Len = vector.BatchRows
		b.Columns[0].Fill(types.IntValue(int64(i)), b.Len)
		b.Columns[1].Fill(types.TextValue(fmt.Sprint("row ", i)), b.Len)
		chunk, err := table.Encode(nil, b)
		must(t, err)
		must(t, table.Write(chunk))
	}
	must(t, table.Close())
	f.scope.Temporary = []source.Table{table.Table()}
	got, err := f.read(Ref{Name: "t"})
	must(t, err)
	if n := len(got.rows); n != batches*vector.BatchRows || got.table.Rows != float64(n) || show(got.rows[n-1:]) != "39~row 39" {
		t.Errorf("read %d rows, the last %s", n, show(got.rows[n-1:]))
	}
}

func BenchmarkTable(b *testing.B) {
	const header, row = "id,name,job,boss,hired,pay,bonus,dept\n", "7369,Ida Lund,clerk,7902,1980-12-17,800.50,,20\n"
	for _, rows := range []int{14, 500_000} {
		f := newFixture(b, files{"t.csv": header + strings.Repeat(row, rows)})
		b.Run(fmt.Sprint("sample/", rows), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				f.table(New(f.env, f.scope), Ref{Name: "t"})
			}
		})
		b.Run(fmt.Sprint("widen/", rows), func(b *testing.B) {
			b.SetBytes(int64(rows * len(row)))
			for b.Loop() {
				c := New(f.env, f.scope)
				_, err := c.Widen(b.Context(), f.table(c, Ref{Name: "t"}).ID)
				must(b, err)
			}
		})
	}
}
