package tidb

import (
	"strings"

	"mrsql/sql/token"
)

// native holds the operators that TiDB ranks as DuckDB does, as TiDB spells them.
var native = map[string]string{
	"+": "+", "-": "-", "*": "*", "/": "/", "//": "DIV", "%": "%", "^": "^", "**": "^",
}

var comparisons = map[string]string{
	"=": "=", "==": "=", "<>": "<>", "!=": "<>", "<": "<", "<=": "<=", ">": ">", ">=": ">=",
}

// loose holds the operators that share the rank between + and the comparisons, with their functions.
var loose = map[string]string{
	"||": "||", "&": "&", "|": "|", "<<": "<<", ">>": ">>",
	"->": "json_extract", "->>": "json_extract_string", "^@": "starts_with",
}

// matches holds the operators that rank as LIKE does, with their functions. A ! before one negates it.
var matches = map[string]string{"~": "regexp_matches", "~*": "regexp_matches", "~~": "like", "~~*": "ilike"}

// expression reads operands and the operators between them.
func (p *pass) expression() {
	tallest := p.height
	for {
		p.height = 0
		for p.At("not") {
			p.chain()
			p.emit("NOT")
			p.Next()
		}
		p.predicate()
		tallest = max(tallest, p.height)
		switch {
		case p.Accept("and"):
			p.emit("AND")
		case p.Accept("or"):
			p.emit("OR")
		default:
			p.height = tallest
			return
		}
	}
}

// predicate reads an expression up to its first AND or OR.
func (p *pass) predicate() {
	p.operand()
	for p.arithmetic() || p.comparison() || p.isTest() || p.membership() {
		p.chain()
	}
}

// value reads an expression up to its first comparison.
func (p *pass) value() {
	p.operand()
	for p.arithmetic() {
		p.chain()
	}
}

// arithmetic reads an operator that binds tighter than the comparisons, and its right operand.
func (p *pass) arithmetic() bool {
	t := p.Peek(0)
	key := t.Key()
	switch {
	case t.Kind == token.Symbol && native[key] != "":
		p.emit(native[key])
		p.Next()
	case t.Kind == token.Symbol && loose[key] != "":
		p.tagged("|", Operator, t.Start, loose[key])
		p.Next()
	case p.Accept("at", "time", "zone"):
		p.tagged("^", Operator, t.Start, "timezone")
	default:
		return false
	}
	if p.operand(); key == "->" && p.At("||") {
		// DuckDB joins first, and Postgres extracts first.
		p.Failf(p.Pos(), "|| after -> needs parentheses, around the path or around the extraction")
	}
	return true
}

// tagged writes an operator as its mark between two of TiDB's operators of the wanted rank.
func (p *pass) tagged(carrier string, role Role, at token.Pos, function string) {
	p.pieces = append(p.pieces, piece{carrier, at})
	p.leaf(role, at, function)
	p.emit(carrier)
}

func (p *pass) comparison() bool {
	spelled := comparisons[p.Key()]
	if spelled == "" {
		return false
	}
	p.emit(spelled)
	p.Next()
	if !p.At("any", "(") && !p.At("some", "(") && !p.At("all", "(") {
		p.operand()
		return true
	}
	if p.Next().Key() == "all" {
		p.emit("ALL")
	} else {
		p.emit("ANY")
	}
	if p.atQuery(0) {
		p.subquery()
	} else {
		p.generated("unnest", p.Pos())
	}
	return true
}

// isTest reads IS …, and its short forms.
func (p *pass) isTest() bool {
	at := p.Pos()
	write := func(text string) { p.pieces = append(p.pieces, piece{text, at}) }
	switch {
	case p.Accept("isnull"), p.Accept("is", "null"), p.Accept("is", "unknown"):
		write("IS NULL")
	case p.Accept("notnull"), p.Accept("not", "null"), p.Accept("is", "not", "null"), p.Accept("is", "not", "unknown"):
		write("IS NOT NULL")
	case p.Accept("is", "true"):
		write("IS TRUE")
	case p.Accept("is", "false"):
		write("IS FALSE")
	case p.Accept("is", "not", "true"):
		write("IS NOT TRUE")
	case p.Accept("is", "not", "false"):
		write("IS NOT FALSE")
	case p.Accept("is", "distinct", "from"):
		p.distinctFrom(at, "is distinct from")
	case p.Accept("is", "not", "distinct", "from"):
		p.distinctFrom(at, "is not distinct from")
	case p.Accept("is"):
		p.Accept("not")
		p.Expected("NULL, TRUE, FALSE or DISTINCT FROM")
	default:
		return false
	}
	return true
}

