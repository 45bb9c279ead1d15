package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

const (
	ellipsis = "…"
	// frame is the border and the padding that each column adds; the table adds one more border.
	frame = 3
	// narrowest is the width below which a column is left out rather than cut. A timestamp fits.
	narrowest = 19
	// narrowestWhole is that width where a column moves to the next table instead. A double that is held as text fits.
	narrowestWhole = 32
	// headerLines are the names and the types.
	headerLines = 2
)

// column is the cells of one column, from its name down.
type column struct {
	cells  []string
	width  int
	number bool
	// narrowest is the width that its text may be cut to.
	narrowest int
}

func (t *Table) draw() string {
	rows := slices.Concat(t.head, t.tail)
	footer := fmt.Sprintf("%d rows", t.rows)
	if t.rows == 1 {
		footer = "1 row"
	} else if t.rows > int64(len(rows)) {
		footer += fmt.Sprintf(" (%d shown)", len(rows))
		rows = slices.Insert(rows, len(t.head), slices.Repeat([]string{"⋮"}, len(t.fields)))
	}
	if t.screen.Whole {
		var boxes strings.Builder
		for _, panel := range panels(t.columns(rows), t.screen.Width) {
			boxes.WriteString(t.box(panel, len(rows)))
		}
		return boxes.String() + footer + "\n"
	}
	columns, shown := fit(t.columns(rows), t.screen.Width)
	if shown < len(t.fields) {
		footer += fmt.Sprintf(", %d columns (%d shown)", len(t.fields), shown)
	}
	return t.box(columns, len(rows)) + footer + "\n"
}

func (t *Table) box(columns []column, rows int) string {
	w := table.NewWriter()
	w.SetStyle(table.StyleLight)
	w.Style().Format.Header = text.FormatDefault
	configs := make([]table.ColumnConfig, len(columns))
	for i, c := range columns {
		configs[i] = table.ColumnConfig{Number: i + 1, Align: text.AlignLeft, AlignHeader: text.AlignLeft}
		if c.number {
			configs[i].Align, configs[i].AlignHeader = text.AlignRight, text.AlignRight
		}
	}
	w.SetColumnConfigs(configs)
	names, types := t.line(columns, 0), t.line(columns, 1)
	for i := range names {
		names[i] = fmt.Sprint(names[i], "\n", types[i])
	}
	w.AppendHeader(names)
	for i := range rows {
		w.AppendRow(t.line(columns, headerLines+i))
	}
	return w.Render() + "\n"
}

func (t *Table) columns(rows [][]string) []column {
	columns := make([]column, len(t.fields))
	for i, field := range t.fields {
		c := column{cells: []string{Visible(field.Name), field.Type.String()}, number: field.Type.IsNumber(), narrowest: narrowest}
		for _, row := range rows {
			c.cells = append(c.cells, row[i])
		}
		for _, cell := range c.cells {
			c.width = max(c.width, text.StringWidth(cell))
		}
		columns[i] = c
	}
	return columns
}

func (t *Table) line(columns []column, n int) table.Row {
	const faint, plain = "\x1b[2m", "\x1b[0m"
	row := make(table.Row, len(columns))
	for i, c := range columns {
		cell := clip(c.cells[n], c.width)
		if t.screen.Color && (n == 1 || n >= headerLines && c.cells[n] == nullCell) {
			cell = faint + cell + plain
		}
		row[i] = cell
	}
	return row
}

// least is the width that a column can be cut to. A cut number would read as another.
func (c column) least() int {
	least := min(c.width, c.narrowest)
	if c.number {
		for _, cell := range c.cells[headerLines:] {
			least = max(least, text.StringWidth(cell))
		}
	}
	return min(least, c.width)
}

// fit leaves out middle columns and cuts wide ones until the table is no wider than the screen. It
// also returns how many of the columns are left.
func fit(columns []column, screen int) ([]column, int) {
	if screen <= 0 {
		return columns, len(columns)
	}
	columns, shown := dropMiddle(columns, screen-1)
	if excess := leastWidth(columns) - screen; excess > 0 {
		columns[0].width = max(1, columns[0].least()-excess)
		columns[0].narrowest = columns[0].width
	}
	return cut(columns, screen), shown
}

// panels deals the columns out to tables that fit the screen. Each starts with the first column, uncut, which names the rows.
func panels(columns []column, screen int) (all [][]column) {
	if screen <= 0 {
		return [][]column{columns}
	}
	names := columns[0]
	names.narrowest = names.width
	room := screen - leastWidth([]column{names}) - frame
	panel := []column{names}
	for _, c := range columns[1:] {
		c.narrowest = max(1, min(narrowestWhole, room))
		if len(panel) > 1 && leastWidth(panel)+c.least()+frame > screen {
			all = append(all, cut(panel, screen))
			panel = []column{names}
		}
		panel = append(panel, c)
	}
	return append(all, cut(panel, screen))
}

// leastWidth is that of a table whose columns are all cut as far as they can be.
func leastWidth(columns []column) int {
	width := 1
	for _, c := range columns {
		width += c.least() + frame
	}
	return width
}

// cut gives each column its least width, and shares out the rest of the screen evenly.
func cut(columns []column, screen int) []column {
	room := screen - leastWidth(columns)
	widths := make([]int, len(columns))
	for i, c := range columns {
		widths[i] = c.least()
	}
	for grew := true; grew; {
		grew = false
		for i, c := range columns {
			if room > 0 && widths[i] < c.width {
				widths[i]++
				room--
				grew = true
			}
		}
	}
	for i := range columns {
		columns[i].width = widths[i]
	}
	return columns
}

// dropMiddle keeps columns from both ends in turn, and at least the first, while they fit at their least.
func dropMiddle(columns []column, room int) ([]column, int) {
	if leastWidth(columns)-1 <= room || len(columns) == 1 {
		return columns, len(columns)
	}
	gap := column{cells: slices.Repeat([]string{ellipsis}, len(columns[0].cells)), width: text.StringWidth(ellipsis), narrowest: narrowest}
	room -= gap.width + frame + columns[0].least() + frame
	left, right := 1, len(columns)
	for {
		next := left
		if left > len(columns)-right {
			next = right - 1
		}
		room -= columns[next].least() + frame
		if room < 0 {
			return slices.Concat(columns[:left], []column{gap}, columns[right:]), left + len(columns) - right
		}
		if next == left {
			left++
		} else {
			right--
		}
	}
}

func clip(cell string, width int) string {
	if text.StringWidth(cell) <= width {
		return cell
	}
	width -= text.StringWidth(ellipsis)
	for i, r := range cell {
		width -= text.RuneWidth(r)
		if width < 0 {
			return cell[:i] + ellipsis
		}
	}
	return cell
}
