package catalog

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"mrsql/internal/format/delimited"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

var seeds = flag.Int("seeds", 150, "how many random files to try")

// randomFile is a table, and a way to write it.
type randomFile struct {
	types []types.Type
	rows  [][]types.Value
	// cells holds the rows as they are written.
	cells [][]string
	// above is the mark, the titles and the header.
	above                                    string
	separator, lineEnd, dateLayout, nullWord string
	decimalComma, quoteAll, trailing, ended  bool
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func newRandomFile(r *rand.Rand) *randomFile {
	f := &randomFile{
		separator: pick(r, ",", ";", "\t", "|"), lineEnd: pick(r, "\n", "\r\n", "\r"), nullWord: pick(r, "", "", "NA", `\N`),
		dateLayout: pick(r, "2006-01-02", "02/01/2006", "01/02/2006", "02.01.2006", "02 Jan 2006"),
		quoteAll:   r.IntN(5) == 0, trailing: r.IntN(5) == 0, ended: r.IntN(4) > 0,
		// A first column that is never NULL keeps rows from being blank, and shows a header for one.
		types: []types.Type{bigint},
	}
	f.decimalComma = f.separator == ";" && r.IntN(2) == 0
	for range 1 + r.IntN(5) {
		f.types = append(f.types, pick(r, bigint, varchar, varchar, dateType, types.DecimalOf(18, 2), types.Bool.Type()))
	}
	for row := range pick(r, 2, 5, 40, 40, 40, 300, 300, 6000) {
		values, cells := make([]types.Value, len(f.types)), make([]string, len(f.types))
		for i, t := range f.types {
			values[i] = f.value(r, t, row == 0)
			if i > 0 && row > 0 && r.IntN(6) == 0 {
				values[i] = types.NullValue(t)
			}
			cells[i] = f.spell(values[i])
		}
		f.rows, f.cells = append(f.rows, values), append(f.cells, cells)
	}
	f.above = pick(r, "", "", "\ufeff")
	if r.IntN(4) > 0 {
		names := make([]string, len(f.types))
		for i := range names {
			names[i] = f.spell(types.TextValue(fmt.Sprint("name", i)))
		}
		f.above += pick(r, "", "", "sep="+f.separator+f.lineEnd, "Report"+f.lineEnd+f.lineEnd) + f.line(names) + f.lineEnd
	}
	return f
}

// value returns a random value. The first of a column settles how the rest are read.
func (f *randomFile) value(r *rand.Rand, t types.Type, first bool) types.Value {
	switch t.Kind {
	case types.Int:
		return types.IntValue(r.Int64N(2e12) - 1e12)
	case types.Decimal:
		return types.DecimalValue(t, types.Int128From(r.Int64N(2e9)-1e9))
	case types.Bool:
		return types.BoolValue(r.IntN(2) == 0)
	case types.Date:
		day := 1 + r.IntN(28)
		if first {
			day = 28
		}
		return types.Value{Type: t, Word: types.DaysFromCivil(1900+r.IntN(200), 1+r.IntN(12), day)}
	case types.Text:
	case types.Null, types.Double, types.Time, types.Timestamp, types.Interval, types.List,
		types.Struct, types.Map, types.JSON, types.Blob:
		panic("random files have no column of type " + t.String())
	}
	if !first && !f.quoteAll && r.IntN(8) == 0 {
		return types.TextValue(pick(r, "", "NA", "007"))
	}
	text := "w"
	for range r.IntN(5) {
		// A tab file refuses quotes around lines that look like rows, so its texts have no tabs.
		text += pick(r, "x", "é", " ", "1", ",", ";", "|", `"`, "\n", "\r\n", `\`, "'")
	}
	return types.TextValue(text)
}

func (f *randomFile) spell(x types.Value) string {
	text := x.String()
	switch kind := x.Type.Kind; {
	case x.Null && kind != types.Text && !f.quoteAll:
		return f.nullWord
	case x.Null && !f.quoteAll:
		return ""
	case x.Null:
		text = ""
	case kind == types.Date:
		text = time.Unix(x.Word*24*60*60, 0).UTC().Format(f.dateLayout)
	case kind == types.Decimal && f.decimalComma:
		text = strings.Replace(text, ".", ",", 1)
	}
	if f.quoteAll || text == "" || strings.ContainsAny(text, f.separator+"\"\r\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

func (f *randomFile) line(cells []string) string {
	if f.trailing {
		return strings.Join(cells, f.separator) + f.separator
	}
	return strings.Join(cells, f.separator)
}

func (f *randomFile) text() string {
	lines := make([]string, len(f.cells))
	for i, cells := range f.cells {
		lines[i] = f.line(cells)
	}
	if f.ended {
		lines = append(lines, "")
	}
	return f.above + strings.Join(lines, f.lineEnd)
}

// TestRandomDialects reads random tables back from random dialects, then updates some of their cells.
func TestRandomDialects(t *testing.T) {
	fixture := newFixture(t, nil)
	for seed := range uint64(*seeds) {
		r := rand.New(rand.NewPCG(seed, 0))
		file := newRandomFile(r)
		text := file.text()
		fixture.write("t.csv", text)
		fixture.env.SplitSize = pick[int64](r, 0, 61, 4096)
		got, err := fixture.read(Ref{Name: "t"})
		if err != nil || !slices.EqualFunc(got.rows, file.rows, slices.Equal) {
			t.Fatalf("seed %d: %v\nfile %.400q\n got %.400q\nwant %.400q", seed, err, text, show(got.rows), show(file.rows))
		}
		if updated, want := file.update(r, fixture, got.table), file.text(); updated != want {
			t.Fatalf("seed %d: UPDATE of\n%.400q gives\n%.400q, want\n%.400q", seed, text, updated, want)
		}
	}
}

// update sets one column in some rows, in f and in the file, and returns the file's new text.
func (f *randomFile) update(r *rand.Rand, fixture *fixture, table *Table) string {
	tb, c := fixture.tb, New(fixture.env, fixture.scope)
	offsets, err := fixture.scan(c, table, []int{table.OffsetPosition()})
	must(tb, err)
	var out bytes.Buffer
	column := r.IntN(len(f.types))
	w, err := c.NewRewriter(tb.Context(), table, []int{column}, f.types[column:][:1], []delimited.Change{{Assigned: []int{0}}}, &out)
	must(tb, err)
	for row, cells := range f.cells {
		value := f.value(r, f.types[column], true)
		// A cell that had quotes keeps them, so only those are set that would have them anyway.
		if quoted := strings.HasPrefix(cells[column], `"`); r.IntN(3) > 0 || quoted != strings.HasPrefix(f.spell(value), `"`) {
			continue
		}
		cells[column] = f.spell(value)
		b := vector.NewBatch([]types.Type{bigint, bigint, value.Type})
		b.Len = 1
		b.Columns[0].AppendValue(offsets[row][0])
		b.Columns[1].AppendValue(types.IntValue(0))
		b.Columns[2].AppendValue(value)
		chunk, err := w.Encode(nil, b)
		must(tb, err)
		must(tb, w.Write(chunk))
	}
	must(tb, w.Close())
	return out.String()
}
