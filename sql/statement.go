package sql

import (
	"context"

	"mrsql/catalog"
	"mrsql/internal/fault"
	"mrsql/plan/logical"
	"mrsql/sql/bind"
	"mrsql/sql/tidb"
	"mrsql/sql/token"
)

// Env is what a statement is bound against.
type Env = bind.Env

// ErrCertain is in the chain of Bind's error if no other guess about the files would have avoided it.
var ErrCertain = bind.ErrCertain

// Statement is a parsed statement. It is never changed, so it can be bound many times, also at once.
type Statement struct {
	bind func(context.Context, Env) (logical.Statement, error)
	// query is nil if the statement holds none.
	query               *tidb.Query
	hints               []logical.Hint
	target              *catalog.Ref
	writes, declaration bool
	bytes               int64
}

// Bytes returns about how much memory the statement takes once it is bound and planned, as far as its text shows.
func (s *Statement) Bytes() int64 { return s.bytes }

// Params returns how many parameters the statement takes.
func (s *Statement) Params() int {
	if s.query == nil {
		return 0
	}
	return s.query.Params
}

// Writes reports whether running the statement changes files: COPY, UPDATE and DELETE do.
func (s *Statement) Writes() bool { return s.writes }

// Target returns the table that an UPDATE or a DELETE changes.
func (s *Statement) Target() (catalog.Ref, bool) {
	if s.target == nil || !s.writes {
		return catalog.Ref{}, false
	}
	return *s.target, true
}

// IsDeclaration reports whether the statement is a CREATE VIEW, or a CREATE TABLE without a query.
// Binding one needs nothing of its Env.
func (s *Statement) IsDeclaration() bool { return s.declaration }

// Bind resolves the statement's names and types.
func (s *Statement) Bind(ctx context.Context, env Env) (logical.Statement, error) {
	bound, err := s.bind(ctx, env)
	if err != nil {
		return nil, err
	}
	return bound, nil
}

// always makes a statement that means the same against any catalog.
func (s *Statement) always(bound logical.Statement) {
	s.bind = func(context.Context, Env) (logical.Statement, error) { return bound, nil }
}

var statementWords = []string{
	"select", "with", "from", "values", "explain", "copy", "update", "delete", "create", "drop", "show", "describe", "summarize",
}

// otherStatements are the first words of statements that other engines have.
var otherStatements = map[string]bool{
	"alter": true, "analyze": true, "attach": true, "begin": true, "call": true, "checkpoint": true, "comment": true,
	"commit": true, "detach": true, "execute": true, "export": true, "grant": true, "import": true, "insert": true,
	"install": true, "load": true, "merge": true, "pivot": true, "pragma": true, "prepare": true, "replace": true,
	"reset": true, "rollback": true, "set": true, "start": true, "table": true, "truncate": true, "unpivot": true,
	"use": true, "vacuum": true,
}

func (s *Statement) read(c *token.Cursor) {
	switch {
	case c.Accept("explain"):
		s.readExplain(c)
	case c.Accept("copy"):
		s.readCopy(c)
	case c.Accept("update"):
		s.modify(c, tidb.ReadUpdate(c))
	case c.Accept("delete"):
		c.Expect("from")
		s.modify(c, tidb.ReadDelete(c))
	case c.Accept("create"):
		s.readCreate(c)
	case c.Accept("drop"):
		s.readDrop(c)
	case c.Accept("show", "tables"), c.Accept("show", "all", "tables"):
		s.bind = func(ctx context.Context, env Env) (logical.Statement, error) { return bind.ShowTables(ctx, env) }
	case c.At("show"):
		c.Failf(c.Pos(), "SHOW is supported only as SHOW TABLES; DESCRIBE shows a table's columns")
	case c.Accept("describe"), c.Accept("desc"):
		s.query = tidb.ReadTable(c)
		s.bind = func(ctx context.Context, env Env) (logical.Statement, error) { return bind.Describe(ctx, env, s.query) }
	case c.Accept("summarize"):
		s.query = tidb.ReadTable(c)
		s.bind = func(ctx context.Context, env Env) (logical.Statement, error) {
			return bind.Summarize(ctx, env, s.query)
		}
	case otherStatements[c.Key()]:
		c.Refuse("the statement " + c.Peek(0).Upper())
	case c.At("select"), c.At("with"), c.At("from"), c.At("values"), c.At("("):
		s.query = tidb.ReadQuery(c)
		s.bind = func(ctx context.Context, env Env) (logical.Statement, error) {
			return bind.Query(ctx, env, s.query, s.hints)
		}
	default:
		c.Expected("a statement such as SELECT" + fault.Suggest(c.Key(), statementWords))
	}
}

func (s *Statement) readExplain(c *token.Cursor) {
	analyze := c.Accept("analyze") || c.Accept("analyse") || c.Accept("(", "analyze", ")")
	at := c.Pos()
	if c.At("explain") || c.At("drop") || c.At("(", "format") {
		c.Refuse("EXPLAIN of this")
	}
	if s.read(c); s.declaration {
		c.Failf(at, "a declaration has no plan to explain")
	}
	explained := s.bind
	s.writes = s.writes && analyze
	s.bind = func(ctx context.Context, env Env) (logical.Statement, error) {
		bound, err := explained(ctx, env)
		return &logical.Explain{Statement: bound, Analyze: analyze}, err
	}
}

func (s *Statement) modify(c *token.Cursor, query *tidb.Query) {
	if query == nil {
		return
	}
	target, err := bind.Target(query)
	if err != nil {
		c.Fail(c.Pos(), err)
	}
	s.query, s.target, s.writes = query, &target, true
	s.bind = func(ctx context.Context, env Env) (logical.Statement, error) {
		return bind.Modify(ctx, env, query, s.hints)
	}
}
