package tidb

import (
	"slices"
	"strings"

	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/sql/syntax"
)

// mentions counts the columns and the select lists that have been read, to tell which of them a call holds.
type mentions struct {
	columns, selects int
}

func (p *parser) mentioned() mentions { return mentions{len(p.columns), p.selects} }

// noteMentions tells a call what was read since it started.
func (p *parser) noteMentions(call *syntax.Call, start mentions) {
	call.Columns = slices.Clip(p.columns[start.columns:])
	call.HasSelect = p.selects > start.selects
}

// atMethod reports whether .f( comes next. Oracle's t.c(+) is no call.
func (p *parser) atMethod() bool {
	return p.At(".") && p.Peek(1).IsName() && p.Peek(2).Key() == "(" && (p.Peek(3).Key() != "+" || p.Peek(4).Key() != ")")
}

// method reads the .f(y) of x.f(y), as f(x, y). start is where x began.
func (p *parser) method(receiver syntax.Expr, start mentions) syntax.Expr {
	p.Expect(".")
	t := p.Next()
	call := &syntax.Call{At: t.Start, Name: strings.ToLower(t.Value)}
	if call.Name == "date" && p.Accept("(", ")") {
		return &syntax.Cast{At: t.Start, Value: receiver, Type: types.Date.Type()}
	}

	p.parenthesized(func() {
		if function.ClassOf(call.Name) == function.HigherOrder {
			p.higherOrderArguments(call, 0)
		} else {
			p.plainArguments(call)
		}
	})
	call.Args = slices.Insert(call.Args, 0, receiver)
	p.modifiers(call)
	p.noteMentions(call, start)
	return call
}
