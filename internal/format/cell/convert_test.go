package cell

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func newParser(t testing.TB, s Spelling) *Parser {
	p, err := NewParser(s)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// cellsOf lays texts end to end, so that a kernel that reads past a cell meets digits.
func cellsOf(texts []string) *vector.Vector {
	cells := vector.New(types.Text.Type())
	cells.Reset(len(texts))
	for i, text := range texts {
		cells.SetText(i, text)
	}
	cells.Data = append(cells.Data, strings.Repeat("1", Padding)...)[:len(cells.Data)]
	return cells
}

func TestCells(t *testing.T) {
	const misfit = "misfit"
	money, wide := types.DecimalOf(6, 2), types.DecimalOf(38, 2)
	of := func(kind types.Kind) Spelling { return Spelling{Type: kind.Type(), Nulls: []string{"NA"}} }
	for _, c := range []struct {
		spelling                Spelling
		cell, guessed, declared string
	}{
		{of(types.Int), " -12 ", "-12", "-12"},
		{of(types.Int), "007", misfit, "7"},
		{of(types.Int), "+49", misfit, "49"},
		{of(types.Int), "12E3", misfit, "12000"},
		{of(types.Int), "2.75", misfit, misfit},
		{of(types.Int), "-9223372036854775808", "-9223372036854775808", "-9223372036854775808"},
		{of(types.Int), "9223372036854775808", misfit, misfit},
		{of(types.Int), "NA", "NULL", "NULL"},
		{Spelling{Type: types.Int.Type(), Nulls: []string{"-999"}}, "-999", "NULL", "NULL"},
		{of(types.Null), "1", misfit, misfit},
		{Spelling{Type: money}, "-.5", "-0.50", "-0.50"},
		{Spelling{Type: money}, "1.005", misfit, "1.01"},
		{Spelling{Type: money}, "10000", misfit, misfit},
		{Spelling{Type: wide}, "123456789012345678901.5", "123456789012345678901.50", "123456789012345678901.50"},
		{Spelling{Type: money, Marks: Marks{',', "."}}, "1.200,5", "1200.50", "1200.50"},
		{Spelling{Type: money, Marks: Marks{',', "."}}, "1.5", misfit, misfit},
		{Spelling{Type: money, Marks: Marks{Decimal: ','}}, "1.5", misfit, misfit},
		{of(types.Double), "8.005e+02", "800.5", "800.5"},
		{of(types.Double), "1.5e-999", misfit, "0.0"},
		{of(types.Double), "9007199254740993", misfit, "9007199254740992.0"},
		{of(types.Bool), "TRUE", "true", "true"},
		{of(types.Bool), "n", misfit, "false"},
		{of(types.Date), "1981/2/20", "1981-02-20", "1981-02-20"},
		{of(types.Date), "2024-02-29", "2024-02-29", "2024-02-29"},
		{of(types.Date), "2023-02-29", misfit, misfit},
		{of(types.Date), "2024-01-31 08:00:00", misfit, misfit},
		{Spelling{Type: types.Date.Type(), Pattern: "%d.%m.%Y"}, "17.12.1980", "1980-12-17", "1980-12-17"},
		{of(types.Timestamp), "2024-01-31T08:15:00.5+01:30", "2024-01-31 06:45:00.5", "2024-01-31 06:45:00.5"},
		{of(types.Timestamp), "2024-01-31 08:15:00.1234561", misfit, "2024-01-31 08:15:00.123456"},
		{Spelling{Type: types.Timestamp.Type(), Zones: Local}, "2024-01-31 08:15:00Z", misfit, "2024-01-31 08:15:00"},
	} {
		for guessed, want := range map[bool]string{true: c.guessed, false: c.declared} {
			c.spelling.Guessed = guessed
			p, v := newParser(t, c.spelling), vector.New(c.spelling.Type)
			misfits := p.Convert(v, cellsOf(slices.Repeat([]string{c.cell}, 4)), nil)
			got := misfit
			if len(misfits) == 0 {
				got = "NULL"
				if !v.IsNull(0) {
					got = string(v.AppendText(nil, 0))
				}
			}
			if got != want || p.Fits([]byte(c.cell)) != (want != misfit) {
				t.Errorf("%q as %+v: got %s, want %s", c.cell, c.spelling, got, want)
			}
		}
	}
}

// kernelSpellings has one spelling of each form that a kernel knows, guessed and declared.
var kernelSpellings = func() (all []Spelling) {
	for _, s := range []Spelling{
		{Type: types.Int.Type()}, {Type: types.Double.Type()}, {Type: types.Bool.Type()},
		{Type: types.DecimalOf(18, 2)}, {Type: types.DecimalOf(5, 3)}, {Type: types.DecimalOf(9, 0)},
		{Type: types.DecimalOf(18, 9)}, {Type: types.DecimalOf(18, 6)}, {Type: types.DecimalOf(3, 1)}, {Type: types.DecimalOf(38, 12)},
		{Type: types.DecimalOf(18, 4), Marks: Marks{',', "."}}, {Type: types.Double.Type(), Marks: Marks{Decimal: ','}},
		{Type: types.Date.Type()}, {Type: types.Date.Type(), Pattern: "%d.%m.%Y"}, {Type: types.Date.Type(), Pattern: "%m/%d/%Y"},
		{Type: types.Timestamp.Type()}, {Type: types.Timestamp.Type(), Zones: Zoned},
		{Type: types.Timestamp.Type(), Pattern: "%d.%m.%Y %H:%M:%S"},
	} {
		guessed := s
		guessed.Guessed = true
		all = append(all, s, guessed)
	}
	return all
}()

// checkKernels compares each SIMD kernel, and the scalar one, with the general parser alone.
func checkKernels(t *testing.T, s Spelling, texts []string) {
	p, cells := newParser(t, s), cellsOf(texts)
	kernels := p.kernels
	p.scalar = nil
	want, got := vector.New(s.Type), vector.New(s.Type)
	wantMisfits := p.Convert(want, cells, nil)
	for first := range len(kernels.simd) + 1 {
		p.simd, p.scalar = kernels.simd[first:min(first+1, len(kernels.simd))], kernels.scalar
		misfits := p.Convert(got, cells, nil)
		for i, text := range texts {
			if got.IsNull(i) != want.IsNull(i) || got.Int128(i) != want.Int128(i) {
				t.Fatalf("%q as %+v: kernel %d gives %v, the parser %v", text, s, first, got.Value(i), want.Value(i))
			}
		}
		if !slices.Equal(misfits, wantMisfits) {
			t.Fatalf("%+v: kernel %d gives the misfits %v, the parser %v", s, first, misfits, wantMisfits)
		}
	}
}

func randomCell(r *rand.Rand) string {
	digits := func(most int) string { return fmt.Sprintf("%019d%019d", r.Int64(), r.Int64())[38-r.IntN(most+1):] }
	pick := func(texts ...string) string { return texts[r.IntN(len(texts))] }
	moment := time.UnixMicro(r.Int64N(3e17) - 6.3e16).UTC()
	var text string
	switch r.IntN(8) {
	case 0:
		text = pick("", "-") + digits(1+r.IntN(21))
	case 7:
		text = digits(6) + "." + digits(3)
	case 1:
		text = pick("", "-") + digits(1+r.IntN(16)) + pick(".", ",") + digits(1+r.IntN(20))
	case 2:
		text = strconv.FormatFloat(r.NormFloat64()*math.Pow10(r.IntN(16)-8), 'f', -1, 64)
	case 3:
		text = moment.Format(pick(time.DateOnly, "02.01.2006", "01/02/2006"))
	case 4:
		text = moment.Format(pick(time.DateTime, "2006-01-02T15:04:05", "02.01.2006 15:04:05")) +
			pick("", "."+digits(8)) + pick("", "Z", "+01", "-09:30", "+"+digits(2)+":"+digits(2))
	case 5:
		text = pick("true", "False", "TRUE", "tru", "falsey", "0", "0.0", "-0", "-0.0")
	default:
		text = "0." + strings.Repeat("0", r.IntN(8)) + digits(22)
	}
	if spoiled := []byte(text); r.IntN(3) == 0 && text != "" {
		const near = "0123456789012-+.,/: eT\x00\xb1"
		spoiled[r.IntN(len(text))] = near[r.IntN(len(near))]
		return string(spoiled)
	}
	return text
}

func TestKernelsAgreeWithTheParser(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 30 {
		texts := make([]string, vector.BatchRows-r.IntN(4))
		for i := range texts {
			texts[i] = randomCell(r)
		}
		for _, s := range kernelSpellings {
			checkKernels(t, s, texts)
		}
	}
}

// Nothing but time would show that a kernel has come to leave its cells to the parser.
func TestFirstKernelsTakeUsualCells(t *testing.T) {
	for kind, cells := range map[types.Type][]string{
		types.Int.Type():       {"0", "12345678", "-1234567", "-123456789012345678"},
		types.DecimalOf(18, 2): {"0.04", "-17", "1234567.5"},
		types.Double.Type():    {"-0.25", "0.00012345678901234567", "63.942679845788376"},
		types.Date.Type():      {"1969-12-31"},
		types.Timestamp.Type(): {
			"2024-01-31 08:15:00", "2024-01-31T08:15:00.123Z", "1960-01-31 08:15:00.123456-09:30",
			"2024-01-31 08:15:00+00",
		},
	} {
		for _, cell := range cells {
			v, p := cellsOf(slices.Repeat([]string{cell}, 8)), newParser(t, Spelling{Type: kind, Guessed: true})
			scalar, left := p.scalar, 0
			p.scalar = func(words, spans []int64, data []byte, rows, room []int32) []int32 {
				left = len(rows)
				if len(p.simd) == 0 {
					left = len(scalar(words, spans, data, rows, room))
				}
				return nil
			}
			p.Convert(vector.New(kind), v, nil)
			if left > 0 {
				t.Errorf("%q is left as a %s", cell, kind)
			}
		}
	}
}

func FuzzKernels(f *testing.F) {
	f.Add("12|-0.5|2024-01-31|2024-01-31T08:15:00.25+01:00|true|0.00012345678901234567")
	f.Fuzz(func(t *testing.T, cells string) {
		texts := strings.SplitN(cells+"|||", "|", vector.BatchRows)
		for _, s := range kernelSpellings {
			checkKernels(t, s, texts)
		}
	})
}
