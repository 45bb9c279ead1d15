package function

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func formatFunctions() []Function {
	values := takes(tText, tAny).optional(1).repeated()
	return []Function{
		{
			Names: "printf",
			Args:  "format, value, …",
			Doc: "The values put into a format of C's kind: `%s %d %x %o %b %f %e %g`, with flags, width and precision. " +
				"The flag `,` groups digits.",
			Example:   "printf('%05d %,.2f', 42, 1234.5)",
			Result:    "00042 1,234.50",
			overloads: one(values.gives(tText, fillTemplate(compilePrintf))),
		},
		{
			Names:     "format",
			Args:      "format, value, …",
			Doc:       "The values put into a format of Python's kind: `{}`, `{1}`, `{:>8}`, `{:,.2f}`.",
			Example:   "format('{} owes {:.1f}', 'Ada', 2.75)",
			Result:    "Ada owes 2.8",
			overloads: one(values.gives(tText, fillTemplate(compileFormat))),
		},
	}
}

// placeholder is literal text, then an argument, unless arg is 0.
type placeholder struct {
	before           string
	arg              int
	fill             string
	align, verb      byte
	sign             string
	zeros, grouped   bool
	width, precision int
}

func fillTemplate(compile func(string) ([]placeholder, error)) body {
	return withCompiled(0, compile, func(template func(row) ([]placeholder, error)) body {
		return tryTexts(func(dst []byte, r row) ([]byte, error) {
			parts, err := template(r)
			for i := 0; i < len(parts) && err == nil && len(dst) <= r.room; i++ {
				dst, err = parts[i].append(dst, r)
			}
			return dst, err
		})
	})
}

func compilePrintf(format string) ([]placeholder, error) {
	const syntax = `%%|%(?:(?P<arg>\d{1,4})\$)?(?P<flags>[-+ 0,']*)(?P<width>\d{0,6})` +
		`(?:\.(?P<precision>\d{1,3}))?[lhzjt]*(?P<verb>[sdixXobfeEgG])|%`
	return compileTemplate(format, syntax, 0, func(p *placeholder, group func(string) string) {
		p.align = '>'
		if strings.Contains(group("flags"), "-") {
			p.align = '<'
		}
	})
}

func compileFormat(format string) ([]placeholder, error) {
	const syntax = `\{\{|\}\}|\{(?P<arg>\d{0,4})(?::(?:(?P<fill>[^{}])?(?P<align>[<>^]))?(?P<flags>[+ ]?0?)` +
		`(?P<width>\d{0,6})(?P<comma>,?)(?:\.(?P<precision>\d{1,3}))?(?P<verb>[sdxXobfeEgG]?))?\}|[{}]`
	return compileTemplate(format, syntax, 1, func(p *placeholder, group func(string) string) {
		p.grouped = group("comma") != ""
		if align := group("align"); align != "" {
			p.align = align[0]
		}
		if fill := group("fill"); fill != "" {
			p.fill = fill
		}
	})
}

// compileTemplate cuts a format at each match of syntax: a doubled character, a placeholder, or a stray character.
// An argument's number plus shift is its place in the call.
func compileTemplate(format, syntax string, shift int, finish func(*placeholder, func(string) string)) ([]placeholder, error) {
	pattern := regexp.MustCompile(syntax)
	var parts []placeholder
	done, next := 0, 1
	for _, at := range pattern.FindAllStringSubmatchIndex(format, -1) {
		group := func(name string) string { return string(pattern.ExpandString(nil, "${"+name+"}", format, at)) }
		p := placeholder{before: format[done:at[0]], fill: " ", precision: -1}
		switch match := format[at[0]:at[1]]; {
		case len(match) == 1:
			return nil, fault.New(fault.Query, "the format %s has a %s that starts no placeholder; double it to print it",
				quote(format), match)
		case match[0] == match[1]:
			p.before += match[:1]
		default:
			p.arg, next = next, next+1
			p.read(group, shift)
			finish(&p, group)
		}
		parts, done = append(parts, p), at[1]
	}
	return append(parts, placeholder{before: format[done:]}), nil
}

