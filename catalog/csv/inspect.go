package csv

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"mrsql/catalog/sniff"
	"mrsql/catalog/source"
	"mrsql/catalog/textfile"
	"mrsql/internal/fault"
	"mrsql/internal/format/delimited"
	"mrsql/internal/format/text"
	"mrsql/internal/memory"
)

// Inspect implements source.Reader.
func (r *Reader) Inspect(ctx context.Context, in *source.Inspection) (schema *source.Schema, err error) {
	h, err := textfile.OpenSpreadHead(ctx, in, r.Text)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, h.Close()) }()

	hints := r.hints(in)
	sniffed, err := r.findLayout(h, hints, in.Env.Memory)
	if err != nil || sniffed.Width == 0 {
		return nil, err
	}
	layout := r.layoutOf(h, &sniffed)
	s := &sampler{reader: r, in: in, head: h, layout: layout, style: r.style(sniffed.Dialect.Separator)}
	if err := s.run(ctx, sniffed.TrailingSeparator); err != nil {
		return nil, err
	}

	names, err := columnNames(&sniffed, hints, layout.File.Width, in.File.Name)
	if err != nil {
		return nil, err
	}
	fields := source.NewFields(names)
	for i := range fields {
		fields[i].Profile = s.profiles[i]
	}
	layout.Spellings = textfile.SpellingsOf(fields)

	schema = &source.Schema{
		Fields: fields, Rows: s.rows, Layout: layout, Notices: sniffed.Notices, Sample: s.sample(),
		Open: sniffed.TrailingSeparator && !h.Final && !in.Whole, Separator: layout.File.Separator,
	}
	switch {
	case len(in.Columns) > 0:
	case sniffed.Header == sniff.Presumed:
		schema.HeaderPresumed = true
	case sniffed.Header == sniff.NoHeader:
		schema.Unnamed = &source.Unnamed{
			Guessed:           !r.HeaderGiven && r.Names == nil,
			TrailingSeparator: sniffed.TrailingSeparator && layout.File.Width == sniffed.Width,
			Padded:            r.NullPadding,
		}
	}
	return schema, nil
}

func (r *Reader) layoutOf(h *textfile.Head, sniffed *sniff.Layout) *Layout {
	return &Layout{Skip: sniffed.Skip, File: delimited.File{
		Input: h.Input(sniffed.Start, sniffed.Lines), Dialect: sniffed.Dialect, Header: sniffed.HeaderText,
		Width: sniffed.Width, BlankTrailer: sniffed.BlankTrailer, Options: r.spelledOptions(),
		NullPadding: r.NullPadding, KeepEmptyRows: r.KeepEmptyRows, SkipBadRows: r.SkipErrors,
	}}
}

func (r *Reader) hints(in *source.Inspection) sniff.Hints {
	hints := sniff.Hints{
		Dialect: delimited.Dialect{
			Separator: r.Delimiter, Quote: r.Quote.Byte, Escape: r.Escape.Byte, Comment: r.Comment.Byte,
			Aligned: r.Aligned, Widths: r.Widths, Unescape: r.Unescape,
		},
		AlignedGiven: r.AlignedGiven, UnescapeGiven: r.UnescapeGiven || slices.Contains(r.NullStrings, delimited.EscapedNull),
		QuoteGiven: r.Quote.Given, EscapeGiven: r.Escape.Given,
		Skip: r.Skip, SkipGiven: r.SkipGiven,
		Columns: in.Columns, Names: r.Names, Declared: in.Declared,
		Ragged: r.NullPadding || r.SkipErrors, Padded: r.NullPadding,
	}
	undetected := r.AutoDetectGiven && !r.AutoDetect
	if undetected {
		hints.Dialect.Separator = cmp.Or(r.Delimiter, ",")
		hints.SkipGiven = true
	}
	switch {
	case r.Header:
		hints.Header = sniff.Present
	case r.HeaderGiven, undetected:
		hints.Header = sniff.Absent
	case in.Headerless:
		hints.Header = sniff.Unlikely
	}
	return hints
}

// style returns how values are written in a file with this separator, as far as the options say.
func (r *Reader) style(separator string) sniff.Style {
	style := sniff.Style{Nulls: r.NullStrings, DateFormat: r.DateFormat, TimestampFormat: r.TimestampFormat}
	style.Marks.Thousands, style.DecimalGiven = r.Thousands, r.DecimalSeparator.Given
	if r.DecimalSeparator.Byte == ',' || r.Thousands == "." {
		style.Marks.Decimal = ','
	} else {
		style.OrComma = separator == ";" && !r.DecimalSeparator.Given && r.Thousands != ","
	}
	return style
}

// findLayout sniffs the head, which it makes longer while that holds too few rows.
func (r *Reader) findLayout(h *textfile.Head, hints sniff.Hints, account *memory.Account) (sniff.Layout, error) {
	limit := int(cmp.Or(r.Text.MaxLineSize, text.DefaultMaxRecord))
	for {
		l := sniff.Find(r.rowsOf(h), h.Final, hints)
		if h.Final || l.Rows >= sniff.EnoughRows || l.Rows > 0 && len(h.Data) >= textfile.LongHead {
			return l, r.checkHeader(&l, h)
		}
		start := sniff.SkipLines(h.Data, hints.Skip)
		if len(h.Data)-start > limit && l.Rows == 0 {
			return l, fault.New(fault.Data, "%s, line %d: the record is longer than %s; if no quote is left open, use %s",
				h.Source.Name, hints.Skip+1, memory.FormatSize(int64(limit)), r.withLongestLines().call(h.Source.Name))
		}
		err := account.CheckValue("the first record of "+h.Source.Name, int64(len(h.Data)-start))
		if err != nil && l.Rows == 0 {
			return l, err
		}
		longest := max(start+limit, len(h.Data)) + source.MaxBudget
		if err := h.Grow(min(2*len(h.Data), longest)); err != nil {
			return l, err
		}
	}
}

// rowsOf returns a head without a line that is cut, and without what may be the footer.
func (r *Reader) rowsOf(h *textfile.Head) []byte {
	if h.Final {
		return text.TrimFooter(h.Data, r.Text.SkipFooter)
	}
	return text.TrimFooter(text.WholeLines(h.Data), r.Text.SkipFooter)
}

// checkHeader refuses in the header what a scan would refuse in a row.
func (r *Reader) checkHeader(l *sniff.Layout, h *textfile.Head) error {
	name, line := h.Source.Name, l.Skip+1
	switch {
	case l.Width > source.MaxColumns:
		return source.ErrTooManyColumns(name)
	case strings.IndexByte(l.HeaderText, 0) >= 0:
		wide := *r
		wide.Text.Encoding = "utf-16le"
		if h.Data[0] == 0 {
			wide.Text.Encoding = "utf-16be"
		}
		return fault.New(fault.Data, "%s, line %d: the header has NUL bytes, so this is not UTF-8 text; "+
			"if it is UTF-16, use %s", name, line, wide.call(name))
	case l.IsJSON:
		return fault.New(fault.Data, "%s, %s; read it with read_json(%s)", name, l.Problem, source.Quote(name))
	case !utf8.ValidString(l.HeaderText):
		return fault.New(fault.Data, "%s, line %d: the header is not valid %s; name the file's encoding: %s",
			name, line, cmp.Or(h.Source.Encoding, "UTF-8"), r.cureHeader(h, l))
	case l.Problem != "":
		return fault.New(fault.Data, "%s, %s; %s", name, l.Problem, r.cureHeader(h, l))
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
