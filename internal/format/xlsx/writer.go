package xlsx

import (
	"archive/zip"
	"bufio"
	"bytes"
	"io"
	"strconv"

	"github.com/klauspost/compress/flate"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// What one sheet of Excel holds. A text's length is in UTF-16 code units.
const (
	sheetRowLimit    = 1 << 20
	sheetColumnLimit = 1 << 14
	cellTextLimit    = 1<<15 - 1
)

// A row's number is known only when it is written. So an encoded row has rowNumberMark wherever the number
// belongs, and ends with rowEndMark. XML can hold neither byte.
const (
	rowNumberMark = "\x00"
	rowEndMark    = "\x01"
)

const (
	sheetBufferSize = 64 << 10
	// deflaterSize is about what a compressor holds.
	deflaterSize = 1 << 20
)

// writer streams a workbook of one sheet. Texts stand in their cells, since a table of shared strings
// would grow with the rows.
type writer struct {
	archive   *zip.Writer
	sheetName string
	columns   []outputColumn
	// header is the encoded row of names, if there is one.
	header []byte
	// sheet is nil until the first Write.
	sheet *bufio.Writer
	rows  int
}

// NewWriter returns a writer of a workbook with one sheet, whose first row holds the names if hasHeader is set.
func NewWriter(w io.Writer, fields []types.Field, sheetName string, hasHeader bool) (format.Writer, error) {
	if err := checkSheetName(sheetName); err != nil {
		return nil, err
	}
	if len(fields) > sheetColumnLimit {
		return nil, fault.New(fault.Query, "a sheet holds %d columns, and the result has %d; write fewer, or a .csv",
			sheetColumnLimit, len(fields))
	}
	book := &writer{archive: zip.NewWriter(w), sheetName: sheetName}
	book.archive.RegisterCompressor(zip.Deflate, func(member io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(member, flate.DefaultCompression)
	})
	for i, field := range fields {
		book.columns = append(book.columns, newOutputColumn(i, field))
	}
	if !hasHeader {
		return book, nil
	}
	return book, book.encodeHeader()
}

const (
	encodedRowStart = `<row r="` + rowNumberMark + `">`
	encodedRowEnd   = `</row>` + rowEndMark
)

func (w *writer) encodeHeader() (err error) {
	row := []byte(encodedRowStart)
	for _, column := range w.columns {
		row, err = column.appendText(row, []byte(column.name), headerLook)
		if err != nil {
			return err
		}
	}
	row = append(row, encodedRowEnd...)
	w.header = row
	return nil
}

func (w *writer) BufferSize() int64 { return deflaterSize + sheetBufferSize }

func (w *writer) Encode(dst []byte, b *vector.Batch) (_ []byte, err error) {
	var scratch []byte
	for row := range b.Len {
		dst = append(dst, encodedRowStart...)
		for c, v := range b.Columns {
			if v.IsNull(row) {
				continue
			}
			dst, err = w.columns[c].appendCell(dst, v, row, &scratch)
			if err != nil {
				return nil, err
			}
		}
		dst = append(dst, encodedRowEnd...)
	}
	return dst, nil
}

func (w *writer) Write(chunk []byte) error {
	if w.sheet == nil {
		if err := w.start(); err != nil {
			return err
		}
	}
	for len(chunk) > 0 {
		var row []byte
		row, chunk, _ = bytes.Cut(chunk, []byte(rowEndMark))
		if err := w.writeRow(row); err != nil {
			return err
		}
	}
	return nil
}

// start writes all that precedes the result's rows.
func (w *writer) start() error {
	for _, part := range fixedParts(w.sheetName) {
		member, err := w.createPart(part.name)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(member, xmlDeclaration+part.content); err != nil {
			return err
		}
	}

	member, err := w.createPart(writtenSheetPart)
	if err != nil {
		return err
	}
	w.sheet = bufio.NewWriterSize(member, sheetBufferSize)
	if _, err := w.sheet.WriteString(xmlDeclaration + sheetOpening(w.columns)); err != nil {
		return err
	}
	return w.Write(w.header)
}

func (w *writer) createPart(name string) (io.Writer, error) {
	// The first day that a zip file can name, so that the same rows give the same bytes.
	const firstOfJanuary1980 = 1<<5 | 1
	header := &zip.FileHeader{Name: name, Method: zip.Deflate}
	header.ModifiedDate = firstOfJanuary1980 //nolint:staticcheck // Modified would add an extra field to each part.
	return w.archive.CreateHeader(header)
}

func (w *writer) writeRow(row []byte) error {
	if w.rows == sheetRowLimit {
		return fault.New(fault.Data, "a sheet holds %d rows, with its header, and the result has more; "+
			"divide it with PARTITION_BY, or write a .csv", sheetRowLimit)
	}
	w.rows++
	number := strconv.Itoa(w.rows)
	for {
		piece, rest, hasMark := bytes.Cut(row, []byte(rowNumberMark))
		if _, err := w.sheet.Write(piece); err != nil || !hasMark {
			return err
		}
		if _, err := w.sheet.WriteString(number); err != nil {
			return err
		}
		row = rest
	}
}

func (w *writer) Close() error {
	if err := w.Write(nil); err != nil {
		return err
	}
	if _, err := w.sheet.WriteString(sheetClosing); err != nil {
		return err
	}
	if err := w.sheet.Flush(); err != nil {
		return err
	}
	return w.archive.Close()
}
