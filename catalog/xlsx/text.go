package xlsx

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sync"

	"mrsql/internal/fault"
	"mrsql/internal/format/cell"
	"mrsql/internal/format/xlsx"
	"mrsql/internal/storage"
)

// errorMarker stands for any error cell in the text of a sheet, where it means NULL.
const errorMarker = "#N/A"

// sheetFS opens workbooks as the texts of their sheets.
type sheetFS struct {
	storage.FS
	texts map[string]sheetText
}

func (s sheetFS) Open(_ context.Context, name string) (storage.File, error) {
	return &textFile{sheetText: s.texts[name]}, nil
}

func textInfo(name string) storage.Info { return storage.Info{Name: name, Stream: true} }

// sheetText says how to turn a sheet into CSV. Rows that are empty or left out become empty lines, so that
// lines count as rows do.
type sheetText struct {
	name   string
	layout *Layout
	open   func() (*xlsx.Book, error)
	// ownsBook is set if the text closes what open returns.
	ownsBook bool
	// table is the ID for a fault.Disproved. It is "" in an inspection, which passes over cells beside the table.
	table string
	// notify may be nil.
	notify func(string)
}

// textFile is the stream of a sheetText. It has its workbook open only from its first read to its last.
type textFile struct {
	sheetText

	mu   sync.Mutex
	book *xlsx.Book
	rows *xlsx.Rows
	// pending is the text that was made and not yet read, up to the row of the number line.
	pending bytes.Buffer
	line    int
	// err is what follows the pending text.
	err                    error
	toldError, toldDoubted bool
}

func (f *textFile) Info() (storage.Info, error) { return textInfo(f.name), nil }

func (f *textFile) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.err = io.ErrClosedPipe
	return f.release()
}

func (f *textFile) release() error {
	book := f.book
	f.book, f.rows = nil, nil
	if book == nil || !f.ownsBook {
		return nil
	}
	return book.Close()
}

func (f *textFile) ReadAt(p []byte, _ int64) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	n := 0
	for n < len(p) {
		if f.pending.Len() == 0 && f.err != nil {
			f.pending = bytes.Buffer{}
			return n, f.err
		}
		if f.pending.Len() == 0 {
			f.err = f.addRow()
		}
		n += copy(p[n:], f.pending.Next(len(p)-n))
	}
	return n, nil
}

func (f *textFile) start() (err error) {
	f.book, err = f.open()
	if err != nil {
		return err
	}
	tab, err := findTab(f.book, f.name, f.layout.Sheet)
	if err == nil {
		f.rows = f.book.Rows(tab, f.layout.Area)
	}
	return err
}

// addRow adds the next row to the pending text, or returns io.EOF.
func (f *textFile) addRow() error {
	if f.rows == nil {
		if err := f.start(); err != nil {
			return err
		}
	}
	more, err := f.rows.Next()
	if err != nil {
		return err
	}
	if !more {
		return cmp.Or(f.release(), io.EOF)
	}

	f.pending.Reset()
	text := f.pending.AvailableBuffer()
	for f.line++; f.line < f.rows.Number; f.line++ {
		text = append(text, '\n')
	}
	text, err = f.appendCells(text)
	if err == nil {
		f.pending.Write(text)
	}
	return err
}

func (f *textFile) appendCells(text []byte) ([]byte, error) {
	column := f.layout.Left
	for _, c := range f.rows.Cells {
		if c.Column < f.layout.Left || c.Column > f.layout.Right {
			if f.table == "" {
				continue
			}
			return nil, f.errBeside(c)
		}
		for ; column < c.Column; column++ {
			text = append(text, ',')
		}

		switch c.Kind {
		case xlsx.ValueCell:
			text = f.appendValue(text, c)
		case xlsx.TextCell:
			text = appendField(text, c.Text, f.line == 1)
		case xlsx.ErrorCell:
			text = append(text, errorMarker...)
			f.tellOnce(&f.toldError, c, "is an error; this and any other such cell is read as NULL")
		case xlsx.DoubtfulCell:
			text = append(text, c.Text...)
			f.tellOnce(&f.toldDoubted, c, "is stored for a formula that may never have been computed; "+
				"recalculate the workbook in a spreadsheet program and save it")
		case xlsx.UnreadableCell:
			return nil, fault.New(fault.Data, "%s %s; range, skip or skip_footer can leave the cell out", f.rows.Place(c.Column), c.Text)
		}
	}
	for ; column < f.layout.Right; column++ {
		text = append(text, ',')
	}
	return append(text, '\n'), nil
}

// appendValue gives a number such as 1.234 a fourth decimal among texts such as 2.500,75, whose style would make thousands of it.
func (f *textFile) appendValue(text []byte, c xlsx.Cell) []byte {
	text = append(text, c.Text...)
	if f.layout.CommaColumns[c.Column] && threeDecimals.Match(c.Text) {
		text = append(text, '0')
	}
	return text
}

var threeDecimals = regexp.MustCompile(`^-?[1-9]\d{0,2}\.\d{3}$`)

func (f *textFile) errBeside(c xlsx.Cell) error {
	err := fault.New(fault.Disproved, "%s is beside the columns of the first rows; say where the table is with range",
		f.rows.Place(c.Column))
	err.Table = f.table
	return err
}

func (f *textFile) tellOnce(told *bool, c xlsx.Cell, what string) {
	if !*told && f.notify != nil {
		f.notify(fmt.Sprintf("%s: %s %s", f.rows.Place(c.Column), cell.Show(c.Text), what))
	}
	*told = true
}

// appendField quotes a text wherever it could be taken for something else: for the error marker, for padding
// or, in the first line, for a file's signature.
func appendField(dst, text []byte, inFirstLine bool) []byte {
	if !inFirstLine && text[0] != ' ' && text[0] != '#' && !slices.ContainsFunc(text, needsQuotes) {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	for _, c := range text {
		if c == '"' {
			dst = append(dst, '"')
		}
		dst = append(dst, c)
	}
	return append(dst, '"')
}

func needsQuotes(c byte) bool { return c == ',' || c == '"' || c < ' ' }
