package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// maxArms is the most joins that are made of one.
const maxArms = 64

// splitOrJoins makes a join on a.x = b.x OR a.y = b.y one join for each arm of the OR, which then has a key.
func splitOrJoins(p *planner, n logical.Node) logical.Node {
	join, ok := n.(*logical.Join)
	if !ok {
		return n
	}
	return p.splitOr(join, maxArms)
}

// orJoin is a join whose condition is `before AND (arms[0] OR arms[1] …) AND after`.
type orJoin struct {
	p                   *planner
	join                *logical.Join
	before, arms, after []*expr.Expr
	// budget is how many joins may be made of the join.
	budget int
}

func (p *planner) splitOr(join *logical.Join, budget int) logical.Node {
	o := p.findOr(join, budget)
	if o == nil || join.Condition.Volatile() || !canReread(join.Left) || !canReread(join.Right) || !p.triesManyPairs(join) {
		return join
	}
	switch {
	case join.Kind == logical.Inner:
		return o.unite(o.pairs())
	case testsExistence(join.Kind):
		return o.marks()
	case join.Kind == logical.Single, join.Kind == logical.Left && p.treatsEqualsAlike(join, join.Condition):
		return o.throughDomain()
	case join.Kind == logical.Left:
		return o.unite(append(o.pairs(), o.unmatched(&join.Left, &join.Right)))
	default:
		return o.unite(append(o.pairs(), o.unmatched(&join.Left, &join.Right), o.unmatched(&join.Right, &join.Left)))
	}
}

// findOr returns nil if no conjunct is worth splitting. A risky one is not, as its arms guard each other.
func (p *planner) findOr(join *logical.Join, budget int) *orJoin {
	conjuncts := join.Condition.Conjuncts()
	for i, e := range conjuncts {
		if e.Op != expr.Or && e.Op != expr.In || risky(e) {
			continue
		}
		sides := joinSides{left: outputs(join.Left), right: outputs(join.Right)}
		arms := p.armsOf(e, sides)
		isServed := func(arm *expr.Expr) bool {
			return sides.narrowsPairs(arm) || !slices.ContainsFunc(arm.Conjuncts(), sides.spans)
		}
		if len(arms) > 1 && len(arms) <= budget && slices.ContainsFunc(arms, sides.narrowsPairs) && all(arms, isServed) {
			return &orJoin{p: p, join: join, before: conjuncts[:i], arms: arms, after: conjuncts[i+1:], budget: budget}
		}
	}
	return nil
}

// armsOf returns conditions of which one is true wherever e is.
func (p *planner) armsOf(e *expr.Expr, sides joinSides) []*expr.Expr {
	var arms []*expr.Expr
	switch {
	case e.Op == expr.Or:
		for _, arg := range e.Args {
			arms = append(arms, p.armsOf(arg, sides)...)
		}
	case e.Op == expr.In && sides.spans(e):
		for _, value := range e.Args[1:] {
			arms = append(arms, p.call("=", e.Args[0], value))
		}
	default:
		arms = append(arms, e)
	}
	return arms
}

func (s *joinSides) spans(e *expr.Expr) bool { return s.left.touches(e) && s.right.touches(e) }

// narrowsPairs reports whether a join can find the pairs that meet a condition without trying the others.
func (s *joinSides) narrowsPairs(e *expr.Expr) bool {
	switch {
	case !s.spans(e):
		return false
	case e.Op == expr.And:
		return slices.ContainsFunc(e.Args, s.narrowsPairs)
	case e.Op == expr.Or:
		return all(e.Args, s.narrowsPairs)
	case e.Op == expr.In:
		return !slices.ContainsFunc(e.Args, s.spans)
	}
	bound, isBound := asComparison(e, s.left)
	return s.isKey(e) || isBound && bound.operator != "<>"
}

// conjuncts returns the join's condition with something else in the place of the OR.
func (o *orJoin) conjuncts(instead ...*expr.Expr) []*expr.Expr {
	return slices.Concat(o.before, expr.NewAnd(instead...).Conjuncts(), o.after)
}

