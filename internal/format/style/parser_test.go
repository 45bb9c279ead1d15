package style

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"mrsql/internal/seeded"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func textVector(cells []string) *vector.Vector {
	v := vector.New(types.Text.Type())
	for _, cell := range cells {
		v.AppendValue(types.TextValue(cell))
	}
	v.Data = slices.Grow(v.Data, shapeBytes)
	return v
}

// readBack detects the style of cells, and converts them by its spelling.
func readBack(t *rapid.T, cells []string) *vector.Vector {
	f := detect(Options{}, cells)
	s, ok := FromString(f.Style.String())
	if f.Outcome != Fits || !ok || s != f.Style {
		t.Fatalf("%q: %+v", cells, f)
	}
	values := vector.New(f.Type)
	misfits := NewParser(s, f.Type).Convert(values, textVector(cells), nil)
	if len(misfits) > 0 {
		t.Fatalf("%q: rows %v do not fit %s", cells, misfits, s)
	}
	return values
}

func grouped(digits, mark string, laterSize int) string {
	for at := len(digits) - 3; at > 0; at -= laterSize {
		digits = digits[:at] + mark + digits[at:]
	}
	return digits
}

func TestNumbersReadBack(t *testing.T) {
	marks := [][2]string{{"", "."}, {",", "."}, {".", ","}, {"'", "."}, {"’", "."}, {" ", ","}, {"\u00a0", ","}, {"\u2009", "."}}
	units := []string{"#", "$#", "# €", "EUR #", "#USD", "R$\u00a0#", "# zł", "₹#"}
	minuses := []string{"-#", "−#", "(#)", "#-"}
	seeded.Check(t, func(t *rapid.T) {
		mark := rapid.SampledFrom(marks).Draw(t, "marks")
		unit := rapid.SampledFrom(units).Draw(t, "unit")
		minus := rapid.SampledFrom(minuses).Draw(t, "minus")
		whole := rapid.StringMatching(`[1-9][0-9]{0,30}`).Draw(t, "whole")
		fraction := rapid.StringMatching(`[0-9]{1,2}|[0-9]{4,6}`).Draw(t, "fraction")
		digits := grouped(whole, mark[0], rapid.IntRange(2, 3).Draw(t, "group")) + mark[1] + fraction

		within := func(outer, inner string) string { return strings.Replace(outer, "#", inner, 1) }
		cells := []string{within(unit, digits), within(minus, within(unit, digits)), within(unit, within(minus, digits))}
		values := readBack(t, cells)
		for i, sign := range []string{"", "-", "-"} {
			got := string(values.AppendText(nil, i))
			if got != sign+whole+"."+fraction {
				t.Fatalf("%q reads as %s", cells[i], got)
			}
		}
	})
}

func TestShapesAgreeWithTheScanner(t *testing.T) {
	skeletons := []string{"$#.##", "#.##", "-$##.#", "$#,###.##", "($##,###,###.##)", "$###############", "$ -", "# ### $", "$#,##,###-"}
	s, valueType := Style{Form: pointForm, Unit: "$"}, types.DecimalOf(types.WordDigits, 2)
	parser := NewParser(s, valueType)
	seeded.Check(t, func(t *rapid.T) {
		cells := make([]string, 40)
		for i := range cells {
			cells[i] = rapid.SampledFrom(skeletons).Draw(t, "skeleton")
			for strings.Contains(cells[i], "#") {
				cells[i] = strings.Replace(cells[i], "#", fmt.Sprint(rapid.IntRange(0, 9).Draw(t, "digit")), 1)
			}
		}

		values := vector.New(valueType)
		parser.Convert(values, textVector(cells), nil)
		for i, cell := range cells {
			want, ok := parser.Parse([]byte(cell))
			if ok == values.IsNull(i) || ok && want.Word != values.Words[i] {
				t.Fatalf("%q is %d by its shape, and %d, %t by the scanner", cell, values.Words[i], want.Word, ok)
			}
		}
	})
}

