package xlsx

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf8"

	"mrsql/internal/fault"
)

// CellKind is what a Cell's text stands for.
type CellKind uint8

// The kinds of cell.
const (
	// ValueCell is a number, a boolean, or a serial date or time in ISO 8601.
	ValueCell CellKind = iota
	TextCell
	// ErrorCell is one such as #DIV/0!.
	ErrorCell
	// DoubtfulCell is a formula whose stored result is 0, in a workbook that says it was not computed.
	DoubtfulCell
	// UnreadableCell has no value that can be given. Its text says why, and completes "the cell".
	UnreadableCell
)

// Cell is one that is not empty.
type Cell struct {
	Column int
	Kind   CellKind
	Text   []byte
}

// Rows walks the rows of a sheet that have something within an area.
type Rows struct {
	// Number and Cells are those of the row that Next found, until it is called again.
	Number int
	Cells  []Cell

	book   *Book
	tab    Tab
	area   Area
	markup *markup
	ended  bool
	// texts holds those of the row's cells, and stored the value of one as it is written.
	texts, stored []byte
}

// The depths of a worksheet's elements.
const (
	sheetDepth = iota + 1
	dataDepth
	rowDepth
	cellDepth
)

// Rows starts a walk over a sheet.
func (b *Book) Rows(tab Tab, area Area) *Rows {
	m := b.openPart(tab.part)
	if !m.childNamed(sheetDepth, "sheetData") {
		m.fail(errors.New("the part is no worksheet"))
	}
	return &Rows{book: b, tab: tab, area: area, markup: m}
}

// Progress returns the share of the sheet that was read.
func (r *Rows) Progress() float64 {
	read := r.markup.consumed - int64(len(r.markup.window))
	return float64(read) / float64(r.book.parts[partKey(r.tab.part)].UncompressedSize64)
}

// Place names a cell of the current row for a message.
func (r *Rows) Place(column int) string {
	return fmt.Sprintf("%s, sheet %q, cell %s", r.book.name, r.tab.Name, CellName(column, r.Number))
}

// Next moves to the next row. Before it reports that there is none, it has compared the checksums of all it read.
func (r *Rows) Next() (bool, error) {
	m := r.markup
	for !r.ended && m.childNamed(dataDepth, "row") {
		if r.book.ctx.Err() != nil {
			return false, context.Cause(r.book.ctx)
		}
		r.numberRow()
		if r.Number < r.area.Top || r.Number > r.area.Bottom {
			continue
		}
		if err := r.readCells(); err != nil {
			return false, err
		}
		if len(r.Cells) > 0 && m.err == nil {
			return true, nil
		}
	}

	r.ended = true
	if err := r.book.finishPart(r.tab.part, m); err != nil {
		return false, err
	}
	return false, r.book.checkShared()
}

func (r *Rows) numberRow() {
	m, number := r.markup, r.Number+1
	for name, value := m.nextAttribute(); name != nil; name, value = m.nextAttribute() {
		if string(name) == "r" {
			number, _ = parseIndex(value)
			break
		}
	}
	if number <= r.Number || number > WholeSheet.Bottom {
		m.fail(fmt.Errorf("the row after row %d is out of order", r.Number))
	}
	r.Number = number
}

func (r *Rows) readCells() error {
	r.Cells, r.texts = r.Cells[:0], r.texts[:0]
	account := r.book.strings.texts.env.Memory
	for column := 0; r.markup.childNamed(rowDepth, "c"); {
		head := r.readCellHead(column)
		column = head.column
		if column < r.area.Left || column > r.area.Right {
			continue
		}

		from := len(r.texts)
		kind, err := r.readCell(head)
		if err == nil && len(r.texts) > longestToken {
			err = account.CheckValue(fmt.Sprintf("row %d of %s", r.Number, r.book.name), int64(len(r.texts)))
		}
		if err != nil {
			return err
		}
		text := r.texts[from:]
		if kind == TextCell && !utf8.Valid(text) {
			return fault.New(fault.Data, "%s is damaged: its text is not valid UTF-8", r.Place(column))
		}
		if len(text) > 0 {
			r.Cells = append(r.Cells, Cell{Column: column, Kind: kind, Text: text})
		}
	}
	return nil
}

