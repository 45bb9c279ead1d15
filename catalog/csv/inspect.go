package catalog

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"mrsql/catalog/sniff"
	"mrsql/internal/fault"
	"mrsql/internal/format/cell"
	"mrsql/internal/format/delimited"
	"mrsql/internal/format/text"
	"mrsql/internal/memory"
)

// longHead is as far as a head grows to have enough rows; for the first row alone it grows further.
const longHead = 4 << 20

// delimitedAdapter reads CSV and its relatives.
type delimitedAdapter struct{}

// delimitedLayout is how a delimited file is read.
type delimitedLayout struct {
	// File has no Columns: they depend on the query.
	File delimited.File
	// Skip counts the lines above the table.
	Skip int
	// Spellings holds that of each field, or nothing if all are the usual.
	Spellings []spelling
}

// spelling is what one file decides about the cells of a column; their type is the table's.
type spelling struct {
	Marks   cell.Marks
	Pattern string
	Zones   cell.Zones
	// Checks are what the cells fit for as long as a guess that they are text holds.
	Checks []cell.Spelling
}

func init() { gob.Register(&delimitedLayout{}) }

func (*delimitedLayout) isLayout() {}

func (delimitedAdapter) inspect(ctx context.Context, p *probe) (found *finding, err error) {
	h, err := openHead(ctx, p)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, h.Close()) }()
	hints := p.hints()
	l, err := findLayout(h, hints, p)
	if err != nil || l.Width == 0 {
		return nil, err
	}
	layout := &delimitedLayout{Skip: l.Skip, File: delimited.File{
		Input: h.input(l.Start, l.Lines, p.options), Dialect: l.Dialect, Width: l.Width, Header: l.HeaderText,
		NullPadding: p.options.NullPadding, KeepEmptyRows: p.options.KeepEmptyRows, SkipBadRows: p.options.SkipErrors,
	}}
	s := &survey{probe: p, head: h, layout: layout, style: p.options.style(l.Dialect.Separator)}
	if err := s.run(ctx, l.TrailingSeparator); err != nil {
		return nil, err
	}
	found = &finding{
		rows: s.rows, header: l.Header, layout: layout, notices: l.Notices, sample: s.sample(),
		spare: l.TrailingSeparator && layout.File.Width == l.Width, open: l.TrailingSeparator && !h.final && !p.whole,
	}
	if len(hints.Columns) > 0 {
		found.header = sniff.Certain
	}
	names, err := columnNames(&l, hints, layout.File.Width, p.file.Name)
	if err != nil {
		return nil, err
	}
	found.columns = make([]foundColumn, len(names))
	for i, name := range distinct(names) {
		found.columns[i] = foundColumn{name: name, spelled: names[i], profile: s.profiles[i]}
	}
	layout.Spellings = spellingsOf(s.profiles)
	return found, nil
}

func (p *probe) hints() sniff.Hints {
	o := p.options
	hints := sniff.Hints{
		Dialect:    delimited.Dialect{Separator: o.Delimiter, Quote: o.Quote.Byte, Escape: o.Escape.Byte, Comment: o.Comment.Byte},
		QuoteGiven: o.Quote.Given, EscapeGiven: o.Escape.Given, Skip: o.Skip, SkipGiven: o.HasSkip,
		Names: o.Names, Declared: o.Declared, Ragged: o.NullPadding || o.SkipErrors, Padded: o.NullPadding,
	}
	switch {
	case o.Header.On:
		hints.Header = sniff.Present
	case o.Header.Given:
		hints.Header = sniff.Absent
	case p.headerless:
		hints.Header = sniff.Unlikely
	}
	for _, field := range o.Columns {
		if _, inFolder := folderValue(p.file.Name, field.Name); !inFolder {
			hints.Columns = append(hints.Columns, field.Name)
		}
	}
	return hints
}

