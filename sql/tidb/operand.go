package tidb

import (
	"strings"

	"mrsql/internal/types"
	"mrsql/sql/token"
)

// signs holds the prefix operators, as the constants that go to TiDB.
var signs = map[string]string{"-": "-", "+": "+", "~": "~"}

// operand reads a primary with its signs, casts and subscripts.
func (p *pass) operand() {
	inverted := false
	for p.Peek(0).Kind == token.Symbol && signs[p.Key()] != "" {
		inverted = inverted || p.At("~")
		p.emit(signs[p.Key()])
		p.Next()
		p.chain()
	}
	first := len(p.pieces)
	p.primary()
	for {
		at := p.Pos()
		switch {
		case p.Accept("::"):
			p.castType(p.wrap(first, Cast, at))
		case p.Accept("["):
			p.nested(func() { p.subscript(p.wrap(first, Subscript, at)) })
		case p.At("."):
			p.Refuse("a schema, a struct's field or a method")
		case inverted && native[p.Key()] != "":
			// DuckDB ranks ~ below these operators, and TiDB above.
			p.Failf(at, "%s after ~ needs parentheses, as in ~(a %[1]s b) or (~a) %[1]s b", p.Key())
		default:
			return
		}
		p.emit(")")
		p.chain()
	}
}

// subscript reads the rest of [i], or of the slice [i:j], whose ends default to the first and the last.
func (p *pass) subscript(mark *Mark) {
	p.emit(",")
	p.sliceEnd(":", "1")
	if p.Accept(":") {
		p.emit(",")
		p.sliceEnd("]", "-1")
		mark.Role, mark.Text = Call, "list_slice"
	}
	p.Expect("]")
}

func (p *pass) sliceEnd(next, missing string) {
	if p.At(next) {
		p.leaf(Number, p.Pos(), missing)
	} else {
		p.expression()
	}
}

func (p *pass) primary() {
	switch t := p.Peek(0); {
	case t.Kind == token.Number:
		p.leaf(Number, t.Start, p.Next().Value)
	case t.Kind == token.String:
		p.leaf(String, t.Start, p.Next().Value)
		if p.Peek(0).Kind == token.String {
			p.Failf(p.Pos(), "syntax error: two strings in a row; put a comma or || between them")
		}
	case t.Kind == token.Param:
		p.leaf(Param, t.Start, "").N = int32(p.param())
	case p.At("(") && p.atQuery(0):
		p.subquery()
	case p.At("("):
		p.emit("(")
		p.parenthesized(p.expressions)
		p.emit(")")
	case p.At("["), p.At("array", "["):
		p.listLiteral()
	case p.At("{"):
		p.Refuse("a struct")
	case t.Kind == token.Word && p.keywordOperand(t):
	case !t.IsName() || reserved[t.Key()] || p.At("group", "by") || p.At("order", "by"):
		p.Expected("an expression")
	case p.Peek(1).Key() == "(":
		p.call()
	default:
		mark := p.leaf(Column, t.Start, "")
		if mark.Name = p.columnName(); p.Source[t.Start] == '"' {
			mark.Flags = DoubleQuoted
		}
	}
}

// columnName reads column or table.column.
func (p *pass) columnName() Name {
	name := Name{At: p.Pos()}
	name.Text = p.Name("a column")
	if p.Accept(".") {
		switch {
		case p.At("*"):
			p.Refuse("* inside an expression")
		case p.Peek(1).Key() == "(" && p.Peek(2).Key() == "+":
			p.Failf(p.Peek(1).Start, "the outer join mark (+) is not supported; write LEFT JOIN")
		case p.Peek(1).Key() == "(":
			p.Failf(p.Pos(), "a method is not supported; write f(x) for x.f()")
		}
		name.Qualifier, name.Text = name.Text, p.Name("a column")
	}
	return name
}