func (p *placeholder) read(group func(string) string, shift int) {
	if n, err := strconv.Atoi(group("arg")); err == nil {
		p.arg = n + shift
	}
	if n, err := strconv.Atoi(group("width")); err == nil {
		p.width = n
	}
	if n, err := strconv.Atoi(group("precision")); err == nil {
		p.precision = n
	}
	flags := group("flags")
	p.zeros, p.grouped = strings.Contains(flags, "0"), strings.ContainsAny(flags, ",'")
	if at := strings.IndexAny(flags, "+ "); at >= 0 {
		p.sign = flags[at : at+1]
	}
	p.verb = (group("verb") + "s")[0]
}

func (p *placeholder) append(dst []byte, r row) ([]byte, error) {
	dst = append(dst, p.before...)
	if p.arg == 0 {
		return dst, nil
	}
	if !r.has(p.arg) {
		return nil, fault.New(fault.Query, "the format %s needs more values than it was given", quote(r.text(0)))
	}
	text, err := p.spell(r.args[p.arg], r.i)
	isNumber := r.args[p.arg].Type.IsNumber()
	if isNumber && err == nil {
		text = p.decorate(text)
	}
	missing := max(0, p.width-int(countCharacters(text)))
	left := 0
	switch {
	case p.align == '^':
		left = missing / 2
	case p.align == '>' || p.align == 0 && isNumber:
		left = missing
	}
	return append(dst, strings.Repeat(p.fill, left)+text+strings.Repeat(p.fill, missing-left)...), err
}

func (p *placeholder) spell(v *vector.Vector, i int) (string, error) {
	isInteger := v.Type.Kind == tInt || v.Type.Kind == tBool || v.Type.Kind == tDecimal && v.Type.Scale == 0
	switch {
	case p.verb == 's' && (p.precision < 0 || !v.Type.IsNumber()):
		text := string(v.AppendText(nil, i))
		if p.precision >= 0 {
			text = text[:skipCharacters(text, int64(p.precision))]
		}
		return text, nil
	case strings.IndexByte("dixXob", p.verb) >= 0 && isInteger:
		return fmt.Sprintf("%"+strings.Replace(string(p.verb), "i", "d", 1), v.Int128(i).Big()), nil
	case strings.IndexByte("sfeEgG", p.verb) >= 0 && v.Type.Kind == tDouble:
		return p.spellDouble(v.Floats()[i]), nil
	case strings.IndexByte("sfeEgG", p.verb) >= 0 && v.Type.IsNumber():
		return p.spellDouble(v.Int128(i).Float(int(v.Type.Scale))), nil
	default:
		return "", fault.New(fault.Query, "the format code %c does not print a %s", p.verb, v.Type)
	}
}

func (p *placeholder) spellDouble(f float64) string {
	verb, precision := p.verb, p.precision
	if math.IsInf(f, 0) || math.IsNaN(f) {
		return string(types.AppendDouble(nil, f))
	}
	if verb == 's' {
		verb = 'g'
	}
	if precision < 0 {
		precision = 6
	}
	return strconv.FormatFloat(f, verb, precision, 64)
}

// decorate gives a number its sign, its digit groups and its leading zeros.
func (p *placeholder) decorate(numeral string) string {
	sign := p.sign
	if numeral[0] == '-' {
		sign, numeral = "-", numeral[1:]
	}
	for at := len(numeral) - len(strings.TrimLeft(numeral, "0123456789")) - 3; p.grouped && at > 0; at -= 3 {
		numeral = numeral[:at] + "," + numeral[at:]
	}
	if p.zeros && p.align != '<' {
		sign += strings.Repeat("0", max(0, p.width-len(sign)-len(numeral)))
	}
	return sign + numeral
}
