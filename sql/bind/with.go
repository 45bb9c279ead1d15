package bind

import (
	"errors"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/tidb"
	"mrsql/sql/token"
)

// namedQuery is a WITH query or a view. It is bound at its first use.
type namedQuery struct {
	mark      *tidb.Mark
	body      ast.Node
	recursive bool
	// result and shared are set once it is bound, unless it depends on an outer query.
	result result
	shared *logical.Shared
	// busy is set while it is bound; recursion, while its recursive branch is, which reads it reads times.
	busy      bool
	recursion *logical.Recursion
	reads     int
}

// with returns the scope that has a clause's queries. Each sees those before it.
func (b *binder) with(clause *ast.WithClause, outer *scope) *scope {
	if clause == nil {
		return outer
	}
	seen := map[string]bool{}
	outer = &scope{parent: outer}
	for _, cte := range clause.CTEs {
		mark := b.text.Mark(cte.Name)
		if seen[fold(mark.Text)] {
			b.failf(mark.At, "WITH defines %q twice", mark.Text)
		}
		seen[fold(mark.Text)] = true
		outer = &scope{parent: outer, with: &namedQuery{mark: mark, body: cte.Query.Query, recursive: clause.IsRecursive}}
	}
	return outer
}

// findWith returns the scope of the innermost WITH query of a name, or nil.
func (s *scope) findWith(name string) *scope {
	for s != nil && (s.with == nil || !strings.EqualFold(s.with.mark.Text, name)) {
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
		b.failf(at, "%q can read itself only in the last branch of a UNION or UNION ALL", q.mark.Text)
		return failed()
	}
	b.spend(at, withWork)
	visits, openReads := home.parent.visits, b.openReads
	q.busy = true
	r := b.withBody(home)
	q.busy = false
	r.names = b.rename(r.names, q.mark.Names)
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
	q.result, q.shared = r, &logical.Shared{Name: q.mark.Text, Branch: r.branch()}
}

func (b *binder) readShared(q *namedQuery, at token.Pos, alias string) result {
	if b.spend(at, len(q.result.ids)); b.err != nil {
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
	compound, ok := q.body.(*ast.SetOprStmt)
	if !ok {
		return b.query(q.body, home)
	}
	terms := compound.SelectList.Selects
	if op := b.operatorBefore(terms[len(terms)-1]); op.kind != logical.Union || op.byName {
		return b.query(q.body, home)
	}
	if !b.enter(q.mark.At) {
		return failed()
	}
	defer b.leave()
	return b.recursive(q, compound, home)
}

// recursive binds a UNION whose last branch may read the rows that were added last.
func (b *binder) recursive(q *namedQuery, body *ast.SetOprStmt, home *scope) result {
	terms, outer := body.SelectList.Selects, b.with(body.With, home)
	last := terms[len(terms)-1].(*ast.SelectStmt)
	op, end := b.operatorBefore(last), b.ending(body.OrderBy)
	seed := operand{b.compound(terms[:len(terms)-1], outer), b.start(body)}
	columnTypes := b.columns.Types(seed.ids)
	node, step := b.recursiveStep(q, seed, columnTypes, last, outer)
	if q.reads == 0 {
		return b.limited(b.orderResult(b.combine(op, []operand{seed, step}), end.order, outer), end)
	}
	if body.OrderBy != nil {
		b.failf(b.start(body.OrderBy.Items[0].Expr), "ORDER BY and LIMIT are not supported in a recursive query")
	}
	if b.completeTypes(columnTypes, step) {
		node, step = b.recursiveStep(q, seed, columnTypes, last, b.with(body.With, home))
	}
	cells := b.cellsOf(step, len(columnTypes))
	if b.err != nil {
		return failed()
	}
	node.All = op.all
	node.Seed = b.converted(seed.at, seed.root, b.cellsOf(seed, len(columnTypes)), columnTypes)
	node.Step = b.converted(step.at, step.root, cells, columnTypes)
	return result{root: node, ids: node.IDs, names: seed.names}
}

func (b *binder) recursiveStep(q *namedQuery, seed operand, columnTypes []types.Type, term *ast.SelectStmt, outer *scope) (*logical.Recursion, operand) {
	node := &logical.Recursion{}
	names := b.rename(seed.names, q.mark.Names)
	for i, t := range columnTypes {
		node.IDs = append(node.IDs, b.columns.Add(names[i], t))
	}
	q.recursion, q.result, q.reads = node, result{ids: node.IDs, names: names}, 0
	step := b.term(term, nil, outer)
	q.recursion = nil
	b.openReads -= q.reads
	return node, operand{step, b.start(term)}
}

// completeTypes gives the columns that the first branch leaves without a type, NULL and the empty list,
// those of the recursive branch. It reports whether there were any.
func (b *binder) completeTypes(columnTypes []types.Type, step operand) (changed bool) {
	for i, id := range step.ids[:min(len(columnTypes), len(step.ids))] {
		if open := columnTypes[i].Kind == types.Null || columnTypes[i] == types.ListOf(types.Null.Type()); open && columnTypes[i] != b.typeOf(id) {
			columnTypes[i], changed = b.typeOf(id), true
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
		q = &namedQuery{mark: &tidb.Mark{Name: tidb.Name{Text: view.Name}}}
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
	source, r := token.Source(view.SQL), failed()
	c := token.NewCursor(source, slices.DeleteFunc(token.Lex(source), func(t token.Token) bool { return t.Kind == token.Hint }))
	user, text := b.text, tidb.ReadQuery(c)
	if b.err = c.Err(); text != nil {
		b.text = text
		r = b.query(text.Root, nil)
		names := make([]tidb.Name, len(view.Columns))
		for i, name := range view.Columns {
			names[i].Text = name
		}
		r.names = b.rename(r.names, names)
		b.text = user
	}
	if inner, ok := errors.AsType[*fault.Error](b.err); ok && inner.Line != 0 {
		restated := *inner
		restated.Line, restated.Message = 0, "in view "+view.Name+": "+inner.Message
		b.err = user.Source.Place(at, &restated)
	}
	return r
}
