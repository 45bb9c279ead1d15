package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"mrsql/catalog/pipe"
	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/internal/types"
)

// lateRow is a row of a long file that no sample sees.
const lateRow = 20_000

// long returns a file that is larger than a sample, in which row lateRow is late and the others usual.
func long(header, usual, late string) string {
	return header + strings.Repeat(usual+"\n", lateRow-1) + late + "\n" + strings.Repeat(usual+"\n", 2*lateRow)
}

func TestLateRows(t *testing.T) {
	const commas, semicolons = "id,x\n", "id;x\n"
	runCases(t, []readCase{
		{name: "none", text: long(commas, "10,1.25", "11,123456789.5"), columns: "id BIGINT, x DECIMAL(18,2)"},
		{
			name: "two columns, one restart", text: long(commas, "10,1000", "1.5,2.75"),
			columns: "id DECIMAL(18,1), x DECIMAL(18,2)", restarts: 1,
		},
		{name: "a word", text: long(commas, "10,1000", "11,soon"), columns: "id BIGINT, x TEXT", restarts: 1, notice: "soon + line 20001"},
		{name: "a code", text: long(commas, "10,1000", "11,007"), columns: "id BIGINT, x TEXT", restarts: 1, notice: "007"},
		{name: "a marker", text: long(commas, "10,1000", "11,NA"), columns: "id BIGINT, x BIGINT"},
		{name: "a quote", text: long(commas, "10,abcd", "11,\"a,\nb\""), columns: "id BIGINT, x TEXT"},
		{name: "a first value", text: long(commas, "100000,", "11,2024-01-31"), columns: "id BIGINT, x DATE", restarts: 1},
		{name: "a number among empty strings", text: long(commas, `1000,""`, "11,5"), columns: "id BIGINT, x BIGINT", restarts: 1},
		{name: "a time", text: long(commas, "1,2024-01-31", "1,2024-01-31 08:00"), columns: "id BIGINT, x TIMESTAMP", restarts: 1},
		{name: "an offset", text: long(commas, "1,2024-01-31 08:00", "1,2024-01-31 08:00Z"), restarts: 1, notice: "offset"},
		{name: "the order of dates", text: long(commas, "1,01/02/2024", "1,01/13/2024"), lastRows: "1~2024-01-02", restarts: 1},
		{name: "no order of dates", text: long(commas, "1,01/02/2024", "1,03/04/2024"), lastRows: "1~01/02/2024", notice: "dateformat"},
		{name: "a decimal comma", text: long(semicolons, "10;1000", "1;2,5"), lastRows: "10~1000.0", restarts: 1},
		{name: "a mark that is settled", text: long(semicolons, "1;1,200", "1;2,5"), lastRows: "1~1.200", restarts: 1},
		{
			name: "a mark in doubt", text: long(semicolons, "10;1000", "1;1.200"), columns: "id BIGINT, x TEXT",
			restarts: 1, notice: "thousands",
		},
		{
			name: "a value after the trailing separator", text: long("", "10,100,", "1,2,3"),
			columns: "c1 BIGINT, c2 BIGINT, c3 BIGINT", restarts: 1, notice: "header",
		},
		{name: "a ragged row", text: long(commas, "10,1000", "1,2,3"), err: "t.csv + line 20001"},
		{name: "compressed", files: files{"t.csv.gz": gzipped(long(commas, "10,1000", "1,2.5"))}, lastRows: "10~1000.0", restarts: 1},
		{
			name:    "in one file of several",
			files:   files{"t/a": "x,id\n7,8\n", "t/b": long(commas, "10,1000", "1,2.5")},
			columns: "x DECIMAL(18,1), id BIGINT", restarts: 1,
		},
		{
			name: "the order of declared dates", text: long("", "1,01/02/2024", "1,13/01/2024"), lastRows: "1~2024-02-01", restarts: 1,
			declare: []types.Field{{Name: "id", Type: bigint}, {Name: "x", Type: dateType}},
		},
	})
}

