package xlsx

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"mrsql/internal/format/formattest"
)

const strictRelations = "http://purl.oclc.org/ooxml/officeDocument/relationships"

// packedBook returns a strict workbook, with prefixed names, around some rows and shared strings.
func packedBook(tb testing.TB, rows, shared string) []byte {
	tb.Helper()
	relation := func(kind, target string) string {
		return fmt.Sprintf(`<Relationship Id="%s" Type="%s/%s" Target="%s"/>`, kind, strictRelations, kind, target)
	}
	parts := [][2]string{
		{"_rels/.rels", "<Relationships>" + relation("officeDocument", "xl/book.xml") + "</Relationships>"},
		{"xl/_rels/book.xml.rels", "<Relationships>" + relation("worksheet", "/xl/one.xml") +
			relation("sharedStrings", "strings.xml") + relation("styles", "styles.xml") + "</Relationships>"},
		{"xl/book.xml", `<x:workbook><x:sheets><x:sheet name="One" r:id="worksheet"/></x:sheets></x:workbook>`},
		{"xl/styles.xml", `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[>1]d\ mmm"/></numFmts>` +
			`<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="46"/></cellXfs></styleSheet>`},
		{"xl/strings.xml", "<sst>" + shared + "</sst>"},
		{"xl/one.xml", `<?xml version="1.0"?><x:worksheet><x:sheetData>` + rows + "</x:sheetData></x:worksheet>"},
	}

	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, part := range parts {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: part[0], Method: zip.Store})
		if err == nil {
			_, err = w.Write([]byte(part[1]))
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		tb.Fatal(err)
	}
	return packed.Bytes()
}

// cellsOf returns those of a workbook's first sheet, as A1=text.
func cellsOf(t *testing.T, folder *formattest.Folder, content []byte) (cells []string, err error) {
	t.Helper()
	info, err := folder.Put("t.xlsx", content)
	if err != nil {
		t.Fatal(err)
	}
	book, err := Open(t.Context(), folder.Env, info)
	if err != nil {
		return nil, err
	}

	rows := book.Rows(book.Tabs[0], WholeSheet)
	more, err := rows.Next()
	for ; more; more, err = rows.Next() {
		for _, c := range rows.Cells {
			cells = append(cells, CellName(c.Column, rows.Number)+"="+string(c.Text))
		}
	}
	return cells, errors.Join(err, book.Close())
}

const sampleStrings = `<si><r><t>東</t></r><r><rPr><b/></rPr><t>京</t></r><rPh><t>トウキョウ</t></rPh></si><si/>`

var sampleRows = map[string]string{
	`<x:row><x:c><x:v>1</x:v></x:c><x:c/><x:c><x:v>2.0</x:v></x:c></x:row>`:                        "A1=1 C1=2",
	`<row r = '3'><c r="AA3" t="s"><v>0</v></c><c t="s"><v>1</v></c></row>`:                        "AA3=東京",
	`<row><c t="inlineStr"><is><t>_x0041__x005F_x0042__xD83D__xDE00_&#x43;&lt;</t></is></c></row>`: "A1=A_x0042_😀C<",
	`<row><c t="str"><f>x</f><v><![CDATA[<a>]]><!-- > -->b</v></c><c t="str"><f/><v/></c></row>`:   "A1=<a>b",
	`<row><c><v>0.30000000000000004</v></c><c><v>1E-3</v></c><c><v>-1.5E+30</v></c></row>`:         "A1=0.3 B1=0.001 C1=-1.5e+30",
	`<row><c s="1"><v>59</v></c><c s="1"><v>61</v></c></row>`:                                      "A1=1900-02-28 B1=1900-03-01",
	`<row><c s="2"><v>-1.5</v></c></row>`:                                                          "A1=-36:00:00",
	`<row><c s="1"><v>60</v></c></row>`:                                                            "A1=is 1900-02-29",
	`<row><c s="1" t="d"><v>2024-01-31T00:00:00</v></c><c t="b"><v>1</v></c></row>`:                "A1=2024-01-31 B1=true",
	`<row r="2"/><row r="1"/>`:         "out of order",
	`<row><c t="s"><v>2</v></c></row>`: "beyond its 2",
	`<row><c><v>1</v>`:                 "ends too early",
}

func TestReadCells(t *testing.T) {
	folder := formattest.NewFolder(t)
	for rows, want := range sampleRows {
		cells, err := cellsOf(t, folder, packedBook(t, rows, sampleStrings))
		if got := fmt.Sprint(cells, err); !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", rows, got, want)
		}
	}
}

func TestDamageIsNeverAnotherResult(t *testing.T) {
	folder := formattest.NewFolder(t)
	sound := packedBook(t, `<row><c t="s"><v>0</v></c><c s="1"><v>61</v></c></row>`, sampleStrings)
	for at := 0; at < len(sound); at += 3 {
		flipped := bytes.Clone(sound)
		flipped[at] ^= 1
		for _, content := range [][]byte{flipped, sound[:at]} {
			cells, err := cellsOf(t, folder, content)
			if err == nil && fmt.Sprint(cells) != "[A1=東京 B1=1900-03-01]" || err != nil && !strings.Contains(err.Error(), "t.xlsx") {
				t.Fatalf("damage at byte %d gives %v, %v", at, cells, err)
			}
		}
	}
}

func TestSharedStringsSpill(t *testing.T) {
	const count, stride = 20_000, 7919
	text := func(n int) string { return fmt.Sprintf("%0500d", n) }
	var rows, shared strings.Builder
	for i := range count {
		fmt.Fprintf(&shared, "<si><t>%s</t></si>", text(i))
		fmt.Fprintf(&rows, `<row><c t="s"><v>%d</v></c></row>`, i*stride%count)
	}

	folder := formattest.NewFolder(t)
	cells, err := cellsOf(t, folder, packedBook(t, rows.String(), shared.String()))
	if err != nil || len(cells) != count {
		t.Fatalf("%d cells, %v", len(cells), err)
	}
	for i, got := range cells {
		if want := CellName(1, i+1) + "=" + text(i*stride%count); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	if peak := folder.Memory.Peak(); peak == 0 || peak > int64(shared.Len()/2) || folder.Memory.Used() != 0 {
		t.Errorf("%d bytes were reserved at the peak, and %d still are", peak, folder.Memory.Used())
	}
}

func FuzzRows(f *testing.F) {
	for rows := range sampleRows {
		f.Add(rows, sampleStrings)
	}
	folder := formattest.NewFolder(f)
	f.Fuzz(func(t *testing.T, rows, shared string) {
		_, err := cellsOf(t, folder, packedBook(t, rows, shared))
		if err != nil && !strings.Contains(err.Error(), "t.xlsx") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
