package syntax

import "mrsql/sql/token"

// Columns is COLUMNS(…), or a star with a pattern after it. The expression around it is repeated for each column.
type Columns struct {
	Star *Star
	// Pick chooses among the star's columns: a regular expression, a list of names, a Lambda, or nil for all.
	Pick Expr
}

// StarNames is a star within the Pick of Columns, where it is the list of its columns' names.
type StarNames struct {
	Star *Star
}

// Unpack is UNPACK(value) or *COLUMNS(…): the repetitions of the value, side by side in the list that it stands in.
type Unpack struct {
	At    token.Pos
	Value Expr
}

// IsPlain reports whether the node is COLUMNS(*) and no more.
func (n *Columns) IsPlain() bool {
	star := n.Star
	return n.Pick == nil && star.Of == nil && star.Exclude == nil && star.Replace == nil && star.Rename == nil
}

// Pos implements Node.
func (n *Columns) Pos() token.Pos { return n.Star.At }

// Pos implements Node.
func (n *StarNames) Pos() token.Pos { return n.Star.At }

// Pos implements Node.
func (n *Unpack) Pos() token.Pos { return n.At }

func (*Columns) expr()   {}
func (*StarNames) expr() {}
func (*Unpack) expr()    {}
