package syntax

import (
	"mrsql/catalog"
	"mrsql/internal/format/output"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/token"
)

// Statement is what a Tree has at its root.
type Statement interface{ statement() }

// Tree is a statement with what belongs to its whole text.
type Tree struct {
	Source token.Source
	Root   Statement
	Hints  []logical.Hint
	// Params is how many parameters it takes.
	Params int
	// Named lists its uses of $name.
	Named []*NamedParam
	// Bytes is about how much memory it takes once it is bound and planned, as far as its text shows.
	Bytes int64
}

// Explain is EXPLAIN.
type Explain struct {
	Statement Statement
	Analyze   bool
}

// Copy is COPY … TO.
type Copy struct {
	Query       *Query
	Path        Expr
	PartitionBy []Name
	// Format and Compression are in lower case. They, and Delimiter, are "" where not given.
	Format, Compression, Delimiter string
	NoHeader                       bool
	Overwrite, OverwritePartitions bool
	Append                         bool
	Settings                       output.Settings
}

// Creation is what all CREATE statements start with.
type Creation struct {
	Name                       string
	Replace, IfNotExists, Temp bool
}

// CreateTable declares how a table is read.
type CreateTable struct {
	Creation
	Columns []types.Field
	Options []catalog.Option
}

// CreateTableAs is CREATE TABLE … AS.
type CreateTableAs struct {
	Creation
	Columns []Name
	Query   *Query
}

// CreateView is CREATE VIEW. Its query is kept as text, and parsed again where it is read.
type CreateView struct {
	Creation
	Columns []Name
	SQL     string
}

// Drop is DROP TABLE or DROP VIEW.
type Drop struct {
	Name     string
	IfExists bool
}

func (*Explain) statement()         {}
func (*Copy) statement()            {}
func (*CreateTable) statement()     {}
func (*CreateTableAs) statement()   {}
func (*CreateView) statement()      {}
func (*Drop) statement()            {}
func (*ShowTables) statement()      {}
func (*Describe) statement()        {}
func (*DescribeHistory) statement() {}
func (*Summarize) statement()       {}

// IsDeclaration reports whether s is a CREATE VIEW or MACRO, or a CREATE TABLE without a query.
func IsDeclaration(s Statement) bool {
	switch s.(type) {
	case *CreateTable, *CreateView, *CreateMacro:
		return true
	default:
		return false
	}
}
