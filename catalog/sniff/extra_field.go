package sniff

import (
	"bytes"
	"fmt"
	"slices"

	"mrsql/internal/format/delimited"
)

// extraField is what the rows show in a file where each has one field more than the header.
type extraField struct {
	// rows counts them; blank counts those whose last field is blank, and empty those where it is bare and empty.
	rows, blank, empty int
	// named is set if the first field is filled and unique, and quoted if it always has quotes.
	named, quoted bool
}

// findExtraField reports whether every row from an offset on has one field more than the header.
func (s *sniffer) findExtraField(l *Layout, from int) (extraField, bool) {
	e := extraField{named: true, quoted: true}
	names := map[string]bool{}
	for r := delimited.NewRecords(l.Dialect, s.text[from:], s.final); r.Scan(); {
		if r.Blank {
			continue
		}
		if r.Flaw != delimited.Sound || r.Count != l.Width+1 || len(r.Fields) < r.Count {
			return e, false
		}
		e.rows++
		if r.IsBlank(l.Width) {
			e.blank++
		}
		if last := r.Fields[l.Width]; last.Start == last.End {
			e.empty++
		}
		name := bytes.TrimSpace(r.Cell(0))
		e.named = e.named && len(name) > 0 && !names[string(name)]
		e.quoted = e.quoted && r.Fields[0].Quoted
		if e.named {
			names[string(name)] = true
		}
	}
	return e, e.rows > 0
}

// areRowNames reports whether the first fields name their rows, as R writes them. Without R's quotes that
// takes some evidence: one row may be ragged, and "paid" above "1,5" heads a decimal comma. A last
// field that is mostly blank is more likely a trailing separator with a stray value after it.
func (e extraField) areRowNames(headerWidth int) bool {
	return e.named && (e.quoted || e.rows > 1 && headerWidth > 1 && 2*e.blank <= e.rows)
}

// placeExtraField decides what the field is that every row has beyond the header, if there is one.
func (s *sniffer) placeExtraField(l *Layout, header *row) {
	if s.hints.Ragged || len(s.hints.Columns) > 0 || l.Dialect.Widths != nil || header.flawed {
		return
	}
	e, found := s.findExtraField(l, header.next)
	switch {
	case !found, e.empty == e.rows:
	case e.blank == e.rows:
		l.BlankTrailer = true
	case len(s.hints.Names) == l.Width+1, e.areRowNames(l.Width):
		l.RowNames = len(s.hints.Names) <= l.Width
		l.Names = slices.Insert(l.Names, 0, "")
		l.Width++
	default:
		l.OneNameShort = true
		l.Problem = fmt.Sprintf("line %d: the row has %d fields divided by %q, like every row, but the header in line %d has %d; "+
			"if the separator is another, name it with delim", l.Lines+1, l.Width+1, l.Dialect.Separator, l.Skip+1, l.Width)
	}
}
