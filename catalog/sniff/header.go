package sniff

import (
	"strings"

	"mrsql/internal/format/number"
)

// mostTitles is the most rows above a header that are looked through.
const mostTitles = 50

// The years that may name a column.
const firstYear, lastYear = 1800, 2100

// Header says whether a file has a header, and how sure that is.
type Header uint8

// What a file's first row is.
const (
	// NoHeader is a first row of data.
	NoHeader Header = iota
	// Presumed is a row of words above more words, which is a header only by custom.
	Presumed
	// Disputed is mostly names, but has cells that look like the values below them.
	Disputed
	// Certain is names above values, or a header by the user's word.
	Certain
)

// votes are the opinions of a row's cells on whether it is a header.
type votes struct {
	// names are words above a column of values.
	names int
	// values look like those below them; labels do too, but count up like the years in country,2021,2022.
	values, labels int
	// markers stand above values, as NULLs would. hints are weaker signs of data: a gap above values,
	// or a code like those below it.
	markers, hints int
}

// isClearHeader reports whether there is evidence of a header, beyond the lack of any against.
func (v votes) isClearHeader() bool { return v.names > v.values || v.labels > 0 && v.values == 0 }

func (v votes) header() Header {
	switch {
	case v.isClearHeader() && v.values > 0:
		return Disputed
	case v.isClearHeader():
		return Certain
	case v.values > 0, v.markers > 0:
		return NoHeader
	case v.hints > 0:
		return Disputed
	}
	return Presumed
}

// vote compares a row with the columns below it.
func vote(r *row, below []columnKind) votes {
	var v votes
	var run labelRun
	for j := range min(len(r.fields), len(below)) {
		text := r.cell(j)
		switch k, column := kindOf(text), below[j]; {
		case column.kind == wordKind:
			if len(text) == column.codeLength && isCode(text) {
				v.hints++
			}
		case k == emptyKind && column.kind == emptyKind:
		case k == emptyKind && len(text) > 0, column.kind != emptyKind && isAmong(text, gaps):
			v.markers++
		case k == emptyKind:
			v.hints += min(j, 1) // pandas and R leave the first column, of row numbers, unnamed.
		case k == wordKind:
			if column.kind != emptyKind {
				v.names++
			}
		case column.kind == digitsKind && (k == dateKind || !column.compound && isMonth(text)):
			v.names++
		default:
			v.values++
			run.add(text, column)
		}
	}
	if run.isLabels(v.names > 0) {
		v.values, v.labels = 0, v.values
	}
	return v
}

// labelRun follows the cells of a row that look like values.
type labelRun struct {
	numbers []int64
	broken  bool
	// aboveOthers is set if some column below has more than years.
	aboveOthers bool
	// aboveFractions is set if some column below has no whole number.
	aboveFractions bool
}

func (l *labelRun) add(text []byte, below columnKind) {
	n, ok := number.ParseInt(text)
	l.broken = l.broken || !ok
	if !l.broken {
		l.numbers = append(l.numbers, n)
		l.aboveOthers = l.aboveOthers || !below.years
		l.aboveFractions = l.aboveFractions || below.fractions
	}
}

// isLabels is the rule that years in order are names, and beside a sure name so is 1,2,3.
func (l *labelRun) isLabels(besideName bool) bool {
	if l.broken || len(l.numbers) == 0 {
		return false
	}
	years, rising, falling, counting := l.aboveOthers, true, true, true
	for i, n := range l.numbers {
		years = years && firstYear <= n && n <= lastYear
		if i > 0 {
			step := n - l.numbers[i-1]
			rising, falling, counting = rising && step > 0, falling && step < 0, counting && step == 1
		}
	}
	several := len(l.numbers) > 1
	return years && (rising || falling) && (several || besideName || l.aboveFractions) || counting && several && besideName
}

