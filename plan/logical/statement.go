// Package logical is the logical plan: a tree of relational operators, with every name resolved and
// every expression typed, that says what a statement computes and not how. Package sql makes it of
// text, and package plan rewrites it and cuts it into stages. It is not part of mrsql's Go API, and
// may change.
package logical

import (
	"mrsql/catalog"
	"mrsql/internal/format/output"
)

// Statement is a bound statement: a *Query, or one of the types below. SHOW TABLES, DESCRIBE and
// SUMMARIZE are bound as queries.
type Statement interface{ statement() }

// Explain prints the plan of a Query, Copy, Insert, Modify or CreateTableAs, after running it if Analyze is set.
type Explain struct {
	Statement Statement
	Analyze   bool
}

// Copy writes a query's result to a file or a folder.
type Copy struct {
	// Query is sorted by the PartitionBy columns first, if there are any, and then by its own ORDER BY.
	Query *Query
	Path  string
	// PartitionBy holds indexes of Query.Output.
	PartitionBy []int
	// Format and Compression are in lower case. They, and Delimiter, are "" where not given.
	Format, Compression, Delimiter string
	NoHeader                       bool
	Overwrite, OverwritePartitions bool
	// Append adds the rows to a target that exists.
	Append   bool
	Settings output.Settings
}

// CreateTable declares a table for the rest of the connection.
type CreateTable struct {
	Declaration          catalog.Declaration
	Replace, IfNotExists bool
}

// CreateTableAs keeps a query's result as a table for the rest of the connection.
type CreateTableAs struct {
	Name                 string
	Query                *Query
	Replace, IfNotExists bool
}

// CreateView names a query for the rest of the connection.
type CreateView struct {
	View                 View
	Replace, IfNotExists bool
}

// View is a named query, which is bound anew wherever it is used.
type View struct {
	Name string
	// Columns renames the leading columns.
	Columns []string
	SQL     string
}

// Drop forgets a table or a view of the connection. It removes no file.
type Drop struct {
	Name     string
	IfExists bool
}

func (*Query) statement()         {}
func (*Explain) statement()       {}
func (*Copy) statement()          {}
func (*CreateTable) statement()   {}
func (*CreateTableAs) statement() {}
func (*CreateView) statement()    {}
func (*Drop) statement()          {}
