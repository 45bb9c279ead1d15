package sniff

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"mrsql/internal/format/delimited"
)

// lookNotices names the options for dialects that a file seems to have, and that are never guessed:
// each would change the values of a file that only happens to look so.
func (s *sniffer) lookNotices(l *Layout, t *trial) (notices []string) {
	if s.looksSingleQuoted(t) {
		notices = append(notices, "its values seem to be in single quotes, which are read as data; "+
			"if they are quotes, use read_csv(…, quote = '''')")
	}
	if s.looksEscaped(t) {
		notices = append(notices, `it seems to have a dump's backslash escapes, such as \N or \t, which are read as typed; `+
			"to decode them, use read_csv(…, unescape = true)")
	}
	if l.Dialect.Separator != "" || l.Dialect.IsPadded() || len(s.hints.Columns) == 1 {
		return notices
	}
	if advice := s.adviseOnSpaces(t); advice != "" {
		notices = append(notices, "read as one column; "+advice)
	}
	return notices
}

// adviseOnSpaces returns how spaces might divide a file of one column, or "".
func (s *sniffer) adviseOnSpaces(t *trial) string {
	padded := !s.hints.AlignedGiven && slices.ContainsFunc(t.rows, func(r row) bool {
		return bytes.Contains(r.text[r.start:r.end], []byte("  ")) || r.text[r.start] == ' '
	})
	if padded && s.runsWouldFit() {
		return "if runs of spaces divide it, use read_csv(…, aligned = true)"
	}
	if s.spacesWouldFit() {
		return "if spaces divide it, use read_csv(…, delim = ' ')"
	}
	if !padded {
		return ""
	}
	widths := gutterWidths(t.rows)
	if len(widths) < 2 {
		return ""
	}
	return "if it is aligned in columns, use read_csv(…, widths = " + SpellWidths(widths) + ")"
}

// spacesWouldFit reports whether single spaces divide every row alike.
func (s *sniffer) spacesWouldFit() bool {
	t := s.try(" ")
	return t.agreeing > 1 && t.agreeing == len(t.rows)
}

// runsWouldFit reports whether runs of spaces divide every row alike.
func (s *sniffer) runsWouldFit() bool {
	rows := s.read(delimited.Dialect{Aligned: true, Quote: '"', Comment: s.hints.Dialect.Comment})
	_, agreeing := commonWidth(rows, 0)
	return agreeing > 1 && agreeing == len(rows)
}

// gutterWidths returns the widths of the columns between which every row has two spaces, at the same place.
func gutterWidths(rows []row) (widths []int) {
	const fewestRows = 3
	if len(rows) < fewestRows {
		return nil
	}
	var used []bool
	for _, r := range rows {
		for place, c := range bytes.Runes(r.text[r.start:r.end]) {
			if place == len(used) {
				used = append(used, false)
			}
			used[place] = used[place] || c != ' '
		}
	}
	start := 0
	for place := slices.Index(used, true) + 3; place < len(used); place++ {
		if used[place] && !used[place-1] && !used[place-2] {
			widths = append(widths, place-start)
			start = place
		}
	}
	return append(widths, len(used)-start)
}

// SpellWidths returns the value of the option widths as SQL.
func SpellWidths(widths []int) string {
	spelled := make([]string, len(widths))
	for i, width := range widths {
		spelled[i] = strconv.Itoa(width)
	}
	return "[" + strings.Join(spelled, ", ") + "]"
}

// looksSingleQuoted reports whether ' would soundly quote a field in every other row, and " quotes none.
func (s *sniffer) looksSingleQuoted(t *trial) bool {
	if s.hints.QuoteGiven || t.dialect.Widths != nil || bytes.IndexByte(s.text, '\'') < 0 || countQuoted(t.rows) > 0 {
		return false
	}
	d := t.dialect
	d.Quote, d.LooseQuotes = '\'', false
	if s.escapesByBackslash(d) {
		d.Escape = '\\'
	}
	rows := s.read(d)
	quoted := countQuoted(rows)
	return quoted > 1 && 2*quoted >= len(rows) && !slices.ContainsFunc(rows, func(r row) bool { return r.flawed })
}

func countQuoted(rows []row) (n int) {
	for i := range rows {
		for _, f := range rows[i].fields {
			if f.Quoted {
				n++
			}
		}
	}
	return n
}

// looksEscaped reports whether unescape would change values of what seems to be a database's dump.
func (s *sniffer) looksEscaped(t *trial) bool {
	if s.hints.UnescapeGiven || t.dialect.IsPadded() || bytes.IndexByte(s.text, '\\') < 0 {
		return false
	}
	hasNulls := false
	for j, column := range kindsOf(t.rows, t.width) {
		isNull := func(r row) bool {
			return j < len(r.fields) && !r.fields[j].Quoted && string(r.cell(j)) == delimited.EscapedNull
		}
		if !slices.ContainsFunc(t.rows, isNull) {
			continue
		}
		if column.kind == wordKind { // In any other it is NULL already.
			return true
		}
		hasNulls = true
	}
	return (hasNulls || t.dialect.Separator == "\t") && hasOnlyDumpEscapes(s.text, t.dialect.Separator)
}

// hasOnlyDumpEscapes reports whether a text has escapes besides \N, and no backslash that a dump would not write.
func hasOnlyDumpEscapes(text []byte, separator string) bool {
	escapes := "\\0bfnrtvZ\r\n" + separator
	found := false
	for i := 0; i+1 < len(text); i++ {
		if text[i] != '\\' {
			continue
		}
		startsPath := i > 0 && text[i-1] == ':' && text[i+1] != '\\' // as in C:\temp
		i++
		switch c := text[i]; {
		case startsPath:
			return false
		case strings.IndexByte(escapes, c) >= 0:
			found = true
		case c != 'N' && c != '"' && c != '\'' && c != '.':
			return false
		}
	}
	return found
}