// narrowed returns a copy of one side without the rows that the conjuncts on it alone reject, and the other conjuncts.
func (o *orJoin) narrowed(side *logical.Node, conjuncts []*expr.Expr) (logical.Node, renaming, []*expr.Expr) {
	columns := outputs(*side)
	rows, fresh := o.p.reread(side)
	var own, rest []*expr.Expr
	for _, e := range conjuncts {
		if columns.covers(e) && !risky(e) {
			own = append(own, fresh.expression(e))
		} else {
			rest = append(rest, fresh.expression(e))
		}
	}
	return filter(rows, own...), fresh, rest
}

// pairs returns the matching pairs, each from the first arm that is true of it.
func (o *orJoin) pairs() []logical.Branch {
	ids := outputs(o.join).list()
	var branches []logical.Branch
	for i, arm := range o.arms {
		var isFirst *expr.Expr
		if i > 0 {
			isFirst = o.p.call("is distinct from", expr.NewOr(o.arms[:i]...), boolean(true))
		}
		left, onLeft, rest := o.narrowed(&o.join.Left, o.conjuncts(arm, isFirst))
		right, onRight, rest := o.narrowed(&o.join.Right, rest)
		join := &logical.Join{Kind: logical.Inner, Left: left, Right: right, Condition: expr.NewAnd(rest...)}
		root := o.p.splitOr(join, o.budget/len(o.arms))
		branches = append(branches, logical.Branch{Root: root, Columns: onRight.columns(onLeft.columns(ids))})
	}
	return branches
}

// unmatched returns the rows of one side that have no match, beside NULLs.
func (o *orJoin) unmatched(side, other *logical.Node) logical.Branch {
	left, onLeft := o.p.reread(side)
	right, onRight := o.p.reread(other)
	condition := onRight.expression(onLeft.expression(o.join.Condition))
	anti := &logical.Join{Kind: logical.Anti, Left: left, Right: right, Condition: condition}

	var padding []logical.Assignment
	for _, id := range outputs(*other).list() {
		onLeft[id] = o.p.newColumnLike(id)
		padding = append(padding, logical.Assignment{ID: onLeft[id], Expr: null(o.p.columns.Fields[id].Type)})
	}
	return logical.Branch{Root: project(o.p.splitOr(anti, o.budget), padding...), Columns: onLeft.columns(outputs(o.join).list())}
}

func (o *orJoin) unite(branches []logical.Branch) logical.Node {
	return &logical.SetOperation{Kind: logical.Union, All: true, IDs: outputs(o.join).list(), Branches: branches}
}

// marks asks of each arm in turn whether a left row has a match.
func (o *orJoin) marks() logical.Node {
	rows := o.join.Left
	var marks []*expr.Expr
	for _, arm := range o.arms {
		right, fresh, rest := o.narrowed(&o.join.Right, o.conjuncts(arm))
		join := &logical.Join{Left: rows, Right: right, Condition: expr.NewAnd(rest...), Test: fresh.expression(o.join.Test)}
		marks = append(marks, o.p.mark(join))
		rows = o.p.splitOr(join, o.budget/len(o.arms))
	}
	return o.p.concludeFrom(o.join, rows, expr.NewOr(marks...))
}

// throughDomain finds the matches of each distinct left value first. The join itself then has those values as keys,
// and keeps its kind and the order of its left rows.
func (o *orJoin) throughDomain() logical.Node {
	join := o.join
	d := o.p.domainOf(join, join.Condition)
	if !o.p.treatsEqualsAlike(join, join.Condition) {
		d.keepSpellingsApart()
	}
	values, copies := d.scan()
	condition := renamingOf(d.outer, copies).expression(join.Condition)
	join.Right = o.p.splitOr(&logical.Join{Kind: logical.Inner, Left: values, Right: join.Right, Condition: condition}, o.budget)
	join.Condition = d.matches(copies)
	return join
}
