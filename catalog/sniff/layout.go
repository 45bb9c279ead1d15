package sniff

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mrsql/internal/format/cell"
	"mrsql/internal/format/delimited"
	"mrsql/internal/format/text"
)

// EnoughRows is how many rows Find needs to be trusted, where a file has that many.
const EnoughRows = 8

// Presence is what is known beforehand about a header.
type Presence uint8

// What may be known about a header.
const (
	Unknown Presence = iota
	Present
	Absent
	// Unlikely is for a file whose fellows have none: it has one only on evidence.
	Unlikely
)

// Hints are what the user has settled.
type Hints struct {
	// Dialect holds what was given; its Separator may be "".
	Dialect                 delimited.Dialect
	QuoteGiven, EscapeGiven bool
	// AlignedGiven and UnescapeGiven spare the user a notice that names that option.
	AlignedGiven, UnescapeGiven bool
	Header                      Presence
	// Skip counts the lines above the table. If it is given no titles are looked for.
	Skip      int
	SkipGiven bool
	// Columns are the names of all the columns, or Names those of the first.
	Columns, Names []string
	// Declared files have a header only if it spells the Columns.
	Declared bool
	// Ragged is set if rows may be of any width, and Padded if short ones are filled.
	Ragged, Padded bool
}

// Layout is how a file is written, and where its rows start.
type Layout struct {
	Dialect delimited.Dialect
	// Width is the number of columns; 0 if the text has no row.
	Width int
	// TrailingSeparator is set if every row ends in a separator, which may also be one more column, empty so far.
	TrailingSeparator bool
	// These are for rows that all have one field more than the header. It is blank (BlankTrailer), or the
	// first, which then counts as a column (RowNames), or there is no telling, which is a Problem (OneNameShort).
	BlankTrailer, RowNames, OneNameShort bool
	Header                               Header
	// Names are the header's cells, and HeaderText all of it as written.
	Names      []string
	HeaderText string
	// Spelled is set if the header spells the names that the user gave.
	Spelled bool
	// Skip counts the lines above the header, or above the first row.
	Skip int
	// Start is the offset of the first row, and Lines counts the lines before it.
	Start, Lines int
	// Rows counts those that were looked at.
	Rows int
	// Notices tell of decisions that the user may want to overrule. They are about the file, and do not name it.
	Notices []string
	// Problem, if set, is why the header cannot be used. It starts with a line's number.
	Problem string
	// IsJSON is set if that is the Problem.
	IsJSON bool
}

type sniffer struct {
	hints Hints
	// text starts after the mark and the skipped lines. final is set if the file ends with it.
	text  []byte
	final bool
	// undeclaredHeader is set if a declared file starts with what looks like other names.
	undeclaredHeader bool
}

// Find decides the layout of a file from the head of its text; final says that it is all of it.
func Find(head []byte, final bool, hints Hints) Layout {
	var l Layout
	if !final {
		head = text.WholeLines(head)
	}
	l.Start, l.Skip = SkipLines(head, hints.Skip), hints.Skip
	separator := hints.Dialect.Separator
	if given, ok := sepLine(head[l.Start:text.LineEnd(head, l.Start)]); ok {
		l.Start = text.NextLine(head, l.Start)
		l.Skip++
		if separator == "" {
			separator = given
		}
	}
	l.Lines = l.Skip
	s := &sniffer{hints: hints, text: head[l.Start:], final: final}
	t := s.chooseDialect(separator)
	l.Dialect, l.Rows = t.dialect, len(t.rows)
	if l.Rows == 0 {
		return l
	}
	var at int
	at, l.Header = s.findHeader(t)
	s.measure(&l, t, t.rows[at:])
	l.Dialect.QuotesAll = s.quotesAll(&l, t.rows[at].start)
	if l.Header != NoHeader {
		s.takeHeader(&l, &t.rows[at])
		skipRuler(&l, t.rows[at:])
		l.IsJSON = !s.hints.QuoteGiven && strings.HasPrefix(strings.TrimLeft(l.HeaderText, "[ "), `{"`)
		s.placeExtraField(&l, &t.rows[at])
		l.Problem = cmp.Or(s.problem(&l, t.rows[at:]), l.Problem)
	}
	l.Notices = s.notices(&l, t, at)
	return l
}

// SkipLines returns the offset past a text's byte order mark and its first n lines.
func SkipLines(head []byte, n int) int {
	at := len(head) - len(bytes.TrimPrefix(head, []byte(text.Mark)))
	for ; n > 0 && at < len(head); n-- {
		at = text.NextLine(head, at)
	}
	return at
}

