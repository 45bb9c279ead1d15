package tidb

import (
	"strings"

	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// call reads a function call with its modifiers, or a cast that is written as one.
func (p *parser) call() syntax.Expr {
	t := p.Next()
	name := strings.ToLower(t.Value)
	if name == "cast" || name == "try_cast" || name == "date" {
		return p.castCall(t.Start, name)
	}

	call := &syntax.Call{At: t.Start, Name: name}
	start := p.mentioned()
	p.parenthesized(func() { p.arguments(call) })
	p.modifiers(call)
	p.noteMentions(call, start)
	return call
}

func (p *parser) castCall(at token.Pos, name string) syntax.Expr {
	cast := &syntax.Cast{At: at, Try: name == "try_cast"}
	p.parenthesized(func() {
		cast.Value = p.expression()
		if name == "date" {
			cast.Type = types.Date.Type()
			return
		}
		p.Expect("as")
		p.castType(cast)
	})
	return cast
}

func (p *parser) arguments(call *syntax.Call) {
	if function.ClassOf(call.Name) == function.HigherOrder {
		p.higherOrderArguments(call, 1)
		return
	}
	switch call.Name {
	case "extract":
		p.extractArguments(call)
	case "position":
		p.positionArguments(call)
	case "substring", "substr":
		p.substringArguments(call)
	case "trim":
		p.trimArguments(call)
	default:
		p.plainArguments(call)
	}
}

func (p *parser) plainArguments(call *syntax.Call) {
	if p.Accept("distinct") {
		call.Distinct = true
	} else {
		p.Accept("all")
	}
	switch {
	case !p.atColumns() && p.Accept("*"):
		call.Star = true
	case p.atQuery(0) && !p.At("("):
		p.Failf(p.Pos(), "%s(SELECT …) is not supported; a subquery as an argument needs its own parentheses", call.Name)
	case !p.At(")") && !p.At("order", "by"):
		call.Args = list(p, p.argument)
	}
	p.nullTreatment(call)
	if p.Accept("order", "by") {
		call.OrderBy = append(call.OrderBy, list(p, p.sortKey)...)
	}
	if p.Accept("separator") {
		call.Args = append(call.Args, p.expression())
	}
	p.nullTreatment(call)
}

func (p *parser) argument() syntax.Expr {
	if next := p.Peek(1).Key(); next == ":=" || next == "=>" {
		name := syntax.Name{At: p.Pos(), Text: p.Name("the name of an argument")}
		p.Next()
		return &syntax.Named{Name: name, Value: p.expression()}
	}
	if p.atKeywordLambda() {
		return p.keywordLambda()
	}
	return p.expression()
}

func (p *parser) nullTreatment(call *syntax.Call) {
	if p.Accept("ignore", "nulls") {
		call.IgnoreNulls = true
	} else {
		p.Accept("respect", "nulls")
	}
}

// castType reads the type of a cast, and returns the cast.
func (p *parser) castType(cast *syntax.Cast) *syntax.Cast {
	if cast.Try && p.At("uuid") {
		// It is TEXT here, so the cast would let everything through.
		p.Failf(p.Pos(), "TRY_CAST to UUID is not supported; test the text with regexp_full_match")
	}
	cast.Type = syntax.ReadType(p.Cursor)
	// The first release gave these two as text.
	switch json := types.JSON.Type(); cast.Type {
	case json:
		cast.Type = json.From(types.Legacy)
	case types.ListOf(json):
		cast.Type = types.ListOf(json.From(types.Legacy))
	}
	return cast
}

// extractArguments reads EXTRACT(year FROM x) as date_part('year', x).
func (p *parser) extractArguments(call *syntax.Call) {
	call.Name = "date_part"
	if t := p.Peek(0); !t.IsName() && t.Kind != token.String {
		p.Expected("a part such as YEAR")
	}
	part := p.Next()
	p.Expect("from")
	call.Args = []syntax.Expr{&syntax.String{At: part.Start, Text: part.Value}, p.expression()}
}

// positionArguments reads POSITION(a IN b) as strpos(b, a).
func (p *parser) positionArguments(call *syntax.Call) {
	call.Name = "strpos"
	needle := p.ranked(p.value)
	p.Expect("in")
	call.Args = []syntax.Expr{p.expression(), needle}
}

// substringArguments also reads (x FROM start FOR length).
func (p *parser) substringArguments(call *syntax.Call) {
	call.Args = append(call.Args, p.expressions()...)
	if p.Accept("from") {
		call.Args = append(call.Args, p.expressions()...)
	} else if p.At("for") {
		call.Args = append(call.Args, &syntax.Number{At: p.Pos(), Text: "1"})
	}
	if p.Accept("for") {
		call.Args = append(call.Args, p.expressions()...)
	}
}

var trimSides = map[string]string{"both": "trim", "leading": "ltrim", "trailing": "rtrim"}

// trimArguments also reads (LEADING characters FROM x), as ltrim(x, characters).
func (p *parser) trimArguments(call *syntax.Call) {
	if next := p.Peek(1).Key(); trimSides[p.Key()] != "" && next != ")" && next != "," {
		call.Name = trimSides[p.Next().Value]
	}
	if p.Accept("from") {
		call.Args = p.expressions()
		return
	}
	first := p.expression()
	if p.Accept("from") {
		call.Args = []syntax.Expr{p.expression(), first}
		return
	}
	call.Args = []syntax.Expr{first}
	if p.Accept(",") {
		call.Args = append(call.Args, p.expressions()...)
	}
}

// modifiers reads what may follow the brackets of an aggregate or a window function.
func (p *parser) modifiers(call *syntax.Call) {
	if p.Accept("within", "group") {
		call.WithinGroup = true
		p.parenthesized(func() {
			p.Expect("order", "by")
			call.OrderBy = append(call.OrderBy, list(p, p.sortKey)...)
		})
	}
	if p.At("filter", "(") {
		p.Next()
		p.parenthesized(func() {
			p.Accept("where")
			call.Filter = p.expression()
		})
	}
	// Without OVER, IGNORE NULLS belongs to a call that has this one as its argument.
	if p.Peek(2).Key() == "over" {
		p.nullTreatment(call)
	}
	if p.Accept("over") {
		call.Over = p.window()
	}
}

// sortKey reads an item of any ORDER BY.
func (p *parser) sortKey() syntax.SortKey { return p.sortKeyOf(p.expression) }

func (p *parser) sortKeyOf(value func() syntax.Expr) syntax.SortKey {
	key := syntax.SortKey{At: p.Pos()}
	p.Charge(nodeBytes)
	if !p.Accept("all") {
		key.Value = value()
		key.Text = p.Since(key.At)
	}
	if p.Accept("desc") {
		key.Descending = true
	} else {
		p.Accept("asc")
	}
	if p.Accept("nulls", "first") {
		key.NullsFirst = true
	} else {
		p.Accept("nulls", "last")
	}
	return key
}
