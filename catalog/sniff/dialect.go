package sniff

import (
	"bytes"
	"slices"

	"mrsql/internal/format/delimited"
)

// votingRows is how many rows have a say in the dialect and the header.
const votingRows = 200

// separators are those that are looked for. Where two do equally well the earlier wins, as it is
// less likely to be part of a value.
var separators = []string{"\x01", "\t", ";", "|", ","}

// sepLine returns the separator that a first line like Excel's `sep=;` gives.
func sepLine(line []byte) (string, bool) {
	line = bytes.Trim(line, `"`)
	if len(line) != len("sep=;") || !bytes.EqualFold(line[:4], []byte("sep=")) {
		return "", false
	}
	return string(line[4:]), true
}

// trial is the text of a file, read in one dialect.
type trial struct {
	dialect delimited.Dialect
	rows    []row
	// width is the commonest number of fields above one, and agreeing how many rows have it.
	width, agreeing int
}

// chooseDialect returns the trial of the separator that gives the most rows the same number of
// fields, or of none.
func (s *sniffer) chooseDialect(separator string) *trial {
	if s.hints.Dialect.IsPadded() {
		return s.try("")
	}
	if separator != "" {
		return s.try(separator)
	}
	var best *trial
	for _, separator := range separators {
		if !bytes.Contains(s.text, []byte(separator)) {
			continue
		}
		if t := s.try(separator); s.isTable(t) && (best == nil || s.beats(t, best)) {
			best = t
		}
	}
	if best == nil {
		return s.try("")
	}
	return best
}

// dialectWith returns the dialect that the hints and the text give to a separator.
func (s *sniffer) dialectWith(separator string) delimited.Dialect {
	d := s.hints.Dialect
	d.Separator = separator
	oftenUnquoted := separator == "\t" || separator == "" && !d.Aligned
	switch {
	case s.hints.QuoteGiven, d.Widths != nil:
	case d.Unescape && (oftenUnquoted || separator == "\x01"): // Such a dump leaves the quotes in its values as they are.
	default:
		d.Quote, d.LooseQuotes = '"', oftenUnquoted
	}
	if d.Unescape {
		d.Escape = '\\'
		return d
	}
	if !s.hints.EscapeGiven && s.escapesByBackslash(d) {
		d.Escape = '\\'
	}
	d.SpaceAfter = s.spacesAfterSeparators(d)
	return d
}

func (s *sniffer) try(separator string) *trial {
	d := s.dialectWith(separator)
	t := &trial{dialect: d, rows: s.read(d)}
	t.width, t.agreeing = commonWidth(t.rows, len(s.hints.Columns))
	if !s.hints.SkipGiven && t.width != len(s.hints.Columns) {
		t.lookPastPreamble()
	}
	return t
}

// lookPastPreamble is the rule for a short table below many lines of key and value, as in a bank
// statement: the width is that of a wider header, after a blank row, that all further rows have.
func (t *trial) lookPastPreamble() {
	for i := 1; i < min(len(t.rows)-1, mostTitles); i++ {
		header, body := &t.rows[i], t.rows[i+1:]
		width := len(header.fields)
		if header.afterBlank && !header.has(t.width) && width > t.width &&
			!slices.ContainsFunc(body, func(r row) bool { return !r.has(width) }) && vote(header, kindsOf(body, width)).isClearHeader() {
			t.width, t.agreeing = width, len(body)+1
			return
		}
	}
}

// escapesByBackslash is the rule for MySQL's `"a \"b\""`: it holds if doubled quotes make no sense of
// the text, and backslashes do.
func (s *sniffer) escapesByBackslash(d delimited.Dialect) bool {
	if d.Quote == 0 || !bytes.Contains(s.text, []byte{'\\', d.Quote}) {
		return false
	}
	flawed := func(escape byte) bool {
		d.Escape, d.LooseQuotes = escape, false
		for r := delimited.NewRecords(d, s.text, s.final); r.Scan(); {
			if r.Flaw != delimited.Sound {
				return true
			}
		}
		return false
	}
	return flawed(0) && !flawed('\\')
}

