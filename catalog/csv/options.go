package csv

import (
	"maps"
	"strconv"
	"strings"
	"unicode/utf8"

	"mrsql/catalog/source"
	"mrsql/catalog/textfile"
	"mrsql/internal/fault"
)

// Reader holds what the user has settled about a table's delimited files. What is left zero is found out.
type Reader struct {
	Text textfile.Options

	// Header says whether files have one, if HeaderGiven is set.
	Header, HeaderGiven bool
	// Names renames the first columns.
	Names []string

	Delimiter              string
	Quote, Escape, Comment Character
	// Aligned, Widths and Unescape are as in delimited.Dialect.
	Aligned, AlignedGiven   bool
	Widths                  []int
	Unescape, UnescapeGiven bool
	// AutoDetect, if it is given as false, leaves the separator a comma, and looks for no title or header.
	AutoDetect, AutoDetectGiven bool
	// Skip counts the lines above the table if SkipGiven is set.
	Skip      int
	SkipGiven bool

	NullStrings                 []string
	DateFormat, TimestampFormat string
	DecimalSeparator            Character
	Thousands                   string

	NullPadding, KeepEmptyRows bool
	SkipErrors                 bool
	Rejects                    string
}

// Character is an option of one byte. Given with a Byte of 0, it says that there is no such character.
type Character struct {
	Given bool
	Byte  byte
}

// Setters implements source.Reader.
func (r *Reader) Setters() source.Setters {
	setters := source.Setters{
		"header":            source.SetFlag(&r.Header).NoteGiven(&r.HeaderGiven),
		"names":             source.SetList(&r.Names),
		"delim":             r.setDelimiter,
		"sep":               r.setDelimiter,
		"quote":             r.Quote.set,
		"escape":            r.Escape.set,
		"comment":           r.Comment.set,
		"skip":              source.SetCount(&r.Skip).NoteGiven(&r.SkipGiven),
		"aligned":           source.SetFlag(&r.Aligned).NoteGiven(&r.AlignedGiven),
		"widths":            r.setWidths,
		"unescape":          source.SetFlag(&r.Unescape).NoteGiven(&r.UnescapeGiven),
		"auto_detect":       source.SetFlag(&r.AutoDetect).NoteGiven(&r.AutoDetectGiven),
		"sample_size":       checkSampleSize,
		"nullstr":           source.SetList(&r.NullStrings),
		"dateformat":        source.SetPattern(&r.DateFormat),
		"timestampformat":   source.SetPattern(&r.TimestampFormat),
		"decimal_separator": r.setDecimalSeparator,
		"thousands":         r.setThousands,
		"null_padding":      source.SetFlag(&r.NullPadding),
		"keep_empty_rows":   source.SetFlag(&r.KeepEmptyRows),
		"on_error":          r.setOnError,
		"ignore_errors":     source.SetFlag(&r.SkipErrors),
		"rejects":           source.SetText(&r.Rejects).NoteGiven(&r.SkipErrors),
	}
	maps.Copy(setters, r.Text.Setters())
	return setters
}

// Check implements source.Checker.
func (r *Reader) Check(allDeclared bool) error {
	quote, comment := r.Quote.Byte, r.Comment.Byte
	switch {
	case r.Thousands == string(r.DecimalSeparator.Byte):
		return fault.New(fault.Query, "options thousands and decimal_separator must differ")
	case quote != 0 && strings.IndexByte(r.Delimiter, quote) >= 0, !r.Quote.Given && r.Delimiter == `"`:
		return fault.New(fault.Query, "options delim and quote must differ")
	case comment != 0 && (r.Comment == r.Quote || r.Delimiter == string(comment)):
		return fault.New(fault.Query, "option comment must differ from delim and quote")
	case allDeclared && r.Names != nil:
		return source.ErrAllDeclared()
	}
	return r.checkDialect()
}

