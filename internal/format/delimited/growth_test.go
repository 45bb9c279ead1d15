package delimited

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mrsql/internal/format/text"
)

func (d *folder) appendTo(name, more string) {
	file, err := os.OpenFile(filepath.Join(d.dir, name), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		d.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteString(more); err != nil {
		d.Fatal(err)
	}
}

func TestGrowingFileIsReadToItsFirstSize(t *testing.T) {
	content, rows := numbered(300)
	unended := "300," + strings.Repeat("x", 5000)
	cases := []struct {
		name, tail, appended string
		rows                 []string
		notices              int
	}{
		{"whole lines", "", "300,x\n", rows, 0},
		{"a line that is being written", unended, "y\n", rows, 1},
		{"a last line that stays", unended, "", append(slices.Clone(rows), strings.Replace(unended, ",", "|", 1)), 0},
	}

	for _, c := range cases {
		for _, source := range []text.Source{{}, {Compression: text.Gzip}, {Encoding: "utf-16le"}} {
			for _, splitSize := range []int64{100, 1 << 20} {
				d := newFolder(t)
				f := d.file("log", stored(t, source, text.Mark+content+c.tail), csv, 2)
				f.Start = int64(len(text.Mark))
				if c.appended != "" {
					d.appendTo("log", stored(t, source, c.appended))
				}

				got := d.scan(Request{Files: []File{f}}, setting{splitSize, 3, fastestMarker()})
				if got.err != nil || !slices.Equal(got.rows, c.rows) || len(got.notices) != c.notices {
					t.Errorf("%s, %+v, splits of %d: %d rows, notices %q, error %v", c.name, source,
						splitSize, len(got.rows), got.notices, got.err)
				}
			}
		}
	}
}

func TestLongerRewriteIsNoAppend(t *testing.T) {
	content, _ := numbered(1000)
	for _, rewritten := range []string{"new,first\n" + content, content[:len(content)-3] + "y\"\nmore,rows\n"} {
		d := newFolder(t)
		f := d.file("t.csv", content, csv, 2)
		if err := os.WriteFile(filepath.Join(d.dir, "t.csv"), []byte(rewritten), 0o600); err != nil {
			t.Fatal(err)
		}

		got := d.scan(Request{Files: []File{f}}, setting{0, 1, fastestMarker()})
		wantWords(t, fmt.Sprint(got.err), []string{"t.csv changed"})
	}
}
