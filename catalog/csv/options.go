package catalog

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mrsql/internal/fault"
	"mrsql/internal/format/datetime"
	"mrsql/internal/format/text"
	"mrsql/internal/memory"
	"mrsql/internal/types"
)

// Options is what the user has settled about a table's files. What is left zero is found out.
type Options struct {
	Header Switch
	// Names renames the first columns. Types fixes the types of some: by name, or without one by position.
	Names []string
	Types []types.Field
	// Columns are all the columns, from the option of that name or, if Declared, from CREATE TABLE.
	Columns  []types.Field
	Declared bool

	Delimiter              string
	Quote, Escape, Comment Character
	// Skip counts the lines above the table if HasSkip is set.
	Skip       int
	HasSkip    bool
	SkipFooter int
	Encoding   string

	NullStrings                 []string
	DateFormat, TimestampFormat string
	DecimalSeparator            Character
	Thousands                   string

	// Filename puts that column among the visible ones.
	Filename                            bool
	AllText, NullPadding, KeepEmptyRows bool
	SkipErrors                          bool
	Rejects                             string
	MaxLineSize                         int64
}

// Switch is an option that is on, off, or not given.
type Switch struct{ Given, On bool }

// Character is an option of one byte. Given with a Byte of 0, it says that there is no such character.
type Character struct {
	Given bool
	Byte  byte
}

// csvOptions holds how each option of read_csv is taken.
var csvOptions = map[string]func(*Options, Option) error{
	"header":            func(o *Options, x Option) error { o.Header.Given = true; return x.flag(&o.Header.On) },
	"names":             func(o *Options, x Option) error { o.Names = x.Values; return nil },
	"types":             func(o *Options, x Option) error { return x.fields(&o.Types, false) },
	"columns":           func(o *Options, x Option) error { return x.fields(&o.Columns, true) },
	"delim":             setDelimiter,
	"sep":               setDelimiter,
	"quote":             func(o *Options, x Option) error { return x.character(&o.Quote) },
	"escape":            func(o *Options, x Option) error { return x.character(&o.Escape) },
	"comment":           func(o *Options, x Option) error { return x.character(&o.Comment) },
	"skip":              func(o *Options, x Option) error { o.HasSkip = true; return x.count(&o.Skip) },
	"skip_footer":       func(o *Options, x Option) error { return x.count(&o.SkipFooter) },
	"encoding":          setEncoding,
	"nullstr":           func(o *Options, x Option) error { o.NullStrings = x.Values; return nil },
	"dateformat":        func(o *Options, x Option) error { return x.pattern(&o.DateFormat) },
	"timestampformat":   func(o *Options, x Option) error { return x.pattern(&o.TimestampFormat) },
	"decimal_separator": setDecimalSeparator,
	"thousands":         setThousands,
	"filename":          func(o *Options, x Option) error { return x.flag(&o.Filename) },
	"all_varchar":       func(o *Options, x Option) error { return x.flag(&o.AllText) },
	"null_padding":      func(o *Options, x Option) error { return x.flag(&o.NullPadding) },
	"keep_empty_rows":   func(o *Options, x Option) error { return x.flag(&o.KeepEmptyRows) },
	"on_error":          setOnError,
	"ignore_errors":     func(o *Options, x Option) error { return x.flag(&o.SkipErrors) },
	"rejects":           func(o *Options, x Option) error { o.SkipErrors = true; return x.text(&o.Rejects) },
	"max_line_size":     setMaxLineSize,
	// Files are always matched by name; the option is taken so that DuckDB's queries run.
	"union_by_name": func(_ *Options, x Option) error { return x.flag(new(bool)) },
}

// OptionNames returns the options of a reader such as "read_csv", sorted.
func OptionNames(reader string) []string {
	switch reader {
	case linesReader:
		return []string{"encoding", "filename", "max_line_size", "skip", "skip_footer"}
	case "read_json":
		return []string{"columns", "dateformat", "filename", "max_line_size", "timestampformat", "types", "union_by_name"}
	case "read_parquet":
		return []string{"filename", "types", "union_by_name"}
	}
	return slices.Sorted(maps.Keys(csvOptions))
}

func parseOptions(reader string, given []Option) (Options, error) {
	var o Options
	for i, x := range given {
		if known := OptionNames(reader); !slices.Contains(known, x.Name) {
			return o, fault.New(fault.Query, "%s has no option %q%s", cmp.Or(reader, "a table"), x.Name, fault.Suggest(x.Name, known))
		}
		if slices.ContainsFunc(given[:i], func(earlier Option) bool { return earlier.Name == x.Name }) {
			return o, x.wrong("is given twice")
		}
		if err := csvOptions[x.Name](&o, x); err != nil {
			return o, err
		}
	}
	return o, o.checkTogether()
}

