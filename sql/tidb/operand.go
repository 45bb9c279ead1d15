package tidb

import (
	"strings"

	"mrsql/internal/types"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// signs holds the prefix operators, as the constants that go to TiDB.
var signs = map[string]string{"-": "-", "+": "+", "~": "~"}

// operand writes a primary with its signs, casts and subscripts.
func (p *parser) operand() {
	inverted := false
	for p.Peek(0).Kind == token.Symbol && signs[p.Key()] != "" {
		inverted = inverted || p.At("~")
		p.emit(signs[p.Key()])
		p.Next()
		p.chain()
	}
	at, start := p.Pos(), p.mentioned()
	p.place(at, p.postfixes(p.primary(), start))
	if inverted && native[p.Key()] != "" {
		// DuckDB ranks ~ below these operators, and TiDB above.
		p.Failf(p.Pos(), "%s after ~ needs parentheses, as in ~(a %[1]s b) or (~a) %[1]s b", p.Key())
	}
}

// postfixes reads the casts, subscripts, fields and methods that follow e, which began at start.
func (p *parser) postfixes(e syntax.Expr, start mentions) syntax.Expr {
	for {
		at := p.Pos()
		switch {
		case p.Accept("::"):
			e = p.castType(&syntax.Cast{At: at, Value: e})
		case p.Accept("collate"):
			e = p.collation(at, e)
		case p.Accept("["):
			p.nested(func() { e = p.subscript(at, e) })
		case p.atMethod():
			e = p.method(e, start)
		case p.Accept("."):
			e = p.field(e)
		default:
			return e
		}
		p.Charge(nodeBytes)
		p.chain()
	}
}

// primary reads an operand without its signs and postfixes, by the tokens that it starts with.
func (p *parser) primary() syntax.Expr {
	t := p.Peek(0)
	if literal := syntax.LiteralOf(t); literal != nil {
		p.Next()
		if t.Kind == token.String && p.Peek(0).Kind == token.String {
			p.Failf(p.Pos(), "syntax error: two strings in a row; put a comma or || between them")
		}
		return literal
	}

	switch {
	case t.Kind == token.Param:
		return p.param()
	case p.At("(") && p.atQuery(0):
		return &syntax.Subquery{Query: p.subquery()}
	case p.At("("):
		return p.parenOrRow()
	case p.At("["), p.At("array", "["):
		return p.listLiteral()
	case p.At("array", "(") && p.Peek(2).Key() != "(" && p.atQuery(1):
		p.Next()
		return &syntax.ArrayQuery{Query: p.subquery()}
	case p.atColumns():
		return p.columnsOperand()
	case p.At("{"):
		return p.structLiteral()
	case p.At("map", "{"):
		return p.mapLiteral()
	case p.Accept("case"):
		e := &syntax.Case{}
		p.nested(func() { p.caseBranches(e) })
		return e
	case p.Accept("not"):
		// After a comparison or a sign, where TiDB takes no NOT.
		e := &syntax.Unary{Operator: "not"}
		p.nested(func() { e.Value = p.ranked(p.predicate) })
		return e
	case p.At("exists", "("):
		p.Next()
		return &syntax.Exists{Query: p.subquery()}
	case p.At("interval") && p.atInterval():
		return p.interval()
	case p.atTypedLiteral():
		return p.typedLiteral()
	case !t.IsName() || reserved[t.Key()] || p.At("group", "by") || p.At("order", "by"):
		p.Expected("an expression")
	case p.Peek(1).Key() == "(":
		return p.call()
	default:
		column := &syntax.Column{Name: p.columnName(), DoubleQuoted: p.Source[t.Start] == '"'}
		p.columns = append(p.columns, column)
		return column
	}
	return nil
}

func (p *parser) parenOrRow() syntax.Expr {
	var values []syntax.Expr
	p.parenthesized(func() { values = p.expressions() })
	// Parentheses take next to no memory, so what is charged for them as an operand is given back.
	p.Charge(-nodeBytes)
	if len(values) == 1 {
		return &syntax.Paren{Inner: values[0]}
	}
	return &syntax.Row{Values: values}
}

func (p *parser) typedLiteral() syntax.Expr {
	cast := p.castType(&syntax.Cast{At: p.Pos()})
	if p.Peek(0).Kind != token.String {
		p.Expected("a string")
	}
	p.Charge(nodeBytes)
	cast.Value = p.primary()
	return cast
}

func (p *parser) caseBranches(e *syntax.Case) {
	if !p.At("when") {
		e.Subject = p.expression()
	}
	if !p.At("when") {
		p.Expected("WHEN")
	}
	for p.Accept("when") {
		p.Charge(2 * pieceBytes)
		test := p.expression()
		p.Expect("then")
		e.Whens = append(e.Whens, syntax.When{Test: test, Result: p.expression()})
	}
	if p.Accept("else") {
		e.Else = p.expression()
	}
	p.Expect("end")
}

// columnName reads column or table.column.
func (p *parser) columnName() syntax.Name {
	name := syntax.Name{At: p.Pos()}
	name.Text = p.Name("a column")
	if !p.atMethod() && p.Accept(".") {
		p.refuseAfterDot()
		name.Qualifier, name.Text = name.Text, p.Name("a column")
	}
	return name
}

// atTypedLiteral reports whether DATE '…', or the like, comes next.
func (p *parser) atTypedLiteral() bool {
	if p.Peek(1).Kind == token.String {
		return syntax.IsTypeName(p.Key())
	}
	return p.At("timestamp", "with", "time") || p.At("timestamp", "without", "time")
}

func (p *parser) listLiteral() syntax.Expr {
	call := &syntax.Call{At: p.Pos(), Name: "list_value"}
	p.Accept("array")
	p.Expect("[")
	if !p.At("]") {
		p.nested(func() { call.Args = p.expressions() })
	}
	if p.At("for") {
		p.nested(func() { p.comprehension(call) })
	}
	p.Expect("]")
	return call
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
func (p *parser) atInterval() bool {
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
func (p *parser) interval() syntax.Expr {
	at := p.Next().Start
	isText := p.Peek(0).Kind == token.String || p.Peek(0).Kind == token.Param
	sign := signs[p.Key()]
	if sign != "" {
		p.Next()
	}
	var amount syntax.Expr
	p.nested(func() { amount = p.primary() })
	p.Charge(nodeBytes)
	if sign != "" {
		amount = &syntax.Unary{Operator: sign, Value: amount}
	}

	function := intervalUnit(p.Peek(0))
	if function != "" {
		p.Next()
	} else if !isText {
		p.Expected("a unit such as DAY")
	}
	if p.At("to") && intervalUnit(p.Peek(1)) != "" {
		p.Refuse("an interval of the form unit TO unit")
	}
	if function == "" {
		return &syntax.Cast{At: at, Value: amount, Type: types.Interval.Type()}
	}
	return &syntax.Call{At: at, Name: function, Args: []syntax.Expr{amount}}
}
