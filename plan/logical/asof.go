package logical

import "mrsql/internal/expr"

// AsOfJoin pairs each left row with at most one right row: of those with equal Keys whose time stands
// in the relation Operator to its own, the nearest in time. Kind is Inner, Left, Right, Full, Semi or Anti.
type AsOfJoin struct {
	Kind        JoinKind
	Left, Right Node
	Keys        []AsOfKey
	// Operator is <, <=, > or >=, with LeftTime on its left. The times have one type.
	Operator            string
	LeftTime, RightTime *expr.Expr
	// LeftTest and RightTest, if not nil, are true of the rows of their side that may have a match.
	LeftTest, RightTest *expr.Expr
}

// AsOfKey is an equality between an expression of each side.
type AsOfKey struct {
	Left, Right *expr.Expr
	NullsMatch  bool
}

// Inputs implements Node.
func (n *AsOfJoin) Inputs() []*Node { return []*Node{&n.Left, &n.Right} }

// LooksAhead reports whether a left row's match is at a later time than its own, rather than an earlier.
func (n *AsOfJoin) LooksAhead() bool { return n.Operator == "<" || n.Operator == "<=" }

// GivesUnmatchedLeft reports whether a kind of join gives the left rows that have no match.
func (k JoinKind) GivesUnmatchedLeft() bool { return k == Left || k == Full || k == Anti }

// PadsLeft reports whether a kind of join gives the right rows that have no match, beside NULLs.
func (k JoinKind) PadsLeft() bool { return k == Right || k == Full }
