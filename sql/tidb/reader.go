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
		p.Expected(`"," or ")": ` + r.Function + " takes literals and parameters")
	}
	return r
}

// options reads (name = value, …), without parameters.
func (p *parser) options() []catalog.Option {
	var r syntax.Reader
	at := p.Pos()
	p.oneOrMany(func() { r.Options = append(r.Options, p.option()) })
	if p.params.count > 0 {
		p.Failf(at, "a parameter in a declaration is not supported")
	}
	if p.Err() != nil {
		return nil
	}
	ref, err := r.Ref(p.Source, nil)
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

// literals reads one literal, [a list] or {a: struct}.
func (p *parser) literals() (keys []string, values []syntax.Constant) {
	closing := "]"
	if p.Accept("{") {
		closing = "}"
	} else if !p.Accept("[") {
		return nil, []syntax.Constant{p.literal()}
	}
	for !p.At(closing) {
		if closing == "}" {
			keys = append(keys, p.key())
		}
		values = append(values, p.literal())
		if !p.Accept(",") {
			break
		}
	}
	p.Expect(closing)
	return keys, values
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
		return syntax.Constant{At: t.Start, Param: p.param() + 1}
	case syntax.IsTypeName(t.Key()), syntax.AtNestedType(p.Cursor):
		syntax.ReadType(p.Cursor)
		return syntax.Constant{At: t.Start, Text: p.Since(t.Start)}
	case t.Key() == "true", t.Key() == "false":
		return syntax.Constant{At: t.Start, Text: p.Next().Value}
	case p.At("-") && p.Peek(1).Kind == token.Number:
		p.Next()
		return syntax.Constant{At: t.Start, Text: "-" + p.Next().Value}
	case t.Kind == token.Symbol, t.Kind == token.End, t.Key() == "null":
		p.Expected("a string, a number, true or false")
	}
	return syntax.Constant{At: t.Start, Text: p.Spelling(p.Next())}
}
