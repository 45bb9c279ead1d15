package bind

import (
	"context"
	"maps"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/token"
)

// Runner runs a query while a statement is bound, and returns all its rows.
type Runner func(context.Context, *logical.Query) ([][]types.Value, error)

// aheadWork is what running a query counts as. One within another runs again each time that the outer is bound.
const aheadWork = 1000

// runAhead runs a query now, because the statement's shape depends on its values, and returns its first rows, at
// most limit. It returns nil after an error.
//
// Planning rewrites a tree in place, so bind is given a binder and a scope that share no node with the statement.
// That scope has the WITH queries of outer, and none of its columns.
func (b *binder) runAhead(at token.Pos, outer *scope, limit int, bind func(*binder, *scope) result) [][]types.Value {
	b.spend(at, aheadWork)
	if b.env.Run == nil {
		b.failf(at, "this needs the rows of a query, and none can be run here")
	}
	if b.err != nil {
		return nil
	}

	apart := b.apart()
	r := bind(apart, outer.withQueries())
	apart.mentionAll(r.ids)
	r.root = &logical.Limit{Input: r.root, Count: int64(limit)}
	query, err := apart.finish(r)
	b.work, b.reserved, b.sampledNames = apart.work, apart.reserved, apart.sampledNames
	if err != nil {
		b.err = err
		return nil
	}

	rows, err := b.env.Run(b.ctx, query)
	if err != nil {
		b.err = err
		return nil
	}
	return rows
}

// apart returns a binder in b's place in the text, which has bound nothing yet.
func (b *binder) apart() *binder {
	apart := *b
	apart.columns = &logical.Columns{}
	apart.origins = map[expr.ColumnID]*origin{}
	apart.hints = nil
	apart.openReads = 0

	// The views that are still being bound stay, so that one which reads itself is found out.
	apart.views = maps.Clone(b.views)
	maps.DeleteFunc(apart.views, func(_ string, q *namedQuery) bool { return q.shared != nil })
	return &apart
}

// withQueries returns a scope that has only the WITH queries of s, not yet bound.
func (s *scope) withQueries() *scope {
	if s == nil {
		return &scope{}
	}
	parent := s.parent.withQueries()
	if s.with == nil {
		return parent
	}
	q := s.with
	return &scope{parent: parent, with: &namedQuery{alias: q.alias, body: q.body, recursive: q.recursive, site: q.site, busy: q.busy}}
}
