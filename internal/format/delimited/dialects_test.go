package delimited

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var (
	aligned    = Dialect{Aligned: true, Quote: '"'}
	fixed      = Dialect{Widths: []int{2, 4}}
	dump       = Dialect{Separator: "\t", Escape: '\\', Unescape: true}
	quotedDump = Dialect{Separator: ",", Quote: '"', Escape: '\\', Unescape: true}
)

func TestPaddedAndEscapedDialects(t *testing.T) {
	for _, c := range []struct {
		name               string
		dialect            Dialect
		content, rows, err string
	}{
		{"aligned", aligned, "  1   a  \r\n22\t\"b  \"\"c\"\n3 \"d\ne\"", "1|a/22|b  \"c/3|d\ne", ""},
		{"aligned, with a space in a value", aligned, "1 a\n2 b c\n", "1|a", "line 2"},
		{"widths count characters", fixed, "é1Köln\n 2 \"b\n3\n", "é1|Köln/2|\"b/3|∅", ""},
		{"text past the widths", fixed, "1 a     \n2 abcde\n", "1|a", "line 2"},
		{"sequences", dump, "\\N\t\\\\N\n\ta\\tb\\101\\x42\\01\\q\n\\.\n", "∅|\\N/|a\tbAB\x001q", ""},
		{"escaped marks", dump, "a\\\tb\tc\\\nd\r\\\ne\n1\t2\\\\\n3\n", "a\tb|c\nd\r\ne/1|2\\", "line 6"},
		{"a last backslash", dump, "1\ta\\", "1|a\\", ""},
		{"bytes that are no text", dump, "1\t\\303\\251\n2\t\\351\n", "1|é", "line 2"},
		{"quotes", quotedDump, "\"\\N\",\\N\n\"a\\\"\\n\"\"\",b\\,c\n", "N|∅/a\"\n\"|b,c", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := newFolder(t)
			got := d.read([]int64{1, 2, 3, 7}, d.file("t", c.content, c.dialect, 2))
			if strings.Join(got.rows, "/") != c.rows || (got.err == nil) != (c.err == "") || !strings.Contains(fmt.Sprint(got.err), c.err) {
				t.Errorf("got %v, want %q and error %q", got, c.rows, c.err)
			}
		})
	}
}

func TestRandomDumpsReadBack(t *testing.T) {
	mysql := strings.NewReplacer("\\", `\\`, "\t", "\\\t", "\n", "\\\n", "\x00", `\0`)
	postgres := strings.NewReplacer("\\", `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)
	d := newFolder(t)
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		escaper := pick(r, mysql, postgres)
		var content strings.Builder
		var want []string
		for row := range 1 + r.IntN(30) {
			value := ""
			for range r.IntN(5) {
				value += pick(r, "\\", "\t", "\n", "\r\n", "\"", "N", ".", "é", "x41", "\x00")
			}
			fmt.Fprintf(&content, "%d\t%s\t\\N\n", row, escaper.Replace(value))
			want = append(want, fmt.Sprintf("%d|%s|∅", row, value))
		}
		got := d.read(randomSplits(r), d.file("t", content.String(), dump, 3))
		if got.err != nil || !slices.Equal(got.rows, want) {
			t.Fatalf("seed %d: got %v, want %q", seed, got, want)
		}
	}
}

func TestTotalAboveFooter(t *testing.T) {
	d := newFolder(t)
	got := d.read([]int64{1, 5, 14}, d.file("t", "a,1\nTotal,1\nPrinted on Monday,\nPage 1,\n", csv, 2))
	if notices := strings.Join(got.notices, "\n"); !strings.Contains(notices, "line 2") || !strings.Contains(notices, "skip_footer = 3") {
		t.Errorf("got %v", got)
	}
}

func FuzzDialects(f *testing.F) {
	for shape := range uint8(4) {
		f.Add("1\ta\\\n\\N\r\\\n\\.\n \"é\\\"\",\\x41  b\r\n", uint8(0), uint8(2), shape)
	}
	f.Fuzz(func(t *testing.T, content string, options, splitSize, shape uint8) {
		dialect := []Dialect{aligned, fixed, dump, quotedDump}[shape&3]
		d := newFolder(t)
		// The line before the text keeps its first bytes from telling a compression or an encoding.
		file := d.file("t", "\n"+content, dialect, 2)
		file.Start, file.Lines = 1, 1
		file.SkipBadRows, file.NullPadding = options&1 != 0, options&2 != 0
		d.read([]int64{1 + int64(splitSize)}, file)
	})
}
