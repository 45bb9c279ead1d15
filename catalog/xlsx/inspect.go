package xlsx

import (
	"context"
	"errors"
	"strings"

	"mrsql/catalog/csv"
	"mrsql/catalog/sniff"
	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/format/xlsx"
)

// surveyedRows is how many rows say which columns a table has, until a later one disproves them.
const surveyedRows = 2048

// Inspect implements source.Reader.
func (r *Reader) Inspect(ctx context.Context, in *source.Inspection) (schema *source.Schema, err error) {
	book, err := xlsx.Open(ctx, in.Env, in.File)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, book.Close()) }()

	tab, err := findTab(book, in.File.Name, r.Sheet)
	if err != nil {
		return nil, err
	}
	area, err := r.findArea(book, tab)
	if err != nil {
		return nil, err
	}
	filled, err := survey(book.Rows(tab, area), in.Whole)
	if err != nil {
		return nil, err
	}

	unread := ""
	if r.Sheet == "" {
		unread = otherTabs(book, tab)
	}
	if filled.rows == 0 && unread != "" && r.Skipped() == "" {
		return nil, fault.New(fault.Data, "%s: found no cells; %s", in.File.Name, unread)
	} else if filled.rows == 0 {
		return nil, nil
	}

	layout := &Layout{Sheet: tab.Name, Area: area, Left: filled.left, Right: filled.right, CommaColumns: filled.commaColumns}
	schema, err = r.inspectText(ctx, in, book, layout, filled)
	if schema != nil && unread != "" {
		schema.Notices = append(schema.Notices, unread)
	}
	return schema, err
}

// findArea returns the cells that range, skip and skip_footer leave.
func (r *Reader) findArea(book *xlsx.Book, tab xlsx.Tab) (xlsx.Area, error) {
	area := xlsx.WholeSheet
	if r.Range != "" {
		area, _ = xlsx.ParseArea(r.Range)
	}
	area.Top = max(area.Top, min(r.Table.Skip, area.Bottom)+1)
	if r.SkipFooter == 0 {
		return area, nil
	}

	// last holds the numbers of the footer's rows, and of the one before them.
	var last []int
	rows := book.Rows(tab, area)
	more, err := rows.Next()
	for ; more; more, err = rows.Next() {
		last = append(last[max(len(last)-r.SkipFooter, 0):], rows.Number)
	}
	area.Bottom = 0
	if len(last) > r.SkipFooter {
		area.Bottom = last[0]
	}
	return area, err
}

// extent is where a sheet has cells.
type extent struct {
	top, left, right int
	// rows is an estimate if sampled is set.
	rows    float64
	sampled bool
	// commaColumns is for the Layout.
	commaColumns map[int]bool
}

func survey(rows *xlsx.Rows, whole bool) (extent, error) {
	e := extent{commaColumns: map[int]bool{}}
	more, err := rows.Next()
	for ; more; more, err = rows.Next() {
		first, last := rows.Cells[0].Column, rows.Cells[len(rows.Cells)-1].Column
		if e.rows == 0 {
			e.top, e.left = rows.Number, first
		}
		e.left, e.right = min(e.left, first), max(e.right, last)
		for _, c := range rows.Cells {
			if c.Kind == xlsx.TextCell && sniff.SuggestsDecimalComma(c.Text) {
				e.commaColumns[c.Column] = true
			}
		}
		e.rows++
		if e.rows == surveyedRows && !whole {
			e.rows, e.sampled = e.rows/rows.Progress(), true
			break
		}
	}
	return e, err
}

// inspectText has the reader of delimited text find the header and the types.
func (r *Reader) inspectText(
	ctx context.Context, in *source.Inspection, book *xlsx.Book, layout *Layout, filled extent,
) (*source.Schema, error) {
	name := in.File.Name
	text := sheetText{name: name, layout: layout, open: func() (*xlsx.Book, error) { return book, nil }}
	textIn := *in
	textIn.File = textInfo(name)
	textIn.Env.FS = sheetFS{FS: in.Env.FS, texts: map[string]sheetText{name: text}}

	reader := r.textReader()
	// In a single column an empty line is a NULL, which those above the table are not.
	if reader.SkipGiven || layout.Area.Top > 1 || filled.left == filled.right {
		reader.Skip, reader.SkipGiven = filled.top-1, true
	}
	schema, err := reader.Inspect(ctx, &textIn)
	if schema == nil || err != nil {
		return nil, err
	}

	layout.Text = schema.Layout.(*csv.Layout)
	layout.Text.File.Function, layout.Text.File.Options = function, r.spelledOptions()
	schema.Layout, schema.Separator = layout, ""
	if filled.sampled {
		schema.Rows, schema.Open = filled.rows, true
	}
	schema.Rows = min(schema.Rows, filled.rows)
	for i, notice := range schema.Notices {
		schema.Notices[i] = strings.ReplaceAll(notice, "read_csv(…", "read_xlsx(…")
	}
	return schema, nil
}