// distinctFrom brackets the right side, which takes in comparisons: TiDB has no rank below theirs.
func (p *pass) distinctFrom(at token.Pos, function string) {
	p.tagged("<=>", Operator, at, function)
	p.emit("(")
	p.operand()
	for p.arithmetic() || p.comparison() || p.membership() {
		p.chain()
	}
	p.emit(")")
}

// membership reads IN, BETWEEN and the pattern matches, each of which may follow a NOT.
func (p *pass) membership() bool {
	word, function, ok := p.atMembership()
	if !ok {
		return false
	}
	if p.Accept("not") || strings.HasPrefix(word.Key(), "!") {
		p.pieces = append(p.pieces, piece{"NOT", word.Start})
	}
	if p.Next(); function == "" && word.Key() == "in" {
		p.in()
		return true
	}
	p.pieces = append(p.pieces, piece{"BETWEEN", word.Start})
	if function != "" {
		p.pattern(word, function)
		return true
	}
	if p.At("symmetric") {
		p.Refuse("BETWEEN SYMMETRIC")
	}
	p.lastValue()
	p.Expect("and")
	p.emit("AND")
	p.lastValue()
	return true
}

// lastValue reads a value that ends a test. TiDB would read a further test as a part of it.
func (p *pass) lastValue() {
	p.value()
	if word, _, ok := p.atMembership(); ok {
		p.Failf(p.Pos(), "syntax error: %s cannot follow the test before it; put that in parentheses", word.Upper())
	}
}

// atMembership returns the word of the test that comes next, and its function if it matches a pattern.
func (p *pass) atMembership() (word token.Token, function string, ok bool) {
	n := 0
	if p.At("not") {
		n = 1
	}
	word, function = p.Peek(n), p.patternFunction(n)
	return word, function, function != "" || word.Key() == "in" || word.Key() == "between"
}

// patternFunction returns the function for the pattern match that starts n tokens ahead, if one does.
// IN without parentheses, which searches a list or a text, counts as one.
func (p *pass) patternFunction(n int) string {
	key := p.Peek(n).Key()
	if n == 0 && p.Peek(0).Kind == token.Symbol {
		return matches[strings.TrimPrefix(key, "!")]
	}
	switch key {
	case "in":
		if p.Peek(n+1).Key() != "(" {
			return "in"
		}
	case "like", "ilike":
		return key
	case "similar":
		return "regexp_full_match"
	case "rlike", "regexp":
		if next := p.Peek(n + 1).Kind; next == token.String || next == token.Param {
			return "regexp_matches"
		}
	}
	return ""
}

// pattern finishes x LIKE y as x BETWEEN mark AND y, since TiDB's LIKE takes no operators in y.
func (p *pass) pattern(word token.Token, function string) {
	if word.Key() == "similar" {
		p.Expect("to")
	}
	if p.At("any", "(") || p.At("all", "(") {
		p.Refuse(word.Upper() + " " + p.Peek(0).Upper())
	}
	if mark := p.leaf(Pattern, word.Start, function); word.Key() == "~*" || word.Key() == "!~*" {
		mark.Flags = IgnoreCase
	}
	p.emit("AND")
	p.lastValue()
	if at := p.Pos(); (word.Key() == "like" || word.Key() == "ilike") && p.Accept("escape") {
		p.tagged("|", Escape, at, "")
		p.lastValue()
	}
}

func (p *pass) in() {
	p.emit("IN")
	if p.atQuery(0) {
		p.subquery()
		return
	}
	p.emit("(")
	p.parenthesized(p.inList)
	p.emit(")")
}

func (p *pass) expressions() { p.list(p.expression) }
