package tidb

import (
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// structLiteral reads {'a': 1} as struct_pack(a := 1).
func (p *parser) structLiteral() syntax.Expr {
	call := &syntax.Call{At: p.Pos(), Name: "struct_pack"}
	p.Expect("{")
	p.nested(func() { call.Args = list(p, p.structMember) })
	p.Expect("}")
	return call
}

func (p *parser) structMember() syntax.Expr {
	t := p.Peek(0)
	if !t.IsName() && t.Kind != token.String || t.Value == "" {
		p.Expected("the name of a field")
	}
	name := syntax.Name{At: t.Start, Text: p.Spelling(p.Next())}
	p.Expect(":")
	return &syntax.Named{Name: name, Value: p.expression()}
}

// mapLiteral reads MAP {k: v} as map([k], [v]).
func (p *parser) mapLiteral() syntax.Expr {
	at := p.Pos()
	keys := &syntax.Call{At: at, Name: "list_value"}
	values := &syntax.Call{At: at, Name: "list_value"}
	value := func() syntax.Expr {
		keys.Args = append(keys.Args, p.expression())
		p.Expect(":")
		return p.expression()
	}

	p.Expect("map", "{")
	if !p.At("}") {
		p.nested(func() { values.Args = list(p, value) })
	}
	p.Expect("}")
	return &syntax.Call{At: at, Name: "map", Args: []syntax.Expr{keys, values}}
}

// field reads what follows the dot after a value.
func (p *parser) field(whole syntax.Expr) syntax.Expr {
	p.refuseAfterDot()
	return &syntax.Field{Value: whole, Name: syntax.Name{At: p.Pos(), Text: p.Name("a field")}}
}

func (p *parser) refuseAfterDot() {
	switch {
	case p.At("*"):
		p.Refuse("* inside an expression")
	case p.Peek(1).Key() == "(" && p.Peek(2).Key() == "+":
		p.Failf(p.Peek(1).Start, "the outer join mark (+) is not supported; write LEFT JOIN")
	}
}

// subscript reads the rest of [i], or of the slice [first:last:step].
func (p *parser) subscript(at token.Pos, whole syntax.Expr) syntax.Expr {
	slice := &syntax.Slice{At: at, Value: whole, First: p.slicePart()}
	switch {
	case p.Accept("::"):
		slice.Step = p.slicePart()
	case p.Accept(":"):
		slice.Last = p.slicePart()
		if p.Accept(":") {
			slice.Step = p.slicePart()
		}
	case slice.First == nil:
		p.Expected("an expression")
	default:
		p.Expect("]")
		return &syntax.Subscript{At: at, List: whole, Index: slice.First}
	}
	p.Expect("]")
	return slice
}

// slicePart returns nil for a part that is left out, or written as a lone minus.
func (p *parser) slicePart() syntax.Expr {
	if p.At("-", ":") {
		p.Next()
	}
	if p.At(":") || p.At("::") || p.At("]") {
		return nil
	}
	return p.expression()
}
