package logical

import "mrsql/catalog"

// Insert adds a query's rows to a table.
type Insert struct {
	Table *catalog.Table
	// Query gives whole rows: a value for each column of Table that is not hidden, in its order and under its name.
	// A value has its column's type, or a wider one if that was only inferred.
	Query *Query
	// Given holds the table's columns that the statement has values for. The others are NULL in Query.
	Given []int
}

// Action is what a Modify does about one row.
type Action int64

// The actions.
const (
	UpdateRow Action = iota
	DeleteRow
	InsertRow
)

// Clause is one way in which a Modify changes rows. An UPDATE and a DELETE have one.
type Clause struct {
	Action Action
	// Assigned holds the table's columns that it has values for.
	Assigned []int
}

// Modify is an UPDATE, a DELETE or a MERGE.
type Modify struct {
	// Verb is the statement's name, in upper case.
	Verb  string
	Table *catalog.Table
	// Query gives one row for each change: the Identity of the target row, which is NULL for an insert; the Action;
	// the index of the clause; and the values of Set. It fails rather than give two changes for one row.
	// Except for a Delta table, the changes come in the table's order, and the inserts after them.
	Query *Query
	// Identity holds the table's hidden columns that tell its rows apart: the file_offset in a delimited file, the
	// filename and the row's number in a Delta table, and the row's number in a temporary one.
	Identity []int
	// Set holds the table's column for each value, in ascending order. Values are typed as in an Insert, and mean
	// nothing in a deleted row.
	//
	// A delimited file has the columns that some clause assigns, which are NULL in the rows of the other clauses.
	// Other tables have the whole new row, unless every clause deletes: then Set is empty.
	Set     []int
	Clauses []Clause
}

// ActionOutput returns the index in Query.Output of the Action, which is an integer.
func (m *Modify) ActionOutput() int { return len(m.Identity) }

// ClauseOutput returns the index in Query.Output of the row's index in Clauses.
func (m *Modify) ClauseOutput() int { return len(m.Identity) + 1 }

// FirstValue returns the index in Query.Output of the value for Set[0].
func (m *Modify) FirstValue() int { return len(m.Identity) + 2 }

func (*Insert) statement() {}
func (*Modify) statement() {}
