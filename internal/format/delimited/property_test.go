package delimited

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mrsql/internal/types"
)

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// table is random rows, and a text that spells them.
type table struct {
	Dialect
	width   int
	content string
	// rows are as in an outcome.
	rows []string
}

func randomTable(r *rand.Rand) table {
	t := table{width: 1 + r.IntN(5)}
	t.Dialect = Dialect{
		Separator: pick(r, ",", ",", ";", "\t", "::"),
		Quote:     pick[byte](r, '"', '"', '\''),
		Escape:    pick[byte](r, 0, 0, '\\'),
	}
	t.SpaceAfter = r.IntN(6) == 0
	between, ending := t.Separator, pick(r, "", "", t.Separator)+pick(r, "\n", "\r\n", "\r")
	if t.SpaceAfter {
		between += " "
	}
	pieces := []string{"a", "bc", "0123456789", "é", "語", " "}
	if r.IntN(3) > 0 {
		pieces = append(pieces, t.Separator, "\n", "\r\n", "\r", string(t.Quote), "\\")
	}
	var content strings.Builder
	for range r.IntN(60) {
		fields, cells := make([]string, t.width), make([]string, t.width)
		for i := range fields {
			for range r.IntN(4) {
				cells[i] += pick(r, pieces...)
			}
			// The first field is never bare and blank, or the row might be.
			fields[i] = t.spell(cells[i], r.IntN(8) == 0 || i == 0 && strings.TrimSpace(cells[i]) == "")
			if fields[i] == "" {
				cells[i] = "∅"
			}
		}
		t.rows = append(t.rows, strings.Join(cells, "|"))
		content.WriteString(strings.Join(fields, between) + ending)
	}
	t.content = content.String()
	if r.IntN(3) == 0 {
		t.content = strings.TrimSuffix(t.content, ending)
	}
	return t
}

func (t *table) spell(cell string, quoted bool) string {
	quote := string(t.Quote)
	if !quoted && !strings.ContainsAny(cell, t.Separator+"\r\n") && !strings.HasPrefix(cell, quote) {
		return cell
	}
	escape := quote
	if t.Escape != 0 {
		escape = string(t.Escape)
	}
	return quote + strings.NewReplacer(quote, escape+quote, escape, escape+escape).Replace(cell) + quote
}

func randomSplits(r *rand.Rand) []int64 { return []int64{1 + r.Int64N(8), 1 + r.Int64N(300)} }

func TestRandomTablesReadBack(t *testing.T) {
	d := newFolder(t)
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 1))
		table := randomTable(r)
		got := d.read(randomSplits(r), d.file("t.csv", table.content, table.Dialect, table.width))
		if got.err != nil || !slices.Equal(got.rows, table.rows) {
			t.Fatalf("seed %d: %q gives\n%v\nwant %q", seed, table.content, got, table.rows)
		}
	}
}

func TestRangesMeetAtTheirSeams(t *testing.T) {
	d := newFolder(t)
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 5))
		table := randomTable(r)
		f := d.file("t.csv", table.content, table.Dialect, table.width)
		var rows []string
		for next := int64(0); f.Stop < f.Size; {
			f.Start, f.Stop, f.Unsure = f.Stop, f.Stop+1+r.Int64N(200), f.Stop > 0
			how := setting{1 + r.Int64N(100), 2, fastestMarker()}
			got := d.scan(Request{Files: []File{f}}, how)
			if got.seam.First != next {
				if !strings.Contains(table.content, string(table.Quote)) {
					t.Fatalf("seed %d: the range at %d starts at %d, not %d", seed, f.Start, got.seam.First, next)
				}
				f.Start, f.Unsure = next, false
				got = d.scan(Request{Files: []File{f}}, how)
			}
			rows, next = append(rows, got.rows...), got.seam.Next
		}
		if !slices.Equal(rows, table.rows) {
			t.Fatalf("seed %d: %q gives\n%q\nwant %q", seed, table.content, rows, table.rows)
		}
	}
}

