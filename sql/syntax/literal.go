package syntax

import (
	"iter"

	"mrsql/sql/token"
)

// Number is a number as it was written, without underscores.
type Number struct {
	At   token.Pos
	Text string
}

// String is a text in single quotes.
type String struct {
	At   token.Pos
	Text string
}

// Bool is TRUE or FALSE.
type Bool struct {
	At    token.Pos
	Value bool
}

// Null is NULL.
type Null struct {
	At token.Pos
}

// Param is ? or $n.
type Param struct {
	At token.Pos
	// Index counts from 0.
	Index int
}

// Literals is a long list of literals, or of rows of them, kept as its text. Programs write such lists by the megabyte.
type Literals struct {
	Source  token.Source
	At, End token.Pos
}

// Pos implements Node.
func (n *Number) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *String) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *Bool) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *Null) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *Param) Pos() token.Pos { return n.At }

func (*Number) expr() {}
func (*String) expr() {}
func (*Bool) expr()   {}
func (*Null) expr()   {}
func (*Param) expr()  {}

// LiteralOf returns the literal that a token is, or nil.
func LiteralOf(t token.Token) Expr {
	switch {
	case t.Kind == token.Number:
		return &Number{At: t.Start, Text: t.Value}
	case t.Kind == token.String:
		return &String{At: t.Start, Text: t.Value}
	case t.Key() == "true" || t.Key() == "false":
		return &Bool{At: t.Start, Value: t.Key() == "true"}
	case t.Key() == "null":
		return &Null{At: t.Start}
	default:
		return nil
	}
}

// Rows reads the items from the text again. Each is a row, which holds until the next.
func (l *Literals) Rows() iter.Seq[[]Expr] {
	return func(yield func([]Expr) bool) {
		var row []Expr
		inRow, sign := false, ""
		for t := range token.Between(l.Source, l.At, l.End) {
			switch t.Key() {
			case "-":
				sign = "-"
			case "(", ")":
				inRow = t.Key() == "("
			case ",":
			default:
				t.Value = sign + t.Value
				sign = ""
				if literal := LiteralOf(t); literal != nil {
					row = append(row, literal)
				}
			}

			if !inRow && len(row) > 0 {
				if !yield(row) {
					return
				}
				row = row[:0]
			}
		}
	}
}
