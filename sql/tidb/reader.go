package tidb

import (
	"strings"

	"mrsql/catalog"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

func (p *parser) reader() syntax.Reader {
	r := syntax.Reader{Function: catalog.ReaderNamed(p.Next().Value)}
	p.Expect("(")
	_, r.Paths = p.literals()
	for p.Accept(",") && !p.At(")") {
		r.Options = append(r.Options, p.option())
	}
	if !p.Accept(")") {
		p.Expected(`"," or ")"`)
	}
	return r
}

// options reads (name = value, …), without parameters.
func (p *parser) options() []catalog.Option {
	var r syntax.Reader
	at := p.Pos()
	p.oneOrMany(func() { r.Options = append(r.Options, p.option()) })
	if p.params.exist() {
		p.Failf(at, "a parameter in a declaration is not supported")
	}
	if p.Err() != nil {
		return nil
	}
	ref, err := r.Ref(p.Source)
	if err != nil {
		p.Fail(at, err)
	}
	return ref.Options
}

func (p *parser) option() syntax.Option {
	o := syntax.Option{At: p.Pos()}
	o.Name = strings.ToLower(p.Name("an option, as in header = true"))
	if p.Accept("=") || p.Accept(":=") || p.Accept("=>") {
		o.Keys, o.Values = p.literals()
	} else {
		o.Values = []syntax.Constant{{Text: "true", At: o.At}}
	}
	return o
}

// literals reads one constant, [a list] or {a: struct}.
func (p *parser) literals() (keys []string, values []syntax.Constant) {
	closing := "]"
	if p.Accept("{") {
		closing = "}"
	} else if !p.atPlainList() || !p.Accept("[") {
		return nil, []syntax.Constant{p.constant()}
	}
	for !p.At(closing) {
		if closing == "}" {
			keys = append(keys, p.key())
		}
		values = append(values, p.constant())
		if !p.Accept(",") {
			break
		}
	}
	p.Expect(closing)
	return keys, values
}

// atPlainList reports whether a list comes next that is no comprehension, and no part of a longer expression.
func (p *parser) atPlainList() bool {
	if !p.At("[") {
		return false
	}
	for i, open := 1, 1; p.Peek(i).Kind != token.End; i++ {
		switch p.Peek(i).Key() {
		case "for":
			return false
		case "[":
			open++
		case "]":
			open--
		}
		if open == 0 {
			return p.endsConstant(i + 1)
		}
	}
	return true
}

// endsConstant reports whether the token n places ahead is what follows a path or an option.
func (p *parser) endsConstant(n int) bool {
	t := p.Peek(n)
	return t.Kind == token.End || t.Key() == "," || t.Key() == ")" || t.Key() == "]" || t.Key() == "}"
}

// constant reads a literal or a type as its text, and all else as an expression.
func (p *parser) constant() syntax.Constant {
	t, next := p.Peek(0), p.Peek(1)
	isType := syntax.IsTypeName(t.Key()) || syntax.AtNestedType(p.Cursor)
	switch {
	case p.endsConstant(1),
		p.At("-") && next.Kind == token.Number && p.endsConstant(2),
		isType && (next.Kind == token.Word || next.Key() == "(" || next.Key() == "["):
		return p.literal()
	default:
		return syntax.Constant{At: t.Start, Value: p.expression()}
	}
}

func (p *parser) key() string {
	if t := p.Peek(0); !t.IsName() && t.Kind != token.String {
		p.Expected("a column")
	}
	key := p.Spelling(p.Next())
	p.Expect(":")
	return key
}

func (p *parser) literal() syntax.Constant {
	t := p.Peek(0)
	switch {
	case t.Kind == token.Param:
		return syntax.Constant{At: t.Start, Value: p.param()}
	case syntax.IsTypeName(t.Key()), syntax.AtNestedType(p.Cursor):
		syntax.ReadType(p.Cursor)
		return syntax.Constant{At: t.Start, Text: p.Since(t.Start), IsName: true}
	case t.Key() == "true", t.Key() == "false":
		return syntax.Constant{At: t.Start, Text: p.Next().Value}
	case p.At("-") && p.Peek(1).Kind == token.Number:
		p.Next()
		return syntax.Constant{At: t.Start, Text: "-" + p.Next().Value}
	case t.Kind == token.Symbol, t.Kind == token.End, t.Key() == "null":
		p.Expected("a string, a number, true or false")
	}
	return syntax.Constant{At: t.Start, Text: p.Spelling(p.Next()), IsName: t.IsName()}
}
