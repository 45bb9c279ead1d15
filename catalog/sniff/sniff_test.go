package sniff

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mrsql/internal/format/cell"
	"mrsql/internal/format/delimited"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// The rules are tested one by one in package catalog, on files. Here is what must hold for any text.

func FuzzFind(f *testing.F) {
	for _, text := range []string{
		"id,name\n1,Ida\n", "\ufeffsep=;\r\nTitle;;\r\n;;\r\na;b;c\r\n1,200;1.2.2024;\"x\"\"\r\n\";\r\n", "a\tb\n\"Big\" Al\tNA\n",
		"\"a\\\"b\", 2021, 2022\n\"\", 1e-05, 5/13/2020 1:05 PM\n", "1|2|\r3|4|\r", "x y\n1 2\n",
	} {
		f.Add([]byte(text), uint8(0))
		f.Add([]byte(text), uint8(0xA5))
	}
	f.Fuzz(func(t *testing.T, text []byte, switches uint8) {
		on := func(bit int) bool { return switches>>bit&1 != 0 }
		hints := Hints{Header: Presence(switches & 3), Padded: on(2), Ragged: on(2)}
		if on(3) {
			hints.Columns, hints.Declared = []string{"a", "b"}, on(4)
		} else if on(4) {
			hints.Names = []string{"a"}
		}
		if on(5) {
			hints.Skip, hints.SkipGiven = 1, true
		}
		if on(6) {
			hints.Dialect.Comment = '#'
		}
		l := Find(text, !on(7), hints)
		if l.Start > len(text) || (l.Width == 0) != (l.Rows == 0) || l.Header != NoHeader && len(l.Names) != l.Width {
			t.Fatalf("layout %+v", l)
		}
		columns := make([][]string, min(l.Width, 8))
		for r := delimited.NewRecords(l.Dialect, text[l.Start:], true); r.Scan(); {
			for i := range min(len(columns), len(r.Fields)) {
				columns[i] = append(columns[i], string(r.Cell(i)))
			}
		}
		for _, cells := range columns {
			checkProfileFits(t, Style{OrComma: l.Dialect.Separator == ";"}, cells)
		}
	})
}

func profileOn(style Style, cells []string) Profile {
	column := &NewProfiler(style).Columns(1)[0]
	for i, text := range cells {
		column.Add([]byte(text), int64(i+1))
	}
	return column.Profile("t")
}

// checkProfileFits holds a profile to its promise: a scan accepts every cell that it was drawn from.
func checkProfileFits(t *testing.T, style Style, cells []string) {
	t.Helper()
	v := profileOn(style, cells)
	v.Sampled = true
	spellings := v.Checks()
	if kind := v.Type().Kind; kind != types.Text {
		spellings = []cell.Spelling{{Type: v.Type(), Marks: v.Marks, Pattern: v.Pattern, Zones: v.Extent.Zones}}
	}
	for _, s := range spellings {
		s.Guessed, s.Nulls = true, Markers
		parser, err := cell.NewParser(s)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range cells {
			if !parser.Fits([]byte(text)) {
				t.Fatalf("%q does not fit %+v, the profile on %q", text, s, cells)
			}
		}
	}
}

// TestProfilesDoNotDependOnWorkers shares random cells out, and merges what each share showed.
func TestProfilesDoNotDependOnWorkers(t *testing.T) {
	kinds := [][]string{
		{"1", "-20", "1.5", "1,5", "1.200", "1,200", "1e-05", "NaN", "007", "99999999999999999999"},
		{"1/2/2024", "13/2/2024", "2/13/2024", "2024-01-31", "2024-01-31 08:00", "2024-01-31 08:00Z"},
		{"true", "FALSE"},
	}
	for seed := range uint64(5000) {
		r := rand.New(rand.NewPCG(seed, 0))
		style, choices := Style{OrComma: r.IntN(2) == 0}, append([]string{"NA", " ", "soon"}, kinds[r.IntN(len(kinds))]...)
		r.Shuffle(len(choices), func(i, j int) { choices[i], choices[j] = choices[j], choices[i] })
		shares := NewProfiler(style).Columns(3)
		cells := make([]string, 1+r.IntN(8))
		for i := range cells {
			cells[i] = choices[r.IntN(3)]
			shares[r.IntN(len(shares))].Add([]byte(cells[i]), int64(i+1))
		}
		shares[0].Merge(&shares[1])
		shares[0].Merge(&shares[2])
		got, want := shares[0].Profile("t"), profileOn(style, cells)
		if got.Type() != want.Type() || got.Ambiguity("x", Reader{}) != want.Ambiguity("x", Reader{}) ||
			got.Type().Kind != types.Text && !reflect.DeepEqual(unformatted(got), unformatted(want)) {
			t.Fatalf("seed %d, %q:\n got %+v\nwant %+v", seed, cells, got, want)
		}
		got = profileInBatches(style, cells)
		readAlike := got.Type() == want.Type() && got.Notice("x", Reader{}) == want.Notice("x", Reader{})
		if !reflect.DeepEqual(got, want) && !readAlike {
			t.Fatalf("seed %d, %q in batches:\n got %+v\nwant %+v", seed, cells, got, want)
		}
		checkProfileFits(t, style, cells)
	}
}

// unformatted drops what the detector of styles saw, which for plain values depends on their order.
func unformatted(p Profile) Profile {
	p.formatting = formatting{}
	return p
}

func profileInBatches(style Style, cells []string) Profile {
	column, line := &NewProfiler(style).Columns(1)[0], int64(0)
	for batch := range slices.Chunk(cells, 2) {
		v, lines := vector.New(types.Text.Type()), []int64(nil)
		for _, text := range batch {
			line++
			v.AppendValue(types.TextValue(text))
			lines = append(lines, line)
		}
		column.AddAll(v, lines)
	}
	return column.Profile("t")
}

func TestDistinctNames(t *testing.T) {
	for given, want := range map[string]string{
		"a,b": "a,b", "a,A,a": "a,A_1,a_2", "a,a,a_1": "a,a_2,a_1", ",,c1": "c1_1,c2,c1", "c2,,c2": "c2,c2_1,c2_2",
	} {
		names := strings.Split(given, ",")
		DistinctNames(names)
		if !slices.Equal(names, strings.Split(want, ",")) {
			t.Errorf("%s gives %q, want %s", given, names, want)
		}
	}
}
