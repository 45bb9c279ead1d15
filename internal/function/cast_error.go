package function

import (
	"fmt"
	"regexp"
	"strings"

	"mrsql/internal/format/number"
	"mrsql/internal/types"
)

// explain says why a text does not convert, and what would read it.
func (c Conversion) explain(text string) string {
	wanted := c.To.String()
	if c.Exact && (c.To.Kind == tDouble || c.To.Precision == types.MaxDigits) {
		wanted = "a number"
	}
	problem := fmt.Sprintf("cannot read %s as %s", quote(text), wanted)
	text = strings.TrimSpace(text)
	if _, isNumber := number.ParseDouble([]byte(text)); isNumber && c.To.IsNumber() {
		if c.Exact {
			return problem + " without losing digits; compare it as text, or cast it to a DECIMAL that holds it"
		}
		return "overflow: " + problem
	}
	if option := c.option(text); option != "" && c.Column != "" {
		return fmt.Sprintf("%s; read the file with read_csv(…, %s), or use TRY_CAST to get NULL", problem, option)
	} else if c.Column != "" && c.To.IsNumber() {
		// To make NULL of an amount such as $5 would lose it.
		return problem + "; if it holds a number, take the rest out with replace or regexp_replace; else use TRY_CAST to get NULL"
	}
	return problem
}

// option returns the options of read_csv under which a cell would have the wanted type, or be NULL, or "".
func (c Conversion) option(text string) string {
	looksLike := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(text) }
	switch isNumber := c.To.IsNumber(); {
	case isNumber && looksLike(`^[-+]?\d{1,3},\d{3}$`):
		return "thousands = ',' or decimal_separator = ','"
	case isNumber && looksLike(`^[-+]?\d{1,3}(,\d{2,3})*,\d{3}(\.\d*)?$`):
		return "thousands = ','"
	case isNumber && looksLike(`^[-+]?\d*,\d+$`):
		return "decimal_separator = ','"
	case isNumber && looksLike(`^[-+]?\d{1,3}(\.\d{3})+(,\d*)?$`):
		return "thousands = '.', decimal_separator = ','"
	case isNumber && looksLike(`^[-+]?\d{1,3}([ '\x{a0}\x{202f}]\d{3})+([.,]\d*)?$`):
		return "thousands = " + quote(string([]rune(strings.TrimLeft(text, "+-0123456789"))[0]))
	case !looksLike(`\d`):
		return "nullstr = " + quote(text)
	case c.To.Kind == tDate || c.To.Kind == tTimestamp:
		if strings.Contains(text, ":") {
			return "timestampformat = '…'"
		}
		return "dateformat = '…'"
	default:
		return ""
	}
}

// quote spells the start of a text as a SQL literal, for a message.
func quote(text string) string {
	const shown = 80
	if end := skipCharacters(text, shown); end < len(text) {
		text = text[:end] + "…"
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}