// spacesAfterSeparators is the rule that spaces are data, unless one follows every separator.
// A few quoted fields may go without, as most readers see a quote only right after the separator.
func (s *sniffer) spacesAfterSeparators(d delimited.Dialect) bool {
	if d.Separator == "" || d.Separator[len(d.Separator)-1] == ' ' || !bytes.Contains(s.text, []byte(d.Separator+" ")) {
		return false
	}
	d.SpaceAfter = true
	spaced, excused := 0, 0
	for r := delimited.NewRecords(d, s.text, s.final); r.Scan(); {
		for _, f := range r.Fields[1:] {
			switch {
			case r.Blank, f.Start == r.End:
			case s.text[f.Start-1] == ' ':
				spaced++
			case f.Quoted:
				excused++
			default:
				return false
			}
		}
	}
	return spaced > 2*excused
}

// commonWidth returns the number of fields above one that most rows have, or wanted if any has that.
func commonWidth(rows []row, wanted int) (width, agreeing int) {
	count := func(width int) (n int) {
		for i := range rows {
			if rows[i].has(width) {
				n++
			}
		}
		return n
	}
	if wanted > 1 {
		if n := count(wanted); n > 0 {
			return wanted, n
		}
	}
	width = 1
	for i := range rows {
		if w := len(rows[i].fields); w > 1 && w != width && (i == 0 || w != len(rows[i-1].fields)) {
			if n := count(w); n > agreeing {
				width, agreeing = w, n
			}
		}
	}
	return width, agreeing
}

// isTable reports whether a separator divides the file. It does if most rows agree on their width;
// a few more cases count, because an error about a ragged row beats a silent single column.
func (s *sniffer) isTable(t *trial) bool {
	if t.agreeing == 0 {
		return false
	}
	divided := 0
	for i := range t.rows {
		if len(t.rows[i].fields) > 1 {
			divided++
		}
	}
	firstDivided := len(t.rows[0].fields) > 1
	switch {
	case t.width == len(s.hints.Columns):
		return true
	case t.isProse():
		return false
	case 2*t.agreeing > len(t.rows):
		return true
	case firstDivided && (divided == len(t.rows) || len(t.rows) == 2 || s.hints.Ragged):
		return true
	}
	// A short table may be outnumbered by the titles above it.
	table := t.rows[len(t.rows)-t.agreeing:]
	if _, agreeing := commonWidth(table, t.width); agreeing < len(table) {
		return false
	}
	return vote(&table[0], kindsOf(table[1:], t.width)).isClearHeader()
}

// isProse is the rule that a name above lines like "Ng, Ana" heads one column, and is no title above two.
func (t *trial) isProse() bool {
	if t.dialect.Separator != "," || !t.dialect.SpaceAfter || len(t.rows[0].fields) > 1 {
		return false
	}
	return !t.rows[t.firstWhole()].afterBlank && !t.isHeaded()
}

// firstWhole returns the number of the first row of the common width.
func (t *trial) firstWhole() int {
	return slices.IndexFunc(t.rows, func(r row) bool { return r.has(t.width) })
}

// isHeaded reports whether the first row of the common width is evidently a header.
func (t *trial) isHeaded() bool {
	first := t.firstWhole()
	return vote(&t.rows[first], kindsOf(t.rows[first+1:], t.width)).isClearHeader()
}

// beats settles between two separators that both divide the file: by the declared width, below titles
// by which gives a header, by how many rows agree, and by how many cells are then not text.
func (s *sniffer) beats(t, best *trial) bool {
	if declared := len(s.hints.Columns); (t.width == declared) != (best.width == declared) {
		return t.width == declared
	}
	if headed := t.isHeaded(); headed != best.isHeaded() && t.agreeing < len(t.rows) && best.agreeing < len(best.rows) {
		return headed
	}
	if t.agreeing != best.agreeing {
		return t.agreeing > best.agreeing
	}
	return t.merit() > best.merit()
}

// merit is the share of cells that are not text, less that of rows with a broken quote.
func (t *trial) merit() float64 {
	var cells, typed, flawed float64
	for i := range t.rows {
		r := &t.rows[i]
		if r.flawed {
			flawed++
		}
		for j := range r.fields {
			cells++
			if kindOf(r.cell(j)) > wordKind {
				typed++
			}
		}
	}
	return typed/cells - flawed/float64(len(t.rows))
}