// findHeader returns the number of the header's row, above which are titles, and how sure it is.
func (s *sniffer) findHeader(t *trial) (int, Header) {
	h := &s.hints
	if h.Header == Absent {
		return 0, NoHeader
	}
	for i := 0; i < min(len(t.rows), mostTitles) && (i == 0 || !h.SkipGiven); i++ {
		r := &t.rows[i]
		if s.spellsColumns(r) && s.areTitles(t, i, Certain) {
			return i, Certain
		}
		if t.mayBeTitle(r) || t.groupsNames(i) || t.isRemark(i) {
			continue
		}
		if i > 0 && (!h.Declared || h.Header == Present) {
			header := vote(r, kindsOf(t.rows[i+1:], t.width)).header()
			if s.overrule(header) != NoHeader && s.areTitles(t, i, header) {
				return i, s.overrule(header)
			}
		}
		break
	}
	first := &t.rows[0]
	return 0, s.overrule(vote(first, kindsOf(t.rows[1:], len(first.fields))).header())
}

// overrule puts what the user said before what a row looks like.
func (s *sniffer) overrule(header Header) Header {
	h := &s.hints
	switch {
	case h.Header == Present:
		return Certain
	case h.Declared:
		s.undeclaredHeader = header == Certain
		return NoHeader
	case header == Presumed && (h.Header == Unlikely || len(h.Columns)+len(h.Names) > 0):
		return NoHeader
	}
	return header
}

// mayBeTitle reports whether a row has another width than the table, or is padded to it and at least half empty.
func (t *trial) mayBeTitle(r *row) bool {
	return t.width > 1 && (!r.has(t.width) || 2*r.filled() <= t.width && len(r.cell(t.width-1)) == 0)
}

// groupsNames reports whether row i has gaps, as merged cells leave, and the next is plainly the header.
func (t *trial) groupsNames(i int) bool {
	if i+2 >= len(t.rows) || t.rows[i].filled() >= t.width || t.rows[i+1].filled() < t.width {
		return false
	}
	v := vote(&t.rows[i+1], kindsOf(t.rows[i+2:], t.width))
	return v.names > 1 && v.values == 0
}

// isRemark reports whether row i starts with #, and what follows shows that it is not the header.
func (t *trial) isRemark(i int) bool {
	marked := func(r *row) bool { return r.text[r.start] == '#' }
	return i+1 < len(t.rows) && marked(&t.rows[i]) && vote(&t.rows[i], kindsOf(t.rows[i+1:], t.width)).values == 0 &&
		(marked(&t.rows[i+1]) || vote(&t.rows[i+1], kindsOf(t.rows[i+2:], t.width)).isClearHeader())
}

// areTitles reports whether the rows above a header may be skipped. None may look like data, and
// unless the header is evident each is a single cell, or a blank row sets them apart.
func (s *sniffer) areTitles(t *trial, header int, sure Header) bool {
	if header == 0 {
		return true
	}
	below := kindsOf(t.rows[header+1:], t.width)
	for i := range header {
		r := &t.rows[i]
		if v := vote(r, below); v.values > v.names {
			return false
		}
		if sure == Presumed && !t.rows[header].afterBlank && (r.filled() > 1 || r.has(t.width) && t.width < 3) {
			return false
		}
	}
	return true
}

// spellsColumns reports whether a row holds only names that the user gave, or all of them.
func (s *sniffer) spellsColumns(r *row) bool {
	names := s.hints.Columns
	if len(names) == 0 {
		names = s.hints.Names
	}
	if len(names) == 0 {
		return false
	}
	given := make(map[string]bool, len(names))
	for _, name := range names {
		given[strings.ToLower(name)] = false
	}
	spelled := 0
	for j := range r.fields {
		name := strings.ToLower(string(r.cell(j)))
		if seen, ok := given[name]; ok && !seen {
			given[name] = true
			spelled++
		}
	}
	return spelled == len(names) || spelled == r.filled() && 2*spelled > len(names)
}