// measure sets the width: that of the declared columns, else the header's, else the commonest.
func (s *sniffer) measure(l *Layout, t *trial, rows []row) {
	l.Spelled = l.Header != NoHeader && s.spellsColumns(&rows[0])
	if len(s.hints.Columns) > 0 && !l.Spelled {
		l.Width = len(s.hints.Columns)
		return
	}
	if l.Dialect.Widths != nil {
		l.Width = len(l.Dialect.Widths)
		return
	}
	l.Width = t.width
	if l.Header != NoHeader {
		l.Width = len(rows[0].fields)
	}
	for i := 0; s.hints.Padded && i < len(rows); i++ {
		if !rows[i].has(l.Width) {
			l.Width = max(l.Width, len(rows[i].fields))
		}
	}
	allWider := !slices.ContainsFunc(rows[1:], func(r row) bool { return len(r.fields) != l.Width+1 || !r.trailing() })
	lastFilled := func(r row) bool {
		if len(r.fields) == l.Width {
			return !r.trailing()
		}
		return allWider && len(r.fields) > l.Width && len(r.cell(l.Width-1)) > 0
	}
	if l.Width > max(1, len(s.hints.Names)) && !slices.ContainsFunc(rows, lastFilled) && !s.fillsColumn(l, rows[len(rows)-1].next) {
		l.Width, l.TrailingSeparator = l.Width-1, true
	}
}

// fillsColumn reports whether any record from an offset on has something in the last column.
func (s *sniffer) fillsColumn(l *Layout, from int) bool {
	for r := delimited.NewRecords(l.Dialect, s.text[from:], s.final); r.Scan(); {
		if last := r.Fields[len(r.Fields)-1]; r.Count == l.Width && last.End > last.Start {
			return true
		}
	}
	return false
}

// quotesAll reports whether every field from an offset on is quoted, so that "" is how the file writes NULL.
func (s *sniffer) quotesAll(l *Layout, from int) bool {
	if s.text[from] != l.Dialect.Quote || l.Dialect.Unescape {
		return false
	}
	for r := delimited.NewRecords(l.Dialect, s.text[from:], s.final); r.Scan(); {
		bare := func(f delimited.Field) bool { return !f.Quoted }
		if (!r.Blank || l.Width == 1) && slices.ContainsFunc(r.Fields[:min(l.Width, len(r.Fields))], bare) {
			return false
		}
	}
	return true
}

func (s *sniffer) takeHeader(l *Layout, header *row) {
	r := delimited.NewRecords(l.Dialect, s.text[header.start:header.next], true)
	r.Scan()
	l.Names = make([]string, l.Width)
	for i := range min(l.Width, len(r.Fields)) {
		l.Names[i] = strings.TrimSpace(string(r.Cell(i)))
	}
	l.HeaderText = string(r.Text())
	l.Start, l.Skip, l.Lines = l.Start+header.next, l.Skip+header.line, l.Lines+header.lines
}

// skipRuler leaves out a line of dashes below the header of a padded table, which is the first of rows.
func skipRuler(l *Layout, rows []row) {
	if !l.Dialect.IsPadded() || len(rows) < 2 {
		return
	}
	header, ruler := &rows[0], &rows[1]
	line := ruler.text[ruler.start:ruler.end]
	if len(bytes.Trim(line, "-= \t")) == 0 && (bytes.Contains(line, []byte("--")) || bytes.Contains(line, []byte("=="))) {
		l.Start += ruler.next - header.next
		l.Lines += ruler.lines - header.lines
	}
}

// problem explains what a scan would miss, or blame on a row that is like all the others.
func (s *sniffer) problem(l *Layout, rows []row) string {
	header, body := &rows[0], rows[1:]
	if l.IsJSON {
		return fmt.Sprintf("line %d: this is JSON, not delimited text", l.Skip+1)
	}
	if header.flawed {
		return fmt.Sprintf("line %d: a quote in the header is not closed at the end of its field", l.Skip+1)
	}
	if s.hints.Ragged || len(s.hints.Columns) > 0 || len(body) < 2 || l.BlankTrailer || l.OneNameShort || l.Dialect.Widths != nil ||
		slices.ContainsFunc(body, func(r row) bool { return r.flawed || r.has(l.Width) || len(r.fields) < l.Width }) {
		return ""
	}
	return fmt.Sprintf("line %d: the row has %d fields divided by %q, but the header in line %d has %d, and no row is that short; "+
		"if that line is a title, leave it out with skip = %d; if the separator is another, name it with delim",
		l.Skip+1+body[0].line-header.line, len(body[0].fields), l.Dialect.Separator, l.Skip+1, l.Width, l.Skip+1)
}

func (s *sniffer) notices(l *Layout, t *trial, titles int) (notices []string) {
	if titles > 0 {
		first := &t.rows[0]
		notices = append(notices, fmt.Sprintf("skipped what is above the header in line %d, starting with %s; "+
			"choose the first line with read_csv(…, skip = N)",
			l.Skip+1, cell.Show(s.text[first.start:first.end])))
	}
	if l.Header == Disputed {
		notices = append(notices, fmt.Sprintf("line %d is taken as the header, though some of it looks like data; "+
			"if it is data, use read_csv(…, header = false)", l.Skip+1))
	}
	if s.undeclaredHeader {
		notices = append(notices, "the first row does not spell the declared names, so it is read as data; "+
			"if it is a header, declare the table WITH (header = true)")
	}
	if l.RowNames {
		notices = append(notices, "the header is one name short, so the first field is taken for the name of its row, as R writes it; "+
			"to name the columns otherwise, give all of them in read_csv(…, names = […])")
	}
	return append(notices, s.lookNotices(l, t)...)
}
