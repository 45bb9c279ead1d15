package syntax

import (
	"mrsql/plan/logical"
	"mrsql/sql/token"
)

// Change is an INSERT, an UPDATE, a DELETE or a MERGE.
type Change interface {
	Statement
	// Target returns the table that it changes.
	Target() Table
}

// Changing is what every Change has.
type Changing struct {
	With *With
	// Table is a TableName or Files.
	Table Table
}

// Target implements Change.
func (c *Changing) Target() Table { return c.Table }

// Insert is INSERT.
type Insert struct {
	Changing
	Columns []Name
	ByName  bool
	// Query is nil for DEFAULT VALUES.
	Query *Query
}

// Update is UPDATE. From and Where may be nil.
type Update struct {
	Changing
	Set   []Assignment
	From  Table
	Where Expr
}

// Delete is DELETE. Using and Where may be nil.
type Delete struct {
	Changing
	Using Table
	Where Expr
}

// Merge is MERGE INTO. It has either On or Using.
type Merge struct {
	Changing
	Source  Table
	On      Expr
	Using   []Name
	Clauses []MergeClause
}

// Matching is the kind of rows that a clause of MERGE is for.
type Matching uint8

// The kinds of rows: pairs, source rows without a target row, and target rows without a source row.
const (
	Matched Matching = iota
	NotMatchedByTarget
	NotMatchedBySource
)

// Pairing says how all the columns of a source go to those of a target.
type Pairing uint8

// The pairings. With Listed, the statement spells its values out.
const (
	Listed Pairing = iota
	ByPosition
	ByName
)

// MergeClause is WHEN … THEN ….
type MergeClause struct {
	At        token.Pos
	Matching  Matching
	Condition Expr
	// Action means nothing if the clause Skips its rows, as DO NOTHING does, or Fails, as ERROR does.
	Action       logical.Action
	Skips, Fails bool
	// Message may be nil.
	Message Expr
	Pairing Pairing
	// Columns are those that get the Values, or nil for all in their order.
	Columns []Name
	Values  []Expr
}

func (*Changing) statement() {}

// Unzip returns the columns of assignments, and their values.
func Unzip(assignments []Assignment) (columns []Name, values []Expr) {
	for _, a := range assignments {
		columns, values = append(columns, a.Column), append(values, a.Value)
	}
	return columns, values
}
