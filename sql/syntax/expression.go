package syntax

import (
	"mrsql/internal/types"
	"mrsql/sql/token"
)

// Expr is an expression.
type Expr interface {
	Node
	expr()
}

// Unparen returns e without the parentheses around it.
func Unparen(e Expr) Expr {
	for {
		paren, ok := e.(*Paren)
		if !ok {
			return e
		}
		e = paren.Inner
	}
}

// Column is the name of a column or of a select alias.
type Column struct {
	Name
	// DoubleQuoted is set for a name that may have been meant as a string.
	DoubleQuoted bool
}

// Paren is an expression in parentheses.
type Paren struct {
	Inner Expr
}

// Row is (a, b, …), with two values or more.
type Row struct {
	Values []Expr
}

// Cast is CAST, TRY_CAST, x::type, or a literal after its type.
type Cast struct {
	At    token.Pos
	Value Expr
	Type  types.Type
	Try   bool
}

// Subscript is list[index].
type Subscript struct {
	At          token.Pos
	List, Index Expr
}

// Unary is NOT or a sign before a value.
type Unary struct {
	// Operator is "not", "-", "+" or "~".
	Operator string
	Value    Expr
}

// Binary is an operator between two values.
type Binary struct {
	// At is where an error about the operation points.
	At token.Pos
	// Function is the function that the operator calls.
	Function    string
	Left, Right Expr
}

// And is a whole chain of AND.
type And struct {
	Operands []Expr
}

// Or is a whole chain of OR.
type Or struct {
	Operands []Expr
}

// IsNull is IS [NOT] NULL.
type IsNull struct {
	Value Expr
	Not   bool
}

// IsTruth is IS [NOT] TRUE, or FALSE.
type IsTruth struct {
	Value      Expr
	Not, Truth bool
}

// Between is [NOT] BETWEEN.
type Between struct {
	Value, Low, High Expr
	Not              bool
}

// Match is [NOT] LIKE and its kin, which Function tells apart. Escape may be nil.
type Match struct {
	At                     token.Pos
	Function               string
	Value, Pattern, Escape Expr
	Not, IgnoreCase        bool
}

// Contains is [NOT] IN without parentheses, which searches a list or a text.
type Contains struct {
	At            token.Pos
	Value, Within Expr
	Not           bool
}

// InList is [NOT] IN (a, b, …).
type InList struct {
	Value Expr
	List  []Expr
	// Literals stands in for List if that is long and holds nothing else.
	Literals *Literals
	Not      bool
}

// InQuery is [NOT] IN (SELECT …).
type InQuery struct {
	Value Expr
	Query *Query
	Not   bool
}

// Quantified is a comparison with ANY or ALL of a query's rows.
type Quantified struct {
	Value      Expr
	Comparison string
	Query      *Query
	All        bool
}

// Subquery is a query that gives one value.
type Subquery struct {
	Query *Query
}

// Exists is EXISTS (SELECT …).
type Exists struct {
	Query *Query
}

// Case is CASE. Subject and Else may be nil.
type Case struct {
	Subject Expr
	Whens   []When
	Else    Expr
}

// When is one branch of a Case.
type When struct {
	Test, Result Expr
}

// Pos implements Node.
func (n *Column) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *Paren) Pos() token.Pos { return n.Inner.Pos() }

// Pos implements Node.
func (n *Row) Pos() token.Pos { return n.Values[0].Pos() }

// Pos implements Node.
func (n *Cast) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *Subscript) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *Unary) Pos() token.Pos { return n.Value.Pos() }

// Pos implements Node.
func (n *Binary) Pos() token.Pos { return n.Left.Pos() }

// Pos implements Node.
func (n *And) Pos() token.Pos { return n.Operands[0].Pos() }

// Pos implements Node.
func (n *Or) Pos() token.Pos { return n.Operands[0].Pos() }

// Pos implements Node.
func (n *IsNull) Pos() token.Pos { return n.Value.Pos() }

// Pos implements Node.
func (n *IsTruth) Pos() token.Pos { return n.Value.Pos() }

// Pos implements Node.
func (n *Between) Pos() token.Pos { return n.Value.Pos() }

// Pos implements Node.
func (n *Match) Pos() token.Pos { return n.Value.Pos() }

// Pos implements Node.
func (n *Contains) Pos() token.Pos { return n.Value.Pos() }

// Pos implements Node.
func (n *InList) Pos() token.Pos { return n.Value.Pos() }

// Pos implements Node.
func (n *InQuery) Pos() token.Pos { return n.Value.Pos() }

// Pos implements Node.
func (n *Quantified) Pos() token.Pos { return n.Value.Pos() }

// Pos implements Node.
func (n *Subquery) Pos() token.Pos { return n.Query.Pos() }

// Pos implements Node.
func (n *Exists) Pos() token.Pos { return n.Query.Pos() }

// Pos implements Node.
func (n *Case) Pos() token.Pos { return n.Whens[0].Test.Pos() }

func (*Column) expr()     {}
func (*Paren) expr()      {}
func (*Row) expr()        {}
func (*Cast) expr()       {}
func (*Subscript) expr()  {}
func (*Unary) expr()      {}
func (*Binary) expr()     {}
func (*And) expr()        {}
func (*Or) expr()         {}
func (*IsNull) expr()     {}
func (*IsTruth) expr()    {}
func (*Between) expr()    {}
func (*Match) expr()      {}
func (*Contains) expr()   {}
func (*InList) expr()     {}
func (*InQuery) expr()    {}
func (*Quantified) expr() {}
func (*Subquery) expr()   {}
func (*Exists) expr()     {}
func (*Case) expr()       {}