// storedAs is how a cell holds its value.
type storedAs uint8

const (
	asUnknown storedAs = iota
	asNumber
	asShared
	asInline
	asResult
	asBool
	asError
	asISO
)

func parseStoredAs(attribute []byte) storedAs {
	switch string(attribute) {
	case "n", "":
		return asNumber
	case "s":
		return asShared
	case "inlineStr":
		return asInline
	case "str":
		return asResult
	case "b":
		return asBool
	case "e":
		return asError
	case "d":
		return asISO
	}
	return asUnknown
}

// cellHead is what the attributes of a cell say.
type cellHead struct {
	column  int
	stored  storedAs
	display display
}

func (r *Rows) readCellHead(previous int) cellHead {
	m, head, style := r.markup, cellHead{column: previous + 1, stored: asNumber}, 0
	for name, value := m.nextAttribute(); name != nil; name, value = m.nextAttribute() {
		switch string(name) {
		case "r":
			column, row, ok := splitReference(value)
			if !ok || row != r.Number {
				m.fail(fmt.Errorf("row %d has the cell %.12q", r.Number, value))
			}
			head.column = column
		case "t":
			head.stored = parseStoredAs(value)
		case "s":
			style, _ = parseIndex(value)
		}
	}

	if head.column <= previous || head.column > WholeSheet.Right {
		m.fail(fmt.Errorf("the cells of row %d are out of order", r.Number))
	}
	if 0 <= style && style < len(r.book.displays) {
		head.display = r.book.displays[style]
	} else if style != 0 {
		m.fail(fmt.Errorf("a cell of row %d has a format that the workbook lacks", r.Number))
	}
	return head
}

// readCell appends the text of the cell that has just started.
func (r *Rows) readCell(head cellHead) (CellKind, error) {
	m := r.markup
	var hasFormula, hasValue, isInline bool
	r.stored = r.stored[:0]
	for m.child(cellDepth) {
		switch string(m.name) {
		case "v":
			r.stored, hasValue = m.appendText(r.stored[:0]), true
		case "f":
			hasFormula = true
		case "is":
			r.texts, isInline = appendRichText(r.texts, m), true
		}
	}

	isEmptyResult := hasValue && head.stored == asResult
	switch {
	case isInline, m.err != nil:
		return TextCell, nil
	case len(r.stored) == 0 && hasFormula && !isEmptyResult:
		return r.unreadable("has a formula without a stored result; open the workbook in a spreadsheet program and save it"), nil
	case len(r.stored) == 0:
		return ValueCell, nil
	}

	kind, err := r.appendStored(head)
	if kind == ValueCell && hasFormula && r.book.recalculates && string(r.stored) == "0" {
		kind = DoubtfulCell
	}
	return kind, err
}

func (r *Rows) appendStored(head cellHead) (kind CellKind, err error) {
	switch head.stored {
	case asNumber:
		var flaw error
		r.texts, flaw = head.display.appendValue(r.texts, r.stored, r.book.from1904)
		if flaw != nil {
			kind = r.unreadable(flaw.Error())
		}
	case asShared:
		number, ok := parseIndex(r.stored)
		if !ok {
			return r.unreadable(errNoNumber.Error()), nil
		}
		kind = TextCell
		r.texts, err = r.book.appendShared(r.texts, int64(number))
	case asInline, asResult:
		kind = TextCell
		r.texts = unescapeCodes(append(r.texts, r.stored...), len(r.texts))
	case asBool:
		truth, flaw := strconv.ParseBool(string(r.stored))
		if flaw != nil {
			return r.unreadable("is damaged: its value is neither true nor false"), nil
		}
		r.texts = strconv.AppendBool(r.texts, truth)
	case asError:
		kind = ErrorCell
		r.texts = append(r.texts, r.stored...)
	case asISO:
		kind = TextCell
		r.texts = head.display.appendISO(r.texts, r.stored)
	case asUnknown:
		kind = r.unreadable("is damaged: its type is unknown")
	}
	return kind, err
}

func (r *Rows) unreadable(why string) CellKind {
	r.texts = append(r.texts, why...)
	return UnreadableCell
}