func (o *Options) checkTogether() error {
	switch quote := o.Quote.Byte; {
	case o.Thousands == string(o.DecimalSeparator.Byte):
		return fault.New(fault.Query, "options thousands and decimal_separator must differ")
	case quote != 0 && strings.IndexByte(o.Delimiter, quote) >= 0, !o.Quote.Given && o.Delimiter == `"`:
		return fault.New(fault.Query, "options delim and quote must differ")
	case o.Comment.Byte != 0 && (o.Comment == o.Quote || o.Delimiter == string(o.Comment.Byte)):
		return fault.New(fault.Query, "option comment must differ from delim and quote")
	case o.Columns != nil && (o.Names != nil || o.Types != nil):
		return fault.New(fault.Query, "options names and types cannot be used where all columns are declared")
	}
	return nil
}

func setDelimiter(o *Options, x Option) error {
	if err := x.text(&o.Delimiter); err != nil {
		return err
	}
	o.Delimiter = unescapeControl(o.Delimiter)
	if o.Delimiter == "" || strings.ContainsAny(o.Delimiter, "\r\n") {
		return x.wrong("cannot be empty or hold a line end; read_lines reads whole lines")
	}
	return nil
}

// unescapeControl reads \t, \001 and \x01, since SQL text has no escapes and these are hard to type.
func unescapeControl(text string) string {
	if r, _, rest, err := strconv.UnquoteChar(text, 0); err == nil && rest == "" && r < ' ' {
		return string(r)
	}
	return text
}

func setDecimalSeparator(o *Options, x Option) error {
	if err := x.character(&o.DecimalSeparator); err != nil {
		return err
	}
	if mark := o.DecimalSeparator.Byte; mark != '.' && mark != ',' {
		return x.wrong("is '.' or ','")
	}
	return nil
}

func setThousands(o *Options, x Option) error {
	if err := x.text(&o.Thousands); err != nil {
		return err
	}
	if utf8.RuneCountInString(o.Thousands) > 1 || strings.ContainsAny(o.Thousands, "0123456789+-") {
		return x.wrong("is one character that is no digit or sign")
	}
	return nil
}

func setEncoding(o *Options, x Option) error {
	if err := x.text(&o.Encoding); err != nil {
		return err
	}
	return text.CheckEncoding(o.Encoding)
}

func setOnError(o *Options, x Option) error {
	var action string
	if err := x.text(&action); err != nil {
		return err
	}
	switch strings.ToLower(action) {
	case "skip":
		o.SkipErrors = true
	case "error", "fail", "stop":
	default:
		return x.wrong("is 'error' or 'skip'")
	}
	return nil
}

func setMaxLineSize(o *Options, x Option) error {
	var text string
	if err := x.text(&text); err != nil {
		return err
	}
	size, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		size, err = memory.ParseSize(text)
	}
	if err != nil || size <= 0 || size > 1<<30 {
		return x.wrong("is a number of bytes or a size such as '256MB', up to 1GB")
	}
	o.MaxLineSize = size
	return nil
}

func (x Option) wrong(how string) error { return fault.New(fault.Query, "option %s %s", x.Name, how) }

func (x Option) text(into *string) error {
	if len(x.Values) != 1 || len(x.Keys) > 0 {
		return x.wrong("takes a single value")
	}
	*into = x.Values[0]
	return nil
}

func (x Option) flag(into *bool) (err error) {
	if *into, err = strconv.ParseBool(strings.Join(x.Values, ",")); err != nil {
		return x.wrong("is true or false")
	}
	return nil
}

func (x Option) count(into *int) (err error) {
	if *into, err = strconv.Atoi(strings.Join(x.Values, ",")); err != nil || *into < 0 {
		return x.wrong("is a whole number, 0 or more")
	}
	return nil
}

func (x Option) character(into *Character) error {
	var text string
	if err := x.text(&text); err != nil {
		return err
	}
	if len(text) > 1 || strings.ContainsAny(text, "\r\n0123456789") {
		return x.wrong("is one ASCII character that is no digit or line end, or '' for none")
	}
	*into = Character{Given: true, Byte: (text + "\x00")[0]}
	return nil
}

func (x Option) pattern(into *string) error {
	if err := x.text(into); err != nil {
		return err
	}
	if _, err := datetime.Compile(*into); err != nil {
		return x.wrong("is not a pattern such as '%d/%m/%Y': " + err.Error())
	}
	return nil
}

func (x Option) fields(into *[]types.Field, named bool) error {
	if len(x.Types) == 0 || len(x.Keys) != len(x.Types) && (named || len(x.Keys) > 0) {
		return x.wrong("is written as {'name': 'TYPE', …}")
	}
	*into = make([]types.Field, len(x.Types))
	for i, t := range x.Types {
		if t.Kind == types.List {
			return x.wrong("cannot read a cell as a list; read it as TEXT and use string_split")
		}
		(*into)[i].Type = t
		if len(x.Keys) > 0 {
			(*into)[i].Name = x.Keys[i]
		}
	}
	return nil
}
