package output

import (
	"errors"
	"slices"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/format/datetime"
	"mrsql/internal/types"
)

// DelimitedSettings are the names of the Settings that CSV and TSV take.
var DelimitedSettings = []string{
	"encoding", "bom", "decimal_separator", "dateformat", "timestampformat", "nullstr", "quote", "force_quote", "new_line",
}

// dialect is how a delimited file is written, but for its encoding.
type dialect struct {
	delimiter, newLine, null string
	quote                    byte
	decimalComma             bool
	// avoidsThousands is set if readers may take a decimal mark for one of thousands, and must not.
	avoidsThousands bool
	// dates and timestamps are nil for ISO 8601.
	dates, timestamps *datetime.Pattern
	// forced tells for each column whether all its values are quoted.
	forced []bool
}

var lineEscapes = strings.NewReplacer(`\r`, "\r", `\n`, "\n")

func newDialect(fields []types.Field, o Options) (*dialect, error) {
	d := &dialect{delimiter: o.Delimiter}
	if d.delimiter == `\t` {
		d.delimiter = "\t"
	}
	err := errors.Join(
		d.setQuote(o.Settings), d.setNewLine(o.Settings), d.setDecimalSeparator(o.Settings),
		d.setPatterns(o.Settings), d.setForced(o.Settings, fields),
	)
	if err != nil {
		return nil, err
	}
	d.avoidsThousands = o.Appended && (d.decimalComma || d.delimiter == ";")

	reserved := string(d.quote) + "\r\n"
	if strings.ContainsAny(d.delimiter, reserved) {
		return nil, fault.New(fault.Usage,
			"the delimiter %q holds a quote or a line break, so the file could not be read back", d.delimiter)
	}
	d.null, err = o.Settings.Text("nullstr", "")
	if err != nil {
		return nil, err
	}
	if strings.ContainsAny(d.null, reserved) || strings.ContainsRune(d.null, []rune(d.delimiter)[0]) {
		return nil, fault.New(fault.Usage, "NULLSTR %q holds the delimiter, a quote or a line break, so it could not be read back", d.null)
	}
	return d, nil
}

func (d *dialect) setQuote(s Settings) error {
	quote, err := s.Text("quote", `"`)
	if err != nil {
		return err
	}
	if len(quote) != 1 || quote == "\r" || quote == "\n" {
		return fault.New(fault.Usage, "QUOTE takes one ASCII character that is no line break, not %q", quote)
	}
	d.quote = quote[0]
	return nil
}

func (d *dialect) setNewLine(s Settings) error {
	spelled, err := s.Text("new_line", "\n")
	if err != nil {
		return err
	}
	d.newLine = lineEscapes.Replace(spelled)
	if !slices.Contains([]string{"\n", "\r\n", "\r"}, d.newLine) {
		return fault.New(fault.Usage, `NEW_LINE takes '\n', '\r\n' or '\r', not %q`, spelled)
	}
	return nil
}

func (d *dialect) setDecimalSeparator(s Settings) error {
	separator, err := s.Text("decimal_separator", ".")
	if err != nil {
		return err
	}
	if separator != "." && separator != "," {
		return fault.New(fault.Usage, "DECIMAL_SEPARATOR takes '.' or ',', not %q", separator)
	}
	d.decimalComma = separator == ","
	return nil
}

func (d *dialect) setPatterns(s Settings) (err error) {
	d.dates, err = patternOf(s, "dateformat")
	if err != nil {
		return err
	}
	d.timestamps, err = patternOf(s, "timestampformat")
	return err
}

// patternOf returns nil for an option that was not given.
func patternOf(s Settings, name string) (pattern *datetime.Pattern, err error) {
	if _, given := s[name]; !given {
		return pattern, nil
	}
	spelled, err := s.Text(name, "")
	if err != nil {
		return nil, err
	}
	if !strings.Contains(spelled, "%") {
		return nil, fault.New(fault.Usage,
			"%s takes the codes of strftime, as in '%%d.%%m.%%Y', and %q has none", strings.ToUpper(name), spelled)
	}
	pattern, err = datetime.Compile(spelled)
	if err != nil {
		return nil, fault.New(fault.Usage, "%s: %v", strings.ToUpper(name), err)
	}
	return pattern, nil
}

func (d *dialect) setForced(s Settings, fields []types.Field) error {
	setting, given := s["force_quote"]
	d.forced = slices.Repeat([]bool{setting.Text == "*"}, len(fields))
	if !given || setting.Text == "*" {
		return nil
	}
	if setting.Bare {
		return fault.New(fault.Usage, "FORCE_QUOTE takes * or columns in parentheses")
	}

	names := setting.Columns
	if names == nil {
		names = []string{setting.Text}
	}
	for _, name := range names {
		found := false
		for i, field := range fields {
			if strings.EqualFold(field.Name, name) {
				d.forced[i], found = true, true
			}
		}
		if !found {
			return fault.New(fault.Usage, "FORCE_QUOTE names %q, which is not among the columns of the file", name)
		}
	}
	return nil
}

// restyles reports whether the values of a type are spelled otherwise than results show them.
func (d *dialect) restyles(t types.Type) bool {
	if t.Kind == types.Decimal || t.Kind == types.Double {
		return d.decimalComma || d.avoidsThousands
	}
	return t.Kind == types.Date && d.dates != nil || t.Kind == types.Timestamp && d.timestamps != nil
}
