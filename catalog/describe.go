package catalog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mrsql/internal/format/datetime"
	"mrsql/internal/types"
)

// Describe returns a call such as read_csv(…) that reads the table as it is read now, and spells out
// what was decided. What differs from file to file is left out, to be found again. Files of
// several formats have only their path, and a temporary table has nothing.
func (t *Table) Describe() string {
	paths := quoteAll(t.Sources)
	if t.Reader == "" {
		return strings.Join(paths, ", ")
	}
	arguments := []string{paths[0]}
	if len(paths) > 1 {
		arguments[0] = "[" + strings.Join(paths, ", ") + "]"
	}
	var common []argument
	for i := range t.Files {
		if own := t.fileArguments(&t.Files[i]); i == 0 {
			common = own
		} else {
			common = slices.DeleteFunc(common, func(a argument) bool { return !slices.Contains(own, a) })
		}
	}
	// What the user gave comes first, so that it wins over what was found.
	all := slices.Concat(t.Options.arguments(), common, t.columnArguments())
	allowed := OptionNames(t.Reader)
	for _, name := range argumentOrder {
		if i := slices.IndexFunc(all, func(a argument) bool { return a.name == name }); i >= 0 && slices.Contains(allowed, name) {
			arguments = append(arguments, name+" = "+all[i].value)
		}
	}
	return t.Reader + "(" + strings.Join(arguments, ", ") + ")"
}

var argumentOrder = []string{
	"delim", "quote", "escape", "comment", "encoding", "skip", "skip_footer", "header", "nullstr", "decimal_separator", "thousands",
	"dateformat", "timestampformat", "null_padding", "keep_empty_rows", "on_error", "rejects", "max_line_size", "filename", "names", "columns", "types",
}

// argument is an option as SQL.
type argument struct{ name, value string }

type arguments []argument

func (a *arguments) addIf(wanted bool, name, value string) {
	if wanted {
		*a = append(*a, argument{name, value})
	}
}

func (a *arguments) addText(name, text string) { a.addIf(text != "", name, quote(text)) }

func (a *arguments) addCharacter(name string, c Character) {
	a.addIf(c.Given, name, quote(strings.TrimLeft(string(c.Byte), "\x00")))
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func quoteAll(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return quoted
}

func (o *Options) arguments() []argument {
	var a arguments
	a.addCharacter("quote", o.Quote)
	a.addCharacter("escape", o.Escape)
	a.addCharacter("comment", o.Comment)
	a.addCharacter("decimal_separator", o.DecimalSeparator)
	a.addText("thousands", o.Thousands)
	a.addText("encoding", o.Encoding)
	a.addText("dateformat", o.DateFormat)
	a.addText("timestampformat", o.TimestampFormat)
	a.addText("rejects", o.Rejects)
	a.addIf(o.HasSkip, "skip", strconv.Itoa(o.Skip))
	a.addIf(o.SkipFooter > 0, "skip_footer", strconv.Itoa(o.SkipFooter))
	a.addIf(o.NullStrings != nil, "nullstr", "["+strings.Join(quoteAll(o.NullStrings), ", ")+"]")
	a.addIf(o.Names != nil, "names", "["+strings.Join(quoteAll(o.Names), ", ")+"]")
	a.addIf(o.Filename, "filename", "true")
	a.addIf(o.NullPadding, "null_padding", "true")
	a.addIf(o.KeepEmptyRows, "keep_empty_rows", "true")
	a.addIf(o.SkipErrors, "on_error", "'skip'")
	a.addIf(o.MaxLineSize > 0, "max_line_size", strconv.FormatInt(o.MaxLineSize, 10))
	return a
}

func (t *Table) fileArguments(f *File) []argument {
	layout, ok := f.Layout.(*delimitedLayout)
	if !ok {
		return nil
	}
	var a arguments
	file := &layout.File
	if separator := file.Separator; len(separator) == 1 && separator[0] < ' ' {
		a.addText("delim", strings.Trim(strconv.Quote(separator), `"`))
	} else {
		a.addText("delim", separator)
	}
	// Naming the quote would make it strict.
	a.addCharacter("quote", Character{Given: !file.LooseQuotes, Byte: file.Quote})
	a.addCharacter("escape", Character{Given: file.Escape != 0, Byte: file.Escape})
	a.addText("encoding", file.Encoding)
	a.addIf(layout.Skip > 0, "skip", strconv.Itoa(layout.Skip))
	a.addIf(true, "header", strconv.FormatBool(file.Header != ""))

	spelled := map[string][]string{}
	for position, place := range f.Places {
		if c := &t.Columns[position]; place >= 0 && place < len(layout.Spellings) {
			name, value := layout.Spellings[place].option(c.Type)
			if !slices.Contains(spelled[name], value) {
				spelled[name] = append(spelled[name], value)
			}
		}
	}
	for _, name := range []string{"decimal_separator", "dateformat", "timestampformat"} {
		if values := spelled[name]; len(values) == 1 {
			a.addText(name, values[0])
		}
	}
	return a
}

// option returns the option that says how a column of a type is spelled.
func (s *spelling) option(t types.Type) (name, value string) {
	switch {
	case t.Kind == types.Decimal, t.Kind == types.Double:
		return "decimal_separator", strings.TrimLeft(string(s.Marks.Decimal), "\x00")
	case !isMoment(t) || s.Pattern == "":
		return "", ""
	}
	if pattern, err := datetime.Compile(s.Pattern); err == nil && pattern.HasTime() {
		return "timestampformat", s.Pattern
	}
	return "dateformat", s.Pattern
}

// columnArguments gives the types. It leaves out those that are not settled, which would be by being named.
func (t *Table) columnArguments() []argument {
	name := "types"
	if t.Options.Columns != nil {
		name = "columns"
	}
	var columnTypes []string
	for _, c := range t.Columns[:t.filenamePosition()] {
		if c.Declared || name == "types" && c.Type.Kind != types.Null && c.Ambiguity == "" {
			columnTypes = append(columnTypes, fmt.Sprintf("%s: '%s'", quote(c.Name), c.Type))
		}
	}
	var a arguments
	a.addIf(len(columnTypes) > 0, name, "{"+strings.Join(columnTypes, ", ")+"}")
	return a
}