// withOptions turns on one option for each bit, and adds the columns that say where a row is.
func withOptions(f File, bits uint8) File {
	f.SkipBadRows, f.NullPadding, f.KeepEmptyRows = bits&1 != 0, bits&2 != 0, bits&4 != 0
	f.LooseQuotes, f.QuotesAll, f.Footer = bits&8 != 0, bits&16 != 0, int(bits>>5&1)
	if bits&64 != 0 {
		f.Comment = 'a'
	}
	if bits&128 != 0 {
		f.Columns[0].Spelling = spelled(types.Int)
	}
	f.Columns = append(f.Columns, Column{Field: Line, Spelling: spelled(types.Int)}, Column{Field: Offset, Spelling: spelled(types.Int)})
	return f
}

func TestDamagedTablesReadAlike(t *testing.T) {
	d := newFolder(t)
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 2))
		table := randomTable(r)
		content := table.content
		for range r.IntN(4) {
			at := r.IntN(len(content) + 1)
			content = content[:at] + pick(r, string(table.Quote), table.Separator, "\n", "\r", "\n\n", "\xff") + content[at:]
		}
		d.read(randomSplits(r), withOptions(d.file("t.csv", content, table.Dialect, table.width), uint8(r.Uint32())))
	}
}

func TestMarkersAgree(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 2000 {
		data := make([]byte, chunk*r.IntN(6))
		alphabet := pick(r, ",\n\r\"a\xc3", "aaaaaaaaaaaaaaaaaaaa,,,\n\"", ",")
		for i := range data {
			data[i] = alphabet[r.IntN(len(alphabet))]
		}
		pass := func(mark marker, cut int) (marks, []uint32) {
			m, ends := marks{separator: ',', quote: '"'}, make([]uint32, len(data)+chunk)
			mark(&m, data[:cut], ends)
			mark(&m, data[cut:], ends)
			m.wide = min(m.wide, 1)
			return m, ends[:m.count]
		}
		got, gotEnds := pass(fastestMarker(), chunk*r.IntN(len(data)/chunk+1))
		if want, wantEnds := pass(markPortable, 0); got != want || !slices.Equal(gotEnds, wantEnds) {
			t.Fatalf("%q:\n%+v %v\nwant\n%+v %v", data, got, gotEnds, want, wantEnds)
		}
	}
}

// The grid is what makes a scan fast, and nothing but time would show that it was passed over.
func TestCommonFilesGetAGrid(t *testing.T) {
	for _, row := range []string{"a,b\n", "a,b\r\n", "a,\r", "a,b,\n", "3\" a,\"b\"\n", "\"a\"\"\n,\",é\r\n"} {
		data := append(make([]byte, 0, 2000), strings.Repeat(row, 100)...)
		x := index{files: []File{{Dialect: csv, Width: 2, Header: "x,y"}}, grid: grid{mark: fastestMarker()}}
		if end, _, _ := x.Index(0, data, 50*len(row)+1, false); x.listed || end != 51*len(row) {
			t.Errorf("%q: listed %v, end %d", row, x.listed, end)
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add("1,\"b\"\"\n\"\r\n3\" c,d,\n\n", uint8(0), uint8(3), uint8(1))
	f.Add("\"a\\\"\", b\n7,é\n", uint8(129), uint8(9), uint8(13))
	f.Fuzz(func(t *testing.T, content string, options, splitSize, shape uint8) {
		dialect := csv
		dialect.SpaceAfter = shape&4 != 0
		if shape&8 != 0 {
			dialect.Escape = '\\'
		}
		d := newFolder(t)
		// The line before the text keeps its first bytes from telling a compression or an encoding.
		file := withOptions(d.file("t.csv", "\n"+content, dialect, 1+int(shape&3)), options)
		file.Start, file.Lines = 1, 1
		d.read([]int64{1 + int64(splitSize)}, file)
	})
}