func TestLinesInsideQuotesAreNotSampled(t *testing.T) {
	text := "id,n,note\n" + strings.Repeat("1,2,\"a\n"+strings.Repeat("0.5,0.5,looks like a row\n", 400)+"\"\n", 100)
	readCase{text: text, columns: "id BIGINT, n BIGINT, note TEXT"}.run(t)
}

func TestSpreadSampleSparesARestart(t *testing.T) {
	text := "id,x\n" + strings.Repeat("10,1000\n", lateRow) + strings.Repeat("10,1.25\n", lateRow)
	readCase{text: text, columns: "id BIGINT, x DECIMAL(18,2)"}.run(t)
}

func TestOnlySamplesAreGuesses(t *testing.T) {
	f := newFixture(t, files{"small.csv": "n,s\n1,a\n", "large.csv": long("n,s\n", "10,abcd", "1.5,a")})
	c := New(f.env, f.scope)
	guessed := func(name string) (names []string) {
		for _, column := range f.table(c, Ref{Name: name}).Columns {
			if column.Guessed {
				names = append(names, column.Name)
			}
		}
		return names
	}
	if small, large := guessed("small"), guessed("large"); small != nil || !slices.Equal(large, []string{"n"}) {
		t.Errorf("guessed are %q and %q, want none and n", small, large)
	}
	table := f.table(c, Ref{Name: "large"})
	if table.Rows < 2.9*lateRow || table.Rows > 3.1*lateRow {
		t.Errorf("estimated %v rows of %d", table.Rows, 3*lateRow)
	}
	must(t, c.Verify(t.Context(), table, []int{1}))
	if err := c.Verify(t.Context(), table, []int{0}); fault.KindOf(err) != fault.Disproved {
		t.Errorf("Verify gives %v, want a disproof", err)
	}
	for _, want := range []bool{true, false} {
		if changed, err := c.Widen(t.Context(), table.ID); changed != want || err != nil {
			t.Errorf("Widen gives %v, %v; want %v", changed, err, want)
		}
	}
}

func TestPipes(t *testing.T) {
	large := long("id,x\n", "10,1000", "1,2.5")
	for name, c := range map[string]struct {
		text, last string
		restarts   int
	}{
		"short":      {"id,x\n1,2\n", "1~2", 0},
		"long":       {large, "10~1000.0", 1},
		"compressed": {gzipped(large), "10~1000.0", 1},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, nil)
			f.scope.Stdin = pipe.New(pipe.StdinName, strings.NewReader(c.text))
			defer f.scope.Stdin.Close()
			// The second reading is that of a later statement.
			for _, ref := range []Ref{{Name: "STDIN"}, {Paths: []string{"-"}}} {
				got, err := f.read(ref)
				must(t, err)
				if rows := strings.Count(c.text, "\n") - 1; name != "compressed" && len(got.rows) != rows {
					t.Errorf("%d rows, want %d", len(got.rows), rows)
				}
				if last := show(got.rows[len(got.rows)-1:]); last != c.last || f.restarts != c.restarts {
					t.Errorf("the last row is %s after %d restarts, want %s after %d", last, f.restarts, c.last, c.restarts)
				}
			}
		})
	}
}

type noScratch struct{ storage.FS }

func (noScratch) Scratch() (storage.Scratch, error) { return nil, errors.New("no room") }

func TestPipeThatWasNotKept(t *testing.T) {
	f := newFixture(t, nil)
	f.scope.Stdin = pipe.New(pipe.StdinName, strings.NewReader(long("id,x\n", "10,1000", "1,2.5")))
	f.env.FS = noScratch{f.env.FS}
	_, err := f.read(Ref{Name: "stdin"})
	wantWords(t, "error", fmt.Sprint(err), "stdin + line 20001 + 2.5")
}
