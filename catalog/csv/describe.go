package csv

import (
	"slices"
	"strconv"
	"strings"

	"mrsql/catalog/sniff"
	"mrsql/catalog/source"
	"mrsql/catalog/textfile"
	"mrsql/internal/format/datetime"
	"mrsql/internal/types"
)

// Describe implements source.Describer.
func (r *Reader) Describe(request *source.Request) source.Arguments {
	var common source.Arguments
	for i := range request.Files {
		own := foundArguments(request.Columns, &request.Files[i])
		if i == 0 {
			common = own
		} else {
			common = slices.DeleteFunc(common, func(a source.Argument) bool { return !slices.Contains(own, a) })
		}
	}
	return append(r.givenArguments(), common...)
}

func (r *Reader) givenArguments() source.Arguments {
	a := r.Text.Arguments()
	a.AddText("delim", escapeControl(r.Delimiter))
	a.AddIf(r.AlignedGiven, "aligned", strconv.FormatBool(r.Aligned))
	a.AddIf(r.Widths != nil, "widths", sniff.SpellWidths(r.Widths))
	a.AddIf(r.UnescapeGiven, "unescape", strconv.FormatBool(r.Unescape))
	a.AddIf(r.AutoDetectGiven, "auto_detect", strconv.FormatBool(r.AutoDetect))
	addCharacter(&a, "quote", r.Quote)
	addCharacter(&a, "escape", r.Escape)
	addCharacter(&a, "comment", r.Comment)
	addCharacter(&a, "decimal_separator", r.DecimalSeparator)
	a.AddText("thousands", r.Thousands)
	a.AddText("dateformat", r.DateFormat)
	a.AddText("timestampformat", r.TimestampFormat)
	a.AddText("rejects", r.Rejects)
	a.AddIf(r.SkipGiven, "skip", strconv.Itoa(r.Skip))
	a.AddIf(r.HeaderGiven, "header", strconv.FormatBool(r.Header))
	a.AddList("nullstr", r.NullStrings)
	a.AddList("names", r.Names)
	a.AddIf(r.NullPadding, "null_padding", "true")
	a.AddIf(r.KeepEmptyRows, "keep_empty_rows", "true")
	a.AddIf(r.SkipErrors, "on_error", "'skip'")
	return a
}

func addCharacter(a *source.Arguments, name string, c Character) {
	a.AddIf(c.Given, name, source.Quote(strings.TrimLeft(string(c.Byte), "\x00")))
}

// foundArguments returns the options that say how one file is written.
func foundArguments(columns []source.Column, f *source.File) source.Arguments {
	layout := f.Layout.(*Layout)
	var a source.Arguments
	file := &layout.File
	a.AddText("delim", escapeControl(file.Separator))
	// Naming the quote would make it strict.
	addCharacter(&a, "quote", Character{Given: !file.LooseQuotes, Byte: file.Quote})
	addCharacter(&a, "escape", Character{Given: file.Escape != 0, Byte: file.Escape})
	a.AddText("encoding", file.Encoding)
	a.AddIf(layout.Skip > 0, "skip", strconv.Itoa(layout.Skip))
	a.AddIf(true, "header", strconv.FormatBool(file.Header != ""))

	shared := sharedSpellings(columns, f)
	for _, name := range []string{"decimal_separator", "dateformat", "timestampformat"} {
		a.AddText(name, shared[name])
	}
	return a
}

// sharedSpellings returns the options for numbers and dates on which a file's columns agree.
func sharedSpellings(columns []source.Column, f *source.File) map[string]string {
	layout := f.Layout.(*Layout)
	spelled := map[string][]string{}
	for position, column := range columns {
		place, _ := f.Origin(position)
		if place < 0 || place >= len(layout.Spellings) {
			continue
		}
		name, value := spellingOption(&layout.Spellings[place], column.Type)
		if !slices.Contains(spelled[name], value) {
			spelled[name] = append(spelled[name], value)
		}
	}

	shared := map[string]string{}
	for name, values := range spelled {
		if len(values) == 1 {
			shared[name] = values[0]
		}
	}
	return shared
}

// spellingOption returns the option that says how a column of a type is spelled.
func spellingOption(s *textfile.Spelling, t types.Type) (name, value string) {
	switch {
	case t.Kind == types.Decimal, t.Kind == types.Double:
		return "decimal_separator", strings.TrimLeft(string(s.Marks.Decimal), "\x00")
	case sniff.FamilyOf(t) != sniff.Dates || s.Pattern == "":
		return "", ""
	}
	if pattern, err := datetime.Compile(s.Pattern); err == nil && pattern.HasTime() {
		return "timestampformat", s.Pattern
	}
	return "dateformat", s.Pattern
}
