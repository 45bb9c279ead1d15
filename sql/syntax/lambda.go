package syntax

import "mrsql/sql/token"

// Lambda is x -> body, or lambda x: body.
type Lambda struct {
	Parameters []Name
	Body       Expr
	// Where is the IF of a comprehension, or nil.
	Where Expr
}

// Pos implements Node.
func (n *Lambda) Pos() token.Pos { return n.Parameters[0].At }

func (*Lambda) expr() {}
