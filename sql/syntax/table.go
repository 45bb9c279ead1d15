package syntax

import (
	"mrsql/plan/logical"
	"mrsql/sql/token"
)

// Table is a part of FROM.
type Table interface {
	Node
	table()
}

// Alias names a table and its leading columns. Name is "" if there is no alias.
type Alias struct {
	At      token.Pos
	Name    string
	Columns []Name
}

// UnnamedSubquery is the alias of the first subquery of a FROM that is given none. Later ones have a number after it.
const UnnamedSubquery = "unnamed_subquery"

// TableName is the name of a WITH query, a view or a table.
type TableName struct {
	At    token.Pos
	Name  string
	Alias Alias
}

// Files is a path in quotes, or a call such as read_csv(…).
type Files struct {
	At     token.Pos
	Reader Reader
	Alias  Alias
}

// DerivedTable is a subquery in FROM.
type DerivedTable struct {
	Query *Query
	Alias Alias
}

// TableFunction is a function that makes rows. As a Term, it is the list of x = ANY (list).
type TableFunction struct {
	At         token.Pos
	Name       string
	Args       []Expr
	Ordinality bool
	Alias      Alias
}

// Join is a join or a comma. It has at most one of Natural, Using and On.
type Join struct {
	At          token.Pos
	Kind        logical.JoinKind
	Left, Right Table
	// AsOf keeps only the nearest match of each left row. Positional pairs rows by their numbers, and has no condition.
	AsOf, Positional bool
	Natural          bool
	Using            []Name
	On               Expr
}

// Pos implements Node.
func (n *TableName) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *Files) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *DerivedTable) Pos() token.Pos { return n.Query.Pos() }

// Pos implements Node.
func (n *TableFunction) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *Join) Pos() token.Pos { return n.At }

func (*TableName) table()     {}
func (*Files) table()         {}
func (*DerivedTable) table()  {}
func (*TableFunction) table() {}
func (*TableFunction) term()  {}
func (*Join) table()          {}