func TestMomentsReadBack(t *testing.T) {
	dates := []string{
		"2006-01-02", "2006/1/2", "2006.01.02", "2006年1月2日", "2/1/06", "1/2/06", "01-02-2006", "02.01.06", "2. 1. 2006", "02-Jan-06",
		"02/Jan/2006", "Mon, 2 Jan 2006", "02Jan06", "Monday, January 2, 2006", "Jan-02-2006", "2006-Jan-02", "2006 Jan 2",
	}
	clocks := []string{" 15:04:05", " 3:04:05 PM", ", 3:04:05pm", " 03.04.05.000000 PM", ":15:04:05 -0700", "T15:04:05Z07:00"}
	first := time.Date(1969, 1, 2, 0, 0, 0, 0, time.UTC)
	seeded.Check(t, func(t *rapid.T) {
		date := rapid.SampledFrom(dates).Draw(t, "date")
		clock := rapid.SampledFrom(clocks).Draw(t, "clock")
		instant := time.Unix(rapid.Int64Range(first.Unix(), first.AddDate(99, 0, 0).Unix()).Draw(t, "seconds"), 0).UTC()
		if strings.Contains(clock, "07") {
			instant = instant.In(time.FixedZone("", 900*rapid.IntRange(-48, 56).Draw(t, "offset")))
		}

		dayAfter12 := time.Date(2023, 12, 28, 0, 0, 0, 0, time.UTC)
		cells := []string{instant.Format(date + clock), dayAfter12.Format(date + clock)}
		values := readBack(t, cells)
		if values.Words[0] != instant.UnixMicro() {
			t.Fatalf("%q reads as %s", cells[0], values.AppendText(nil, 0))
		}
	})
}

func TestCellsThatWouldChangeTheFindingDoNotFit(t *testing.T) {
	for sample, later := range map[string][]string{
		"$5":              {"$1,200", "$5.5", "€5", "5", "$5 CR"},
		"1,200.50":        {"1.005", "1,20.00", "12,345,678,901,234,567.00", "01.50", "--1", "(1", "1)"},
		"28-DEC-23":       {"28-DEC-23 9:05", "30-FEB-23", "28/12/23"},
		"28-DEC-23 9:05":  {"28-DEC-23 9:05 UTC", "28-DEC-23 9:05:00.000000001", "28-DEC-23 13:05 PM"},
		"3 Jan 24 9:05 Z": {"3 Jan 24 9:05 CST", "3 Jan 24 9:05"},
	} {
		f := detect(Options{}, []string{sample})
		cells := append([]string{sample, " "}, later...)
		misfits := NewParser(f.Style, f.Type).Convert(vector.New(f.Type), textVector(cells), nil)
		if !slices.Equal(misfits, vector.All(len(cells))[2:]) {
			t.Errorf("of %q, rows %v do not fit", cells, misfits)
		}
	}
}

func TestNanosecondsKeepTheirOrder(t *testing.T) {
	cells := []string{"1970-01-01T01:00:00.000001002+01:00", "1969-12-31T23:59:59.999999999Z"}
	f := detect(Options{}, cells)
	f.Type = Nanoseconds
	got := summary(f, cells)
	if !f.Style.Nanos || got != "1002|-1" {
		t.Errorf("%s reads %s", f.Style, got)
	}
}

func FuzzColumn(f *testing.F) {
	for _, column := range columns {
		f.Add(column.cells)
	}
	f.Fuzz(func(t *testing.T, column string) {
		cells := strings.Split(column, "|")
		found := detect(Options{}, cells)
		if found.Outcome != Fits {
			return
		}
		misfits := NewParser(found.Style, found.Type).Convert(vector.New(found.Type), textVector(cells), nil)
		if int64(len(misfits)) > found.Strays {
			t.Fatalf("rows %v do not fit %+v", misfits, found)
		}
	})
}

func BenchmarkConvertAmounts(b *testing.B) {
	cells := make([]string, vector.BatchRows)
	for i := range cells {
		cents := i * 2654435761 % 1_000_000
		cells[i] = fmt.Sprintf("$%s.%02d", grouped(fmt.Sprint(cents/100), ",", 3), cents%100)
	}
	f := detect(Options{}, cells)
	parser, text, values := NewParser(f.Style, f.Type), textVector(cells), vector.New(f.Type)
	b.ReportAllocs()
	for b.Loop() {
		parser.Convert(values, text, nil)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(cells)), "ns/cell")
}
