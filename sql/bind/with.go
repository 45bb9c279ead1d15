package bind

import (
	"errors"
	"slices"
	"strings"

	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// namedQuery is a WITH query or a view. It is bound at its first use.
type namedQuery struct {
	alias     syntax.Alias
	body      *syntax.Query
	recursive bool
	// site is where it is written. A macro's body may read the WITH queries of its caller.
	site site
	// result and shared are set once it is bound, unless it depends on an outer query.
	result result
	shared *logical.Shared
	// busy is set while it is bound; recursion, while its recursive branch is, which reads it reads times.
	busy      bool
	recursion *logical.Recursion
	reads     int
}

// with returns the scope that has a clause's queries. Each sees those before it.
func (b *binder) with(clause *syntax.With, outer *scope) *scope {
	if clause == nil {
		return outer
	}
	seen := map[string]bool{}
	outer = &scope{parent: outer}
	for _, cte := range clause.Queries {
		alias := cte.Alias
		if seen[fold(alias.Name)] {
			b.failf(alias.At, "WITH defines %q twice", alias.Name)
		}
		seen[fold(alias.Name)] = true
		outer = &scope{parent: outer, with: &namedQuery{alias: alias, body: cte.Query, recursive: clause.Recursive, site: b.site}}
	}
	return outer
}

// findWith returns the scope of the innermost WITH query of a name, or nil.
func (s *scope) findWith(name string) *scope {
	for s != nil && (s.with == nil || !strings.EqualFold(s.with.alias.Name, name)) {
		s = s.parent
	}
	return s
}

// withWork is what binding a WITH query counts as, besides its expressions and columns.
const withWork = 100

// readWith binds a use, in the scope from, of the WITH query of the scope home.
func (b *binder) readWith(from, home *scope, at token.Pos, alias string) result {
	q := home.with
	switch {
	case q.shared != nil:
		return b.readShared(q, at, alias)
	case q.recursion != nil:
		q.reads, b.openReads = q.reads+1, b.openReads+1
		scan := &logical.WorkScan{Recursion: q.recursion, IDs: b.deriveAll(q.result)}
		return result{root: scan, ids: scan.IDs, names: q.result.names}
	case q.busy:
		b.failf(at, "%q can read itself only in the last branch of a UNION or UNION ALL", q.alias.Name)
		return failed()
	}
	b.spend(at, withWork)
	visits, openReads := home.parent.visits, b.openReads
	q.busy = true
	reader := b.site
	b.site = q.site
	r := b.withBody(home)
	b.site = reader
	q.busy = false
	r.names = b.rename(r.names, q.alias.Columns)
	if home.parent.visits != visits {
		from.visit(home)
		return r
	}
	if b.openReads != openReads {
		return r
	}
	q.share(r)
	return b.readShared(q, at, alias)
}

func (q *namedQuery) share(r result) {
	q.result, q.shared = r, &logical.Shared{Name: q.alias.Name, Branch: r.branch()}
}

func (b *binder) readShared(q *namedQuery, at token.Pos, alias string) result {
	b.spend(at, len(q.result.ids))
	if b.err != nil {
		return failed()
	}
	scan := &logical.SharedScan{Shared: q.shared, Alias: alias, IDs: b.deriveAll(q.result)}
	return result{root: scan, ids: scan.IDs, names: q.result.names}
}

func (b *binder) withBody(home *scope) result {
	q := home.with
	if !q.recursive {
		return b.query(q.body, home.parent)
	}
	branches := q.body.Branches
	op := branches[len(branches)-1].Operator
	if len(branches) == 1 || op.Kind != logical.Union || op.ByName {
		return b.query(q.body, home)
	}
	if !b.enter(q.alias.At) {
		return failed()
	}
	defer b.leave()
	return b.recursive(q, q.body, home)
}

// recursive binds a UNION whose last branch may read the rows that were added last.
func (b *binder) recursive(q *namedQuery, body *syntax.Query, home *scope) result {
	branches, outer := body.Branches, b.with(body.With, home)
	last := branches[len(branches)-1]
	op, end := last.Operator, body.Ending
	seed := operand{b.compound(branches[:len(branches)-1], outer), body.Pos()}
	resultTypes := b.columns.Types(seed.ids)
	node, step := b.recursiveStep(q, seed, resultTypes, last, outer)
	if q.reads == 0 {
		return b.limited(b.orderResult(b.combine(op, []operand{seed, step}), end.OrderBy, outer), end, outer)
	}
	if end.At != 0 {
		b.failf(end.At, "ORDER BY and LIMIT are not supported in a recursive query")
	}
	if b.completeTypes(resultTypes, step) {
		node, step = b.recursiveStep(q, seed, resultTypes, last, b.with(body.With, home))
	}
	cells := b.cellsOf(step, len(resultTypes))
	if b.err != nil {
		return failed()
	}
	b.refuseCollatedColumns(seed.at, "a recursive query", slices.Concat(seed.ids, step.ids))
	node.All = op.All
	node.Seed = b.converted(seed.at, seed.root, b.cellsOf(seed, len(resultTypes)), resultTypes)
	node.Step = b.converted(step.at, step.root, cells, resultTypes)
	return result{root: node, ids: node.IDs, names: seed.names}
}

func (b *binder) recursiveStep(
	q *namedQuery, seed operand, resultTypes []types.Type, last syntax.Branch, outer *scope,
) (*logical.Recursion, operand) {
	node := &logical.Recursion{}
	names := b.rename(seed.names, q.alias.Columns)
	for i, t := range resultTypes {
		node.IDs = append(node.IDs, b.columns.Add(names[i], t))
	}
	q.recursion, q.result, q.reads = node, result{ids: node.IDs, names: names}, 0
	step := b.term(last.Term, nil, outer)
	q.recursion = nil
	b.openReads -= q.reads
	return node, operand{step, last.At}
}

// completeTypes gives the columns that the first branch leaves without a type, NULL and the empty list,
// those of the recursive branch, and a formatted text the type that holds both branches. It reports whether there were any.
func (b *binder) completeTypes(resultTypes []types.Type, step operand) (changed bool) {
	for i, id := range step.ids[:min(len(resultTypes), len(step.ids))] {
		open := resultTypes[i].Kind == types.Null || resultTypes[i] == types.ListOf(types.Null.Type())
		switch {
		case resultTypes[i] == b.typeOf(id):
		case open:
			resultTypes[i], changed = b.typeOf(id), true
		case resultTypes[i].HasReading():
			resultTypes[i], changed = b.commonType(step.at, expr.NewColumn(0, resultTypes[i]), b.columns.Ref(id)), true
		}
	}
	return changed
}

// findView returns the view of a name, or nil.
func (b *binder) findView(name string) *logical.View {
	for i, view := range slices.Backward(b.env.Views) {
		if strings.EqualFold(view.Name, name) {
			return &b.env.Views[i]
		}
	}
	return nil
}

func (b *binder) readView(view *logical.View, at token.Pos, alias string) result {
	q := b.views[view.Name]
	if q == nil {
		q = &namedQuery{alias: syntax.Alias{Name: view.Name}}
		if b.views == nil {
			b.views = map[string]*namedQuery{}
		}
		b.views[view.Name] = q
		q.share(b.viewBody(view, at))
	}
	if q.shared == nil {
		b.failf(at, "view %q reads itself", view.Name)
	}
	return b.readShared(q, at, alias)
}

// viewBody binds a view in its own text. An error there is placed where the view is used.
func (b *binder) viewBody(view *logical.View, at token.Pos) result {
	r := failed()
	query, err := b.parsers.View(token.Source(view.SQL))
	b.err = err
	if err == nil {
		user := b.site
		b.site = site{source: token.Source(view.SQL)}
		r = b.query(query, nil)
		names := make([]syntax.Name, len(view.Columns))
		for i, name := range view.Columns {
			names[i].Text = name
		}
		r.names = b.rename(r.names, names)
		b.site = user
	}
	if inner, ok := errors.AsType[*fault.Error](b.err); ok && inner.Line != 0 {
		restated := *inner
		restated.Line, restated.Message = 0, "in view "+view.Name+": "+inner.Message
		b.err = b.source.Place(at, &restated)
	}
	return r
}