// style returns how values are written in a file with this separator, as far as the options say.
func (o *Options) style(separator string) sniff.Style {
	style := sniff.Style{Nulls: o.NullStrings, DateFormat: o.DateFormat, TimestampFormat: o.TimestampFormat}
	style.Marks.Thousands = o.Thousands
	if o.DecimalSeparator.Byte == ',' || o.Thousands == "." {
		style.Marks.Decimal = ','
	} else {
		style.OrComma = separator == ";" && !o.DecimalSeparator.Given && o.Thousands != ","
	}
	return style
}

// findLayout sniffs the head, which it makes longer while that holds too few rows.
func findLayout(h *head, hints sniff.Hints, p *probe) (sniff.Layout, error) {
	o := p.options
	limit := int(cmp.Or(o.MaxLineSize, text.DefaultMaxRecord))
	for {
		l := sniff.Find(h.rows(o), h.final, hints)
		if h.final || l.Rows >= sniff.EnoughRows || l.Rows > 0 && len(h.data) >= longHead {
			return l, checkHeader(&l, h)
		}
		start := sniff.SkipLines(h.data, hints.Skip)
		if len(h.data)-start > limit && l.Rows == 0 {
			return l, fault.New(fault.Data, "%s, line %d: the record is longer than %s; if no quote is left open, raise max_line_size",
				h.source.Name, hints.Skip+1, memory.FormatSize(int64(limit)))
		}
		if err := p.env.Memory.CheckValue("the first record of "+h.source.Name, int64(len(h.data)-start)); err != nil && l.Rows == 0 {
			return l, err
		}
		if err := h.grow(min(2*len(h.data), max(start+limit, len(h.data))+mostBudget)); err != nil {
			return l, err
		}
	}
}

// rows returns the head without a line that is cut, and without what may be the footer.
func (h *head) rows(o *Options) []byte {
	if h.final {
		return text.TrimFooter(h.data, o.SkipFooter)
	}
	return text.TrimFooter(text.WholeLines(h.data), o.SkipFooter)
}

// checkHeader refuses in the header what a scan would refuse in a row.
func checkHeader(l *sniff.Layout, h *head) error {
	name, line := h.source.Name, l.Skip+1
	switch {
	case l.Width > delimited.MaxColumns:
		return tooManyColumns(name)
	case strings.IndexByte(l.HeaderText, 0) >= 0:
		return fault.New(fault.Data, "%s, line %d: the header has NUL bytes, so this is not UTF-8 text; if it is UTF-16, use read_csv(…, encoding = 'utf-16le')", name, line)
	case !utf8.ValidString(l.HeaderText):
		return fault.New(fault.Data, "%s, line %d: the header is not valid %s; name the file's encoding, as in read_csv(…, encoding = 'windows-1252')",
			name, line, cmp.Or(h.source.Encoding, "UTF-8"))
	case l.Problem != "":
		return fault.New(fault.Data, "%s, %s", name, l.Problem)
	}
	return nil
}

// columnNames returns the names of a file's columns: the user's, the header's, or blanks.
func columnNames(l *sniff.Layout, hints sniff.Hints, width int, file string) ([]string, error) {
	if len(hints.Names) > width {
		return nil, fault.New(fault.Query, "option names gives %d names, but %s has %d columns", len(hints.Names), file, width)
	}
	names := make([]string, width)
	copy(names, l.Names)
	copy(names, hints.Names)
	if !l.Spelled {
		copy(names, hints.Columns)
	}
	return names, nil
}

func distinct(names []string) []string {
	names = slices.Clone(names)
	sniff.DistinctNames(names)
	return names
}

func spellingsOf(profiles []sniff.Profile) []spelling {
	unusual := func(v sniff.Profile) bool {
		return v.Marks != cell.Marks{} || v.Pattern != "" || v.Sampled && v.Extent.Clock || v.Checks() != nil
	}
	if !slices.ContainsFunc(profiles, unusual) {
		return nil
	}
	spellings := make([]spelling, len(profiles))
	for i := range profiles {
		v := &profiles[i]
		spellings[i] = spelling{Marks: v.Marks, Pattern: v.Pattern, Zones: v.Extent.Zones, Checks: v.Checks()}
	}
	return spellings
}
