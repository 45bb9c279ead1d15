package sql

import (
	"context"

	"mrsql/catalog"
	"mrsql/internal/delta"
	"mrsql/plan/logical"
	"mrsql/sql/bind"
	"mrsql/sql/syntax"
	"mrsql/sql/tidb"
)

// Env is what a statement is bound against.
type Env = bind.Env

// ErrCertain is in the chain of Bind's error if no other guess about the files would have avoided it.
var ErrCertain = bind.ErrCertain

// Statement is a parsed statement. It is never changed, so it can be bound many times, also at once.
type Statement struct {
	tree *syntax.Tree
	// target is the table of a syntax.Change.
	target *catalog.Ref
}

// Bytes returns about how much memory the statement takes once it is bound and planned, as far as its text shows.
func (s *Statement) Bytes() int64 { return s.tree.Bytes }

// Params returns how many parameters the statement takes.
func (s *Statement) Params() int { return s.tree.Params }

// Named returns the names of its parameters of the form $name, in lower case.
func (s *Statement) Named() []string {
	names := make([]string, len(s.tree.Named))
	for i, param := range s.tree.Named {
		names[i] = param.Name
	}
	return names
}

// Writes reports whether running the statement writes files or changes a table.
func (s *Statement) Writes() bool {
	switch executed(s.tree.Root).(type) {
	case *syntax.Copy, syntax.Change, *syntax.Optimize, *syntax.Vacuum:
		return true
	default:
		return false
	}
}

// Describes reports whether the statement is a DESCRIBE or a SUMMARIZE of columns, and not just a query of one.
func (s *Statement) Describes() bool {
	switch s.tree.Root.(type) {
	case *syntax.Describe, *syntax.Summarize:
		return true
	default:
		return false
	}
}

// executed returns the statement that running root carries out: for EXPLAIN ANALYZE, the one inside.
func executed(root syntax.Statement) syntax.Statement {
	if explain, ok := root.(*syntax.Explain); ok && explain.Analyze {
		return explain.Statement
	}
	return root
}

// Target returns the table that an INSERT, an UPDATE, a DELETE or a MERGE changes.
func (s *Statement) Target() (catalog.Ref, bool) {
	if s.target == nil {
		return catalog.Ref{}, false
	}
	return *s.target, true
}

// IsDeclaration reports whether the statement is a CREATE VIEW or MACRO, or a CREATE TABLE without a query.
// Binding one needs nothing of its Env.
func (s *Statement) IsDeclaration() bool { return syntax.IsDeclaration(s.tree.Root) }

// Bind resolves the statement's names and types.
func (s *Statement) Bind(ctx context.Context, env Env) (logical.Statement, error) {
	return bind.Statement(ctx, env, s.tree, bind.Parsers{View: tidb.ParseView, Macro: tidb.ParseMacro})
}

// DeltaRows returns the query of the rows that a Delta table takes for those of q, as bind.DeltaRows describes.
func DeltaRows(ctx context.Context, q *logical.Query, sources []int, rules *delta.Rules) (*logical.Query, error) {
	return bind.DeltaRows(ctx, q, sources, rules, bind.Parsers{Spark: tidb.ParseSparkExpression})
}

// AppendedRows returns the INSERT that a COPY of q to a table's file comes to, as bind.AppendedRows describes.
func AppendedRows(ctx context.Context, q *logical.Query, table *catalog.Table) (*logical.Insert, error) {
	return bind.AppendedRows(ctx, q, table)
}
