package csv

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"strings"

	"mrsql/catalog/source"
	"mrsql/catalog/textfile"
	"mrsql/internal/format"
	"mrsql/internal/format/cell"
	"mrsql/internal/format/delimited"
	"mrsql/internal/format/output"
	"mrsql/internal/format/text"
	"mrsql/internal/types"
)

// Imitate implements source.Imitator.
func (r *Reader) Imitate(ctx context.Context, env format.Env, request *source.Request) (output.Options, error) {
	if option := r.inimitable(); option != "" {
		return output.Options{}, source.ErrInimitable(option)
	}
	o := output.Options{
		Delimiter: r.Delimiter, Compression: r.Text.Compression, NoHeader: r.HeaderGiven && !r.Header, Settings: output.Settings{},
		KeepEmptyRows: r.KeepEmptyRows,
	}
	if len(request.Files) > 0 {
		if err := r.imitateFile(ctx, env, request, &o); err != nil {
			return o, err
		}
	}

	// What was given holds for the new files too, whatever the old ones show.
	set(o.Settings, "encoding", r.Text.Encoding)
	set(o.Settings, "dateformat", r.DateFormat)
	set(o.Settings, "timestampformat", r.TimestampFormat)
	if r.Quote.Given {
		set(o.Settings, "quote", string(r.Quote.Byte))
	}
	if r.DecimalSeparator.Byte == ',' || r.Thousands == "." {
		set(o.Settings, "decimal_separator", ",")
	}
	if len(r.NullStrings) > 0 {
		set(o.Settings, "nullstr", r.NullStrings[0])
	}
	if r.Comment.Byte != 0 {
		set(o.Settings, "force_quote", "*") // so that no row starts as a comment does
	}
	return o, nil
}

// inimitable returns an option under which a file of the writer's would be misread, or "".
func (r *Reader) inimitable() string {
	switch {
	case r.Aligned:
		return "aligned"
	case r.Widths != nil:
		return "widths"
	case r.Unescape:
		return "unescape"
	case r.Skip > 0:
		return "skip"
	case r.Text.SkipFooter > 0:
		return "skip_footer"
	case r.Quote.Given && r.Quote.Byte == 0:
		return "quote"
	case r.Escape.Byte != 0 && r.Escape.Byte != cmp.Or(r.Quote.Byte, '"'):
		return "escape"
	}
	return ""
}

// imitateFile sets the options that were found out from the request's first file.
func (r *Reader) imitateFile(ctx context.Context, env format.Env, request *source.Request, o *output.Options) error {
	f := &request.Files[0]
	layout := f.Layout.(*Layout)
	file := &layout.File
	o.Delimiter, o.NoHeader = file.Separator, file.Header == ""
	set(o.Settings, "encoding", file.Encoding)
	if file.Quote != 0 {
		set(o.Settings, "quote", string(file.Quote))
	}
	if file.QuotesAll {
		set(o.Settings, "force_quote", "*")
	}
	for name, value := range sharedSpellings(request.Columns, f) {
		if !mayHaveTwoReadings(value) {
			set(o.Settings, name, value)
		}
	}
	if layout.hasDecimalComma() {
		set(o.Settings, "decimal_separator", ",")
	}

	head, err := textfile.OpenHead(ctx, &source.Inspection{Env: env, File: f.Info, Budget: source.MinBudget}, r.Text)
	if err != nil {
		return err
	}
	set(o.Settings, "new_line", firstLineEnd(head.Data))
	if bytes.HasPrefix(head.Data, []byte(text.Mark)) {
		set(o.Settings, "bom", "true")
	}
	o.Formatted, err = formattedColumns(request, head)
	return errors.Join(err, head.Close())
}

// formattedColumns returns the table's formatted columns, each with a cell from the head of the request's first file.
func formattedColumns(request *source.Request, head *textfile.Head) (map[string]output.Formatted, error) {
	f := &request.Files[0]
	formatted := map[string]output.Formatted{}
	for position, column := range request.Columns {
		written := column.Type
		if column.Style != "" {
			written = types.TextWith(types.Reading{Style: column.Style, Value: column.Type})
		}
		restyler, err := cell.NewRestyler(written)
		if err != nil {
			return nil, err
		}
		if restyler == nil {
			continue
		}
		field, _ := f.Origin(position)
		like := richestCell(&f.Layout.(*Layout).File, head, field, restyler)
		formatted[column.Name] = output.Formatted{Type: written, Like: like}
	}
	return formatted, nil
}

// richestCell returns the cell of a field that shows the most of its style, or nil if none is in that style.
func richestCell(file *delimited.File, head *textfile.Head, field int, restyler *cell.Restyler) (richest []byte) {
	if field < 0 {
		return nil
	}
	rows := head.Data[min(int(file.Start), len(head.Data)):]
	for r := delimited.NewRecords(file.Dialect, rows, head.Final); r.Scan(); {
		if r.Flaw != delimited.Sound || field >= len(r.Fields) {
			continue
		}
		content := r.Cell(field)
		if cell.IsRicher(content, richest) && restyler.Fits(content) {
			richest = bytes.Clone(content)
		}
	}
	return richest
}

// mayHaveTwoReadings reports whether a few dates of a pattern may not show which of day and month comes first.
// Each file must settle that by itself.
func mayHaveTwoReadings(pattern string) bool {
	return strings.Contains(pattern, "%m") && !strings.HasPrefix(pattern, "%Y")
}

// firstLineEnd returns "" for a text that has none.
func firstLineEnd(content []byte) string {
	at := bytes.IndexAny(content, "\r\n")
	switch {
	case at < 0:
		return ""
	case bytes.HasPrefix(content[at:], []byte("\r\n")):
		return "\r\n"
	}
	return string(content[at])
}

// set leaves a setting as it is if the value is "".
func set(settings output.Settings, name, value string) {
	if value != "" {
		settings[name] = output.Setting{Text: value}
	}
}
