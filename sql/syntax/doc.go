// Package syntax is the tree of a parsed statement: a Go type for each construct, with its place in the
// user's text. Package tidb builds it and package bind reads it. It is not part of mrsql's Go API, and may change.
//
// A tree is never changed, so it can be bound many times, also at once. Syntax that only spells a function
// another way has no type of its own: EXTRACT(year FROM x) is the Call date_part('year', x).
package syntax

import (
	"mrsql/internal/fault"
	"mrsql/sql/token"
)

// Node is a part of a statement.
type Node interface {
	// Pos returns where an error about the whole node points. For most, that is their first name or literal.
	Pos() token.Pos
}

// Name is a name as the user spelled it, and where.
type Name struct {
	Qualifier, Text string
	At              token.Pos
}

// MaxDepth limits the nesting of expressions and queries, and chains of operators and joins, which nest in the tree.
const MaxDepth = 1000

// MaxColumns limits the width of a table and of a result.
const MaxColumns = 16384

// TooDeep returns the error for nesting past MaxDepth.
func TooDeep() error {
	return fault.New(fault.TooLarge, "this is nested too deeply: the limit for expressions and queries is 1,000 levels")
}