// keywordOperand reads an operand that starts with a keyword, if the word is one here.
func (p *pass) keywordOperand(t token.Token) bool {
	switch {
	case p.Accept("null"):
		p.leaf(Null, t.Start, "")
	case p.Accept("true"), p.Accept("false"):
		p.leaf(Bool, t.Start, t.Value)
	case p.Accept("case"):
		p.nested(p.caseExpression)
	case p.Accept("not"):
		// After a comparison or a sign, where TiDB takes no NOT.
		p.emit("(")
		p.emit("NOT")
		p.nested(p.predicate)
		p.emit(")")
	case p.At("exists", "("):
		p.Next()
		p.emit("EXISTS")
		p.subquery()
	case p.At("interval") && p.atInterval():
		p.interval()
	case p.atTypedLiteral():
		p.castType(p.open(Cast, t.Start))
		if p.Peek(0).Kind != token.String {
			p.Expected("a string")
		}
		p.primary()
		p.emit(")")
	default:
		return false
	}
	return true
}

// atTypedLiteral reports whether DATE '…', or the like, comes next.
func (p *pass) atTypedLiteral() bool {
	if p.Peek(1).Kind == token.String {
		_, known := typeNames[p.Key()]
		return known
	}
	return p.At("timestamp", "with", "time") || p.At("timestamp", "without", "time")
}

func (p *pass) caseExpression() {
	p.emit("CASE")
	if !p.At("when") {
		p.expression()
	}
	if !p.At("when") {
		p.Expected("WHEN")
	}
	for p.Accept("when") {
		p.emit("WHEN")
		p.expression()
		p.Expect("then")
		p.emit("THEN")
		p.expression()
	}
	if p.Accept("else") {
		p.emit("ELSE")
		p.expression()
	}
	p.Expect("end")
	p.emit("END")
}

func (p *pass) listLiteral() {
	p.open(Call, p.Pos()).Text = "list_value"
	p.Accept("array")
	p.Expect("[")
	if !p.At("]") {
		p.nested(p.expressions)
	}
	if p.At("for") {
		p.Refuse("a list comprehension")
	}
	p.Expect("]")
	p.emit(")")
}

// intervalUnits maps the units of INTERVAL n unit, in the singular, to the functions that make them.
var intervalUnits = map[string]string{
	"microsecond": "to_microseconds", "millisecond": "to_milliseconds", "second": "to_seconds",
	"minute": "to_minutes", "hour": "to_hours", "day": "to_days", "week": "to_weeks", "month": "to_months",
	"quarter": "to_quarters", "year": "to_years", "decade": "to_decades",
	"century": "to_centuries", "centurie": "to_centuries",
}

func intervalUnit(t token.Token) string { return intervalUnits[strings.TrimSuffix(t.Key(), "s")] }

// atInterval tells the keyword INTERVAL from a column of that name.
func (p *pass) atInterval() bool {
	switch next := p.Peek(1); {
	case next.Key() == "-" || next.Key() == "+":
		return p.Peek(2).Kind == token.Number && intervalUnit(p.Peek(3)) != ""
	case next.IsName():
		return !reserved[next.Key()] && intervalUnit(p.Peek(2)) != ""
	default:
		return next.Key() == "(" || next.Kind == token.String || next.Kind == token.Number || next.Kind == token.Param
	}
}

// interval reads INTERVAL '1 day' as a cast, and INTERVAL n DAY as to_days(n).
func (p *pass) interval() {
	mark := p.open(Cast, p.Next().Start)
	mark.Type = types.Interval.Type()
	isText := p.Peek(0).Kind == token.String || p.Peek(0).Kind == token.Param
	if sign := signs[p.Key()]; sign != "" {
		p.emit(sign)
		p.Next()
	}
	p.nested(p.primary)
	if function := intervalUnit(p.Peek(0)); function != "" {
		p.Next()
		mark.Role, mark.Text = Call, function
	} else if !isText {
		p.Expected("a unit such as DAY")
	}
	if p.At("to") && intervalUnit(p.Peek(1)) != "" {
		p.Refuse("an interval of the form unit TO unit")
	}
	p.emit(")")
}
