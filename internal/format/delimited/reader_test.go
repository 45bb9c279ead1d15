package delimited

import (
	"slices"
	"strings"
	"testing"

	"mrsql/internal/fault"
	"mrsql/internal/format/cell"
	"mrsql/internal/types"
)

var smallSplits = []int64{1, 2, 3, 7, 16}

func wantWords(t *testing.T, got string, words []string) {
	t.Helper()
	if len(words) == 0 && got != "" {
		t.Errorf("unexpected: %s", got)
	}
	for _, word := range words {
		if !strings.Contains(got, word) {
			t.Errorf("%q lacks %q", got, word)
		}
	}
}

func TestReading(t *testing.T) {
	type list = []string
	tabs := func(f *File) { f.Separator, f.LooseQuotes = "\t", true }
	second := func(s cell.Spelling) func(*File) { return func(f *File) { f.Columns[1].Spelling = s } }
	guessed := cell.Spelling{Type: types.Int.Type(), Guessed: true, Nulls: list{"NA"}}
	for _, c := range []struct {
		name, content     string
		change            func(*File)
		rows, notice, err list
		kind              fault.Kind
	}{
		{name: "line ends", content: "a,1\r\nb,2\nc,3\rd,4", rows: list{"a|1", "b|2", "c|3", "d|4"}},
		{name: "quotes", content: "\"a,\"\"b\"\"\n\",\"\"\n3\" pipe,\n\"x\" ,y\n", rows: list{"a,\"b\"\n|", "3\" pipe|∅", "x|y"}},
		{name: "all quoted", content: "\"a\",\"\"\n", change: func(f *File) { f.QuotesAll = true }, rows: list{"a|∅"}},
		{name: "escape", content: `"a\"b\\",c\d` + "\n", change: func(f *File) { f.Escape = '\\' }, rows: list{`a"b\|c\d`}},
		{name: "escape not named", content: `"a\"b",c`, err: list{"line 1", "escape ="}, kind: fault.Data},
		{name: "no quoting", content: "\"a,b\"\n", change: func(f *File) { f.Quote = 0 }, rows: list{"\"a|b\""}},
		{name: "comments", content: "#it's \"odd,\na,#\n#x,y\n", change: func(f *File) { f.Comment = '#' }, rows: list{"a|#"}},
		{name: "long separator", content: "a|b||c\n", change: func(f *File) { f.Separator = "||" }, rows: list{"a|b|c"}},
		{
			name: "space after", content: "a, b\nc, \"d, e\"\nf, \n",
			change: func(f *File) { f.SpaceAfter = true }, rows: list{"a|b", "c|d, e", "f|∅"},
		},
		{name: "trailing separator", content: "a,b,\r\nc,,\r\n", rows: list{"a|b", "c|∅"}},
		{name: "blank rows", content: "a,b\n\n  \n,\nc,d\n", rows: list{"a|b", "c|d"}, notice: list{"line 2", "keep_empty_rows"}},
		{name: "blank rows kept", content: "a,b\n\n,\n", change: func(f *File) { f.KeepEmptyRows = true }, rows: list{"a|b", "∅|∅", "∅|∅"}},
		{
			name: "one column", content: "a\n\n \n",
			change: func(f *File) { f.Width, f.Columns = 1, f.Columns[:1] },
			rows:   list{"a", "∅", " "},
		},
		{
			name: "short row", content: "\"a\n\",b\nc\n", rows: list{"a\n|b"},
			err: list{"t.csv, line 3", "1 field, not 2", "null_padding"}, kind: fault.Data,
		},
		{name: "short row padded", content: "c\n", change: func(f *File) { f.NullPadding = true }, rows: list{"c|∅"}},
		{name: "ragged rows that add up", content: "a\nb,c,d\n", err: list{"line 1"}, kind: fault.Data},
		{name: "unclosed quote", content: "a,b\nc,\"d\ne,f\n", rows: list{"a|b"}, err: list{"line 2", "never closed"}, kind: fault.Data},
		{
			name: "bad rows skipped", content: "a,b\nc\n\"d\"e,f\ng,h\n",
			change: func(f *File) { f.SkipBadRows = true }, rows: list{"a|b", "g|h"},
			notice: list{"line 2", "skipped 2 bad rows"},
		},
		{name: "not UTF-8", content: "é,b\nZo\xeb,c\n", rows: list{"é|b"}, err: list{"line 2", "encoding"}, kind: fault.Data},
		{
			name: "long record", content: "a,b\ncccc,dddd\n",
			change: func(f *File) { f.MaxRecord = 8 }, rows: list{"a|b"},
			err: list{"line 2", "max_line_size"}, kind: fault.Data,
		},
		{name: "tabs as typed", content: "\"Big\" Al\t\"b\nc\"\n", change: tabs, rows: list{"\"Big\" Al|b\nc"}},
		{name: "tabs swallowed", content: "1\t\"free\n2\tkettle\n3\t27\"\n", change: tabs, err: list{"line 1", "quote"}, kind: fault.Data},
		{
			name: "repeated header", content: "k,v\na,b\nk,v\n",
			change: func(f *File) { f.Start, f.Lines, f.Header = 4, 1, "k,v" },
			rows:   list{"a|b", "k|v"}, notice: list{"line 3", "header"},
		},
		{
			name: "total", content: "Total,1\na,2\n,Total:\n",
			rows: list{"Total|1", "a|2", "∅|Total:"}, notice: list{"line 3", "skip_footer"},
		},
		{name: "footer", content: "a,1\nsum: 1\n\nend\n\n", change: func(f *File) { f.Footer = 2 }, rows: list{"a|1"}},
		{name: "numbers", content: "a,1\nb,\"-2\"\nc,NA\nd,\"\"\n", change: second(guessed), rows: list{"a|1", "b|-2", "c|∅", "d|∅"}},
		{
			name: "disproof", content: "a,1\nb,007\n", change: second(guessed), rows: list{"a|1"},
			err: list{"line 2", "c2", "007", "types"}, kind: fault.Disproved,
		},
		{
			name: "misfit", content: "a,007\nb,\"1,600\"\n", change: second(spelled(types.Int)),
			rows: list{"a|7"}, err: list{"line 2", "c2", "1,600"}, kind: fault.Data,
		},
		{name: "checked misfit skipped", content: "a,x\n\"b\"\"\",2\n", change: func(f *File) {
			f.Columns, f.Checked, f.SkipBadRows = f.Columns[:1], []Column{{Name: "n", Field: 1, Spelling: spelled(types.Int)}}, true
		}, rows: list{"b\""}, notice: list{"line 1", "1 bad row"}},
		{name: "columns that are no field", content: "\"a\r\n\"\"\",b\r\nc,d\r\n", change: func(f *File) {
			f.Columns = []Column{
				f.Columns[0], f.Columns[0], {Field: Line, Spelling: spelled(types.Int)}, {Field: Offset, Spelling: spelled(types.Int)},
				{Field: Constant, Spelling: spelled(types.Text), Value: types.TextValue("k")},
			}
		}, rows: list{"a\r\n\"|a\r\n\"|1|0|k", "c|c|3|11|k"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := newFolder(t)
			f := d.file("t.csv", c.content, csv, 2)
			if c.change != nil {
				c.change(&f)
			}
			got := d.read(smallSplits, f)
			if !slices.Equal(got.rows, c.rows) {
				t.Errorf("got %q, want %q", got.rows, c.rows)
			}
			wantWords(t, strings.Join(got.notices, "\n"), c.notice)
			message := ""
			if got.err != nil {
				message = got.err.Error()
			}
			wantWords(t, message, c.err)
			if fault.KindOf(got.err) != c.kind {
				t.Errorf("the error is of kind %d, want %d", fault.KindOf(got.err), c.kind)
			}
		})
	}
}
