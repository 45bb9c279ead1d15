package csv

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"mrsql/catalog/sniff"
	"mrsql/catalog/source"
	"mrsql/catalog/textfile"
	"mrsql/internal/format/delimited"
	"mrsql/internal/format/text"
)

// longestFooter is the most lines that a cure leaves out at the end.
const longestFooter = 5

// cure is a change to the options, under which a refused file may be read.
type cure struct {
	// effect completes a sentence that starts with the call.
	effect string
	apply  func(*Reader)
}

// spelledOptions returns the options that were given, as they follow the path in a call.
func (r *Reader) spelledOptions() string {
	var spelled strings.Builder
	for _, a := range r.givenArguments() {
		spelled.WriteString(", " + a.Name + " = " + a.Value)
	}
	return spelled.String()
}

// call returns the call that reads a file with these options.
func (r *Reader) call(file string) string {
	return "read_csv(" + source.Quote(file) + r.spelledOptions() + ")"
}

// findCure returns a sentence with a call that has been seen to read all of a head, or "".
func (r *Reader) findCure(h *textfile.Head) string {
	base := r.withEncodingOf(h)
	for _, c := range base.cures(h) {
		cured := base
		c.apply(&cured)
		if cured.reads(h) {
			return cured.call(h.Source.Name) + " " + c.effect
		}
	}
	return ""
}

// withEncodingOf returns a copy of the options, with an encoding in which any bytes are text if the head is not UTF-8.
func (r *Reader) withEncodingOf(h *textfile.Head) Reader {
	copied := *r
	if !utf8.Valid(r.rowsOf(h)) {
		copied.Text.Encoding = "windows-1252"
	}
	return copied
}

func (r *Reader) withLongestLines() *Reader {
	copied := *r
	copied.Text.MaxLineSize = textfile.LongestLine
	return &copied
}

// cures lists what is worth trying on a head, from the least change to the greatest.
func (r *Reader) cures(h *textfile.Head) []cure {
	cures := []cure{{"reads it", func(*Reader) {}}}
	add := func(wanted bool, effect string, apply func(*Reader)) {
		if wanted {
			cures = append(cures, cure{effect, apply})
		}
	}
	has := func(part string) bool { return bytes.Contains(h.Data, []byte(part)) }
	quoteWith := func(quote byte) func(*Reader) {
		return func(c *Reader) { c.Quote = Character{Given: true, Byte: quote} }
	}
	divided := r.Widths == nil && !r.Aligned

	add(has("'") && r.Widths == nil, "reads single quotes as quoting", quoteWith('\''))
	add(has(`\"`) && !r.Unescape, "reads quotes that follow a backslash", func(c *Reader) { c.Escape = Character{Given: true, Byte: '\\'} })
	add(has(`\`) && divided, "decodes backslash escapes", func(c *Reader) { c.Unescape, c.UnescapeGiven = true, true })
	add(has(`"`), "reads quotes as they are typed", quoteWith(0))
	add(has("  ") && r.Delimiter == " " && !r.Unescape, "takes a run of spaces for one separator", func(c *Reader) {
		c.Delimiter, c.Aligned, c.AlignedGiven = "", true, true
	})
	for lines := 1; lines <= longestFooter; lines++ {
		add(r.endsInRemarks(h, lines), "leaves out the footer", func(c *Reader) { c.Text.SkipFooter += lines })
	}
	add(r.Widths == nil, "fills the shorter rows with NULL", func(c *Reader) { c.NullPadding = true })
	add(has(`"`) && r.Widths == nil, "reads quotes as they are typed, and fills the shorter rows with NULL", func(c *Reader) {
		c.Quote, c.NullPadding = Character{Given: true}, true
	})
	return cures
}

// endsInRemarks reports whether the last lines of a file hold no separator.
func (r *Reader) endsInRemarks(h *textfile.Head, lines int) bool {
	rows := r.rowsOf(h)
	above := text.TrimFooter(rows, lines)
	return h.Final && text.CountLines(above) > 1 && !bytes.ContainsAny(rows[len(above):], ",;|\t\x01"+r.Delimiter)
}

// reads reports whether the options make a header and rows of all of a head. Its encoding is not judged.
func (r *Reader) reads(h *textfile.Head) bool {
	rows := r.rowsOf(h)
	l := sniff.Find(rows, h.Final, r.hints(&source.Inspection{}))
	if l.Problem != "" || l.Width == 0 || l.Width > source.MaxColumns || len(r.Names) > l.Width {
		return false
	}
	file := r.layoutOf(h, &l).File
	return r.SkipErrors || allFit(&file, rows[l.Start:], h.Final)
}

func allFit(file *delimited.File, body []byte, final bool) bool {
	records := delimited.NewRecords(file.Dialect, body, final)
	records.Width = file.Width
	for records.Scan() {
		if records.Flaw != delimited.Sound || !file.Fits(records) {
			return false
		}
	}
	return true
}

// cureHeader returns a sentence with calls that read a file whose header cannot be used as it is.
func (r *Reader) cureHeader(h *textfile.Head, l *sniff.Layout) string {
	name := h.Source.Name
	if l.OneNameShort {
		return r.nameExtraField(h, l)
	}
	if found := r.findCure(h); found != "" {
		return found
	}
	lenient := r.withEncodingOf(h)
	lenient.Quote, lenient.SkipErrors = Character{Given: true}, true
	return lenient.call(name) + " reads quotes as they are typed, and drops the rows that do not fit"
}

// nameExtraField offers a call for each place at which the header may lack a name.
func (r *Reader) nameExtraField(h *textfile.Head, l *sniff.Layout) string {
	named := r.withEncodingOf(h)
	named.Delimiter = l.Dialect.Separator
	named.Skip, named.SkipGiven = l.Lines, true
	named.Header, named.HeaderGiven = false, true
	withBlankAt := func(place int) string {
		named.Names = slices.Insert(slices.Clone(l.Names), place, "")
		for i, name := range named.Names {
			if !utf8.ValidString(name) {
				named.Names[i] = ""
			}
		}
		sniff.DistinctNames(named.Names)
		return named.call(h.Source.Name)
	}
	return withBlankAt(0) + " names the first field, and " + withBlankAt(l.Width) + " the last"
}