func (r *Reader) checkDialect() error {
	fixed := r.Widths != nil
	switch {
	case fixed && (r.Aligned || r.Delimiter != "" || r.Quote.Byte != 0):
		return fault.New(fault.Query, "option widths cannot be used with aligned, delim or quote")
	case r.Aligned && r.Delimiter != "":
		return fault.New(fault.Query, "option aligned cannot be used with delim")
	case r.Unescape && (fixed || r.Aligned):
		return fault.New(fault.Query, "option unescape cannot be used with aligned or widths")
	case r.Unescape && (r.Escape.Given && r.Escape.Byte != '\\' || r.Quote.Byte == '\\' || strings.Contains(r.Delimiter, `\`)):
		return fault.New(fault.Query, "with option unescape the backslash is the escape, and cannot be in delim or quote")
	}
	return nil
}

func (r *Reader) setWidths(option source.Option) error {
	wrong := option.Wrong("is a list of numbers of characters, each 1 or more, such as [3, 9]")
	if len(option.Values) == 0 || len(option.Keys) > 0 {
		return wrong
	}
	r.Widths = make([]int, len(option.Values))
	for i, value := range option.Values {
		width, err := strconv.Atoi(value)
		if err != nil || width < 1 {
			return wrong
		}
		r.Widths[i] = width
	}
	return nil
}

// checkSampleSize takes the option so that DuckDB's queries run. It changes nothing, as a guess is checked in every row.
func checkSampleSize(option source.Option) error {
	rows, err := strconv.Atoi(strings.Join(option.Values, ","))
	if err != nil || rows < 1 && rows != -1 {
		return option.Wrong("is a number of rows, or -1 for all")
	}
	return nil
}

// Skipped implements source.Skipper.
func (r *Reader) Skipped() string {
	if r.Skip > 0 || r.Text.SkipFooter > 0 || r.Comment.Byte != 0 {
		return "the lines that skip, skip_footer or comment leave out"
	}
	return ""
}

func (c *Character) set(option source.Option) error {
	value, err := option.Text()
	if err != nil {
		return err
	}
	if len(value) > 1 || strings.ContainsAny(value, "\r\n0123456789") {
		return option.Wrong("is one ASCII character that is no digit or line end, or '' for none")
	}
	*c = Character{Given: true}
	if value != "" {
		c.Byte = value[0]
	}
	return nil
}

func (r *Reader) setDelimiter(option source.Option) error {
	value, err := option.Text()
	if err != nil {
		return err
	}
	r.Delimiter = unescapeControl(value)
	if r.Delimiter == "" || strings.ContainsAny(r.Delimiter, "\r\n") {
		return option.Wrong("cannot be empty or hold a line end; read_lines reads whole lines")
	}
	return nil
}

// unescapeControl reads \t, \001 and \x01, since SQL text has no escapes and these are hard to type.
func unescapeControl(text string) string {
	var plain strings.Builder
	for text != "" {
		control, _, rest, err := strconv.UnquoteChar(text, 0)
		if err != nil || control >= ' ' {
			plain.WriteByte(text[0])
			text = text[1:]
			continue
		}
		plain.WriteRune(control)
		text = rest
	}
	return plain.String()
}

// escapeControl undoes unescapeControl.
func escapeControl(text string) string {
	var escaped strings.Builder
	for _, c := range []byte(text) {
		if c < ' ' {
			escaped.WriteString(strings.Trim(strconv.QuoteRune(rune(c)), "'"))
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}

func (r *Reader) setDecimalSeparator(option source.Option) error {
	if err := r.DecimalSeparator.set(option); err != nil {
		return err
	}
	if mark := r.DecimalSeparator.Byte; mark != '.' && mark != ',' {
		return option.Wrong("is '.' or ','")
	}
	return nil
}

func (r *Reader) setThousands(option source.Option) error {
	mark, err := option.Text()
	if err != nil {
		return err
	}
	if utf8.RuneCountInString(mark) > 1 || strings.ContainsAny(mark, "0123456789+-") {
		return option.Wrong("is one character that is no digit or sign")
	}
	r.Thousands = mark
	return nil
}

func (r *Reader) setOnError(option source.Option) error {
	action, err := option.Text()
	if err != nil {
		return err
	}
	switch strings.ToLower(action) {
	case "skip":
		r.SkipErrors = true
	case "error", "fail", "stop":
	default:
		return option.Wrong("is 'error' or 'skip'")
	}
	return nil
}
