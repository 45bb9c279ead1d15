package syntax

import "mrsql/sql/token"

// Named is name := value, as an argument of a call.
type Named struct {
	Name  Name
	Value Expr
}

// Field is value.name, where the value is more than the name of a table or a column.
type Field struct {
	Value Expr
	Name  Name
}

// Slice is value[first:last:step]. A part that is left out is nil.
type Slice struct {
	At                       token.Pos
	Value, First, Last, Step Expr
}

// ArrayQuery is array(SELECT …).
type ArrayQuery struct {
	Query *Query
}

// Pos implements Node.
func (n *Named) Pos() token.Pos { return n.Name.At }

// Pos implements Node.
func (n *Field) Pos() token.Pos { return n.Value.Pos() }

// Pos implements Node.
func (n *Slice) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *ArrayQuery) Pos() token.Pos { return n.Query.Pos() }

func (*Named) expr()      {}
func (*Field) expr()      {}
func (*Slice) expr()      {}
func (*ArrayQuery) expr() {}
