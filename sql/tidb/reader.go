package tidb

import (
	"strings"

	"mrsql/catalog"
	"mrsql/internal/types"
	"mrsql/sql/token"
)

// Reader is a table given by its paths. It is read from the tokens, as it holds only literals.
type Reader struct {
	// Function is catalog.Ref's Reader.
	Function string
	Paths    []Literal
	Options  []Option
}

// Literal is a constant as text, or a parameter.
type Literal struct {
	Text string
	At   token.Pos
	// Param counts from 1; it is 0 for a constant.
	Param int
}

// Option is name = value, where the value may be a list, or a struct with Keys.
type Option struct {
	Name   string
	At     token.Pos
	Keys   []string
	Values []Literal
}

func (p *pass) reader() *Reader {
	r := &Reader{Function: catalog.ReaderNamed(p.Next().Value)}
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

// ReadOptions reads (name = value, …), without parameters.
func ReadOptions(c *token.Cursor) []catalog.Option {
	p, r := newPass(c), &Reader{}
	at := c.Pos()
	p.oneOrMany(func() { r.Options = append(r.Options, p.option()) })
	if p.params.count > 0 {
		c.Failf(at, "a parameter in a declaration is not supported")
	}
	if c.Err() != nil {
		return nil
	}
	ref, err := r.Ref(c.Source, nil)
	if err != nil {
		c.Fail(at, err)
	}
	return ref.Options
}

func (p *pass) option() Option {
	o := Option{At: p.Pos()}
	o.Name = strings.ToLower(p.Name("an option, as in header = true"))
	if p.Accept("=") || p.Accept(":=") || p.Accept("=>") {
		o.Keys, o.Values = p.literals()
	} else {
		o.Values = []Literal{{Text: "true", At: o.At}}
	}
	return o
}

// literals reads one literal, [a list] or {a: struct}.
func (p *pass) literals() (keys []string, values []Literal) {
	closing := "]"
	if p.Accept("{") {
		closing = "}"
	} else if !p.Accept("[") {
		return nil, []Literal{p.literal()}
	}
	for !p.At(closing) {
		if closing == "}" {
			keys = append(keys, p.key())
		}
		if values = append(values, p.literal()); !p.Accept(",") {
			break
		}
	}
	p.Expect(closing)
	return keys, values
}

func (p *pass) key() string {
	if t := p.Peek(0); !t.IsName() && t.Kind != token.String {
		p.Expected("a column")
	}
	key := p.Spelling(p.Next())
	p.Expect(":")
	return key
}

func (p *pass) literal() Literal {
	t := p.Peek(0)
	_, isType := typeNames[t.Key()]
	switch {
	case t.Kind == token.Param:
		return Literal{At: t.Start, Param: p.param() + 1}
	case isType:
		ReadType(p.Cursor)
		return Literal{At: t.Start, Text: p.Since(t.Start)}
	case t.Key() == "true", t.Key() == "false":
		return Literal{At: t.Start, Text: p.Next().Value}
	case p.At("-") && p.Peek(1).Kind == token.Number:
		p.Next()
		return Literal{At: t.Start, Text: "-" + p.Next().Value}
	case t.Kind == token.Symbol, t.Kind == token.End, t.Key() == "null":
		p.Expected("a string, a number, true or false")
	}
	return Literal{At: t.Start, Text: p.Spelling(p.Next())}
}

// Ref returns the table as the catalog takes it, with the statement's parameters filled in.
func (r *Reader) Ref(source token.Source, params []types.Value) (catalog.Ref, error) {
	paths, err := texts(source, r.Paths, params)
	if err != nil {
		return catalog.Ref{}, err
	}
	ref := catalog.Ref{Reader: r.Function, Paths: paths}
	for _, o := range r.Options {
		option, err := o.resolve(source, params)
		if err != nil {
			return catalog.Ref{}, err
		}
		ref.Options = append(ref.Options, option)
	}
	return ref, nil
}

func (o Option) resolve(source token.Source, params []types.Value) (catalog.Option, error) {
	values, err := texts(source, o.Values, params)
	option := catalog.Option{Name: o.Name, Keys: o.Keys, Values: values}
	if err != nil || o.Name != "types" && o.Name != "columns" && o.Name != "dtypes" && o.Name != "column_types" {
		return option, err
	}
	for i, value := range values {
		t, err := parseType(value)
		if err != nil {
			return option, source.Place(o.Values[i].At, err)
		}
		option.Types = append(option.Types, t)
	}
	return option, nil
}

func texts(source token.Source, literals []Literal, params []types.Value) ([]string, error) {
	values := make([]string, len(literals))
	for i, literal := range literals {
		switch {
		case literal.Param == 0:
			values[i] = literal.Text
		case literal.Param > len(params) || params[literal.Param-1].Null:
			return nil, source.Errorf(literal.At, "parameter %d has no value", literal.Param)
		default:
			values[i] = params[literal.Param-1].String()
		}
	}
	return values, nil
}
