package syntax

import (
	"mrsql/plan/logical"
	"mrsql/sql/token"
)

// Term is one branch of a Query: a Select, Values, a Nested query, a Pivot, an Unpivot or a TableFunction.
type Term interface {
	Node
	term()
}

// Item is a part of a select list: a Selected expression or a Star.
type Item interface {
	Node
	item()
}

// Grouping is an item of GROUP BY.
type Grouping interface {
	Node
	grouping()
}

// QueryOf returns the query of one term.
func QueryOf(term Term) *Query { return &Query{Branches: []Branch{{At: term.Pos(), Term: term}}} }

// Query is WITH, terms joined by set operations, and their ORDER BY and LIMIT.
type Query struct {
	With *With
	// Branches are as written: INTERSECT is not yet grouped.
	Branches []Branch
	Ending   Ending
}

// Branch is a term with the operator before it, which means nothing for the first.
type Branch struct {
	At       token.Pos
	Operator SetOperator
	Term     Term
}

// SetOperator is UNION, INTERSECT or EXCEPT.
type SetOperator struct {
	Kind        logical.SetKind
	All, ByName bool
}

// Ending is a query's ORDER BY, LIMIT and OFFSET.
type Ending struct {
	// At is where the first of them is, or 0 if there is none.
	At            token.Pos
	OrderBy       []SortKey
	Limit, Offset Expr
	// Percent and WithTies qualify Limit. HasSelect tells whether a subquery is in it, or in Offset.
	Percent, WithTies, HasSelect bool
}

// With is a WITH clause.
type With struct {
	Recursive bool
	Queries   []NamedQuery
}

// NamedQuery is one query of WITH.
type NamedQuery struct {
	Alias Alias
	Query *Query
}

// Nested is a query in parentheses.
type Nested struct {
	At    token.Pos
	Query *Query
}

// Values is VALUES.
type Values struct {
	At   token.Pos
	Rows []ValuesRow
	// Literals stands in for Rows if those are many and hold nothing else.
	Literals *Literals
}

// ValuesRow is one row of Values.
type ValuesRow struct {
	At     token.Pos
	Values []Expr
}

// Select is one SELECT. A clause that it lacks is nil.
type Select struct {
	At         token.Pos
	Distinct   bool
	DistinctOn []Expr
	Items      []Item
	From       Table
	Where      Expr
	GroupBy    []Grouping
	GroupByAll bool
	Having     Expr
	Windows    []NamedWindow
	Qualify    Expr
}

// NamedWindow is one window of WINDOW.
type NamedWindow struct {
	Name   Name
	Window *Window
}

// Selected is an expression in a select list.
type Selected struct {
	Value Expr
	// Name is its alias if it is Aliased, and else its own text. It is placed where the expression starts.
	Name    Name
	Aliased bool
	// Text is the expression as it was typed.
	Text string
}

// Star is *, table.* or struct.*.
type Star struct {
	At token.Pos
	// Of is nil, or the names before the star: a Column, which may name a table, or a Field.
	Of      Expr
	Exclude []Name
	Replace []Assignment
	Rename  []Rename
}

// Assignment gives a column a new value, in * REPLACE and in UPDATE.
type Assignment struct {
	Column Name
	Value  Expr
}

// Rename gives a column of a Star a new name.
type Rename struct {
	Column Name
	To     string
}

// GroupKeys is a key of GROUP BY, or a Row of them.
type GroupKeys struct {
	Keys Expr
}

// EmptyGrouping is ().
type EmptyGrouping struct {
	At token.Pos
}

// Rollup is ROLLUP (…).
type Rollup struct {
	At    token.Pos
	Items []Grouping
}

// Cube is CUBE (…).
type Cube struct {
	At    token.Pos
	Items []Grouping
}

// GroupingSets is GROUPING SETS (…).
type GroupingSets struct {
	At    token.Pos
	Items []Grouping
}

// Pos implements Node.
func (n *Query) Pos() token.Pos { return n.Branches[0].At }

// Pos implements Node.
func (n *Nested) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *Values) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *Select) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *Selected) Pos() token.Pos { return n.Value.Pos() }

// Pos implements Node.
func (n *Star) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *GroupKeys) Pos() token.Pos { return n.Keys.Pos() }

// Pos implements Node.
func (n *EmptyGrouping) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *Rollup) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *Cube) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *GroupingSets) Pos() token.Pos { return n.At }

func (*Query) statement()        {}
func (*Nested) term()            {}
func (*Values) term()            {}
func (*Select) term()            {}
func (*Selected) item()          {}
func (*Star) item()              {}
func (*GroupKeys) grouping()     {}
func (*EmptyGrouping) grouping() {}
func (*Rollup) grouping()        {}
func (*Cube) grouping()          {}
func (*GroupingSets) grouping()  {}
