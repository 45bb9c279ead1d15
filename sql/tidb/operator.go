package tidb

import (
	"strings"

	"mrsql/sql/syntax"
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
	"&&": "list_has_any", "@>": "list_has_all", "<@": "<@", "<->": "list_distance",
}

// matches holds the operators that rank as LIKE does, with their functions. A ! before one negates it.
var matches = map[string]string{"~": "regexp_matches", "~*": "regexp_matches", "~~": "like", "~~*": "ilike"}

// expression reads a whole expression.
func (p *parser) expression() syntax.Expr { return p.ranked(p.logic) }

// logic writes predicates with AND, OR and NOT between them. Like the other methods of this file that return
// no node, it writes text for TiDB, and so must run within ranked.
func (p *parser) logic() {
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
func (p *parser) predicate() {
	p.operand()
	for p.arithmetic() || p.comparison() || p.isTest() || p.membership() {
		p.chain()
	}
}

// value reads an expression up to its first comparison.
func (p *parser) value() {
	p.operand()
	for p.arithmetic() {
		p.chain()
	}
}

// arithmetic reads an operator that binds tighter than the comparisons, and its right operand.
func (p *parser) arithmetic() bool {
	t := p.Peek(0)
	key := t.Key()
	switch {
	case p.atPercentSign():
		return false
	case t.Kind == token.Symbol && native[key] != "":
		p.emit(native[key])
		p.Next()
	case t.Kind == token.Symbol && loose[key] != "":
		p.placeBetween("|", infix{t.Start, loose[key]})
		p.Next()
	case p.Accept("at", "time", "zone"):
		p.placeBetween("^", infix{t.Start, "timezone"})
	default:
		return false
	}
	p.operand()
	if key == "->" && p.At("||") {
		// DuckDB joins first, and Postgres extracts first.
		p.Failf(p.Pos(), "|| after -> needs parentheses, around the path or around the extraction")
	}
	return true
}

func (p *parser) comparison() bool {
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
	rows := candidates{at: p.Pos()}
	if p.atQuery(0) {
		rows.query = p.subquery()
	} else {
		rows.query = syntax.QueryOf(p.generated("unnest", p.Pos()))
	}
	p.emit("(SELECT")
	p.place(rows.at, rows)
	p.emit(")")
	return true
}

// isTest reads IS …, and its short forms.
func (p *parser) isTest() bool {
	at := p.Pos()
	switch {
	case p.Accept("isnull"), p.Accept("is", "null"), p.Accept("is", "unknown"):
		p.emitAt(at, "IS NULL")
	case p.Accept("notnull"), p.Accept("not", "null"), p.Accept("is", "not", "null"), p.Accept("is", "not", "unknown"):
		p.emitAt(at, "IS NOT NULL")
	case p.Accept("is", "true"):
		p.emitAt(at, "IS TRUE")
	case p.Accept("is", "false"):
		p.emitAt(at, "IS FALSE")
	case p.Accept("is", "not", "true"):
		p.emitAt(at, "IS NOT TRUE")
	case p.Accept("is", "not", "false"):
		p.emitAt(at, "IS NOT FALSE")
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

// distinctFrom makes one operand of the right side, which takes in comparisons: TiDB has no rank below theirs.
func (p *parser) distinctFrom(at token.Pos, function string) {
	p.placeBetween("<=>", infix{at, function})
	start := p.Pos()
	right := p.ranked(func() {
		p.operand()
		for p.arithmetic() || p.comparison() || p.membership() {
			p.chain()
		}
	})
	p.place(start, right)
}

// membership reads IN, BETWEEN and the pattern matches, each of which may follow a NOT.
func (p *parser) membership() bool {
	word, function, ok := p.atMembership()
	if !ok {
		return false
	}
	if p.Accept("not") || strings.HasPrefix(word.Key(), "!") {
		p.emitAt(word.Start, "NOT")
	}
	p.Next()
	if function == "" && word.Key() == "in" {
		p.in()
		return true
	}
	p.emitAt(word.Start, "BETWEEN")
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
func (p *parser) lastValue() {
	p.value()
	if word, _, ok := p.atMembership(); ok {
		p.Failf(p.Pos(), "syntax error: %s cannot follow the test before it; put that in parentheses", word.Upper())
	}
}

// atMembership returns the word of the test that comes next, and its function if it matches a pattern.
func (p *parser) atMembership() (word token.Token, function string, ok bool) {
	n := 0
	if p.At("not") {
		n = 1
	}
	word, function = p.Peek(n), p.patternFunction(n)
	return word, function, function != "" || word.Key() == "in" || word.Key() == "between"
}

// patternFunction returns the function for the pattern match that starts n tokens ahead, if one does.
// IN without parentheses, which searches a list or a text, counts as one.
func (p *parser) patternFunction(n int) string {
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
	case "glob":
		return "glob_match"
	case "similar":
		return "regexp_full_match"
	case "rlike", "regexp":
		if next := p.Peek(n + 1).Kind; next == token.String || next == token.Param {
			return "regexp_matches"
		}
	}
	return ""
}

// pattern finishes x LIKE y as x BETWEEN match AND y, since TiDB's LIKE takes no operators in y.
func (p *parser) pattern(word token.Token, function string) {
	if word.Key() == "similar" {
		p.Expect("to")
	}
	if p.At("any", "(") || p.At("all", "(") {
		p.Refuse(word.Upper() + " " + p.Peek(0).Upper())
	}
	ignoreCase := word.Key() == "~*" || word.Key() == "!~*"
	p.place(word.Start, match{at: word.Start, function: function, ignoreCase: ignoreCase})
	p.emit("AND")
	p.lastValue()
	if at := p.Pos(); (word.Key() == "like" || word.Key() == "ilike") && p.Accept("escape") {
		p.placeBetween("|", escape{at})
		p.lastValue()
	}
}

func (p *parser) in() {
	p.emit("IN (")
	in := candidates{at: p.Pos()}
	if p.atQuery(0) {
		in.query = p.subquery()
	} else {
		p.parenthesized(func() { in.items, in.literals = p.inList() })
	}
	p.place(in.at, in)
	p.emit(")")
}

func (p *parser) expressions() []syntax.Expr { return list(p, p.expression) }
