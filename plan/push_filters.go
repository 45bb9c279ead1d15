package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// maxSubstituted is the most nodes that a conjunct may gain by taking in the definitions of its
// columns. Without a bound, nested subqueries could double it at each level.
const maxSubstituted = 200

// pushFilters moves each conjunct as near to the scans as it can go.
func pushFilters(p *planner, root logical.Node) logical.Node { return p.push(root, nil) }

// pushFiltersIntoShared is pushFilters for the whole query, with each Shared also filtered by the OR
// of its readers' filters.
func pushFiltersIntoShared(p *planner) {
	p.main.Root = p.push(p.main.Root, nil)
	for _, shared := range p.shared() {
		shared.Root = p.push(shared.Root, normalize(p.wantedOf(shared)))
	}
}

// wantedOf returns a condition that every row meets which some reader keeps, or nil.
func (p *planner) wantedOf(shared *logical.Shared) *expr.Expr {
	readers := 0
	var wanted []*expr.Expr
	reads := func(n logical.Node) bool {
		scan, ok := n.(*logical.SharedScan)
		return ok && scan.Shared == shared
	}
	p.walkAll(func(n logical.Node) {
		if reads(n) {
			readers++
		} else if f, ok := n.(*logical.Filter); ok && reads(f.Input) {
			if safe := safePart(f.Condition); safe != nil {
				wanted = append(wanted, renamingOf(f.Input.(*logical.SharedScan).IDs, shared.Columns).expression(safe))
			}
		}
	})
	if readers == 0 || len(wanted) < readers {
		return nil
	}
	return expr.NewOr(wanted...)
}

// safePart returns a condition without its risky conjuncts, or nil if none is left.
func safePart(condition *expr.Expr) *expr.Expr {
	return expr.NewAnd(slices.DeleteFunc(condition.Conjuncts(), risky)...)
}

// push returns the rows of n for which the conjuncts hold. Earlier ones guard later ones.
func (p *planner) push(n logical.Node, conjuncts []*expr.Expr) logical.Node {
	if len(conjuncts) > 0 && slices.ContainsFunc(conjuncts, isNeverTrue) {
		return &logical.Values{IDs: outputs(n).list()}
	}
	switch n := n.(type) {
	case *logical.Filter:
		return p.push(n.Input, appendNew(normalize(n.Condition), conjuncts...))
	case *logical.Join:
		return p.pushIntoJoin(n, conjuncts)
	case *logical.AsOfJoin:
		return p.pushIntoAsOfJoin(n, conjuncts)
	case *logical.SetOperation:
		for i, branch := range n.Branches {
			n.Branches[i].Root = p.push(branch.Root, substituteAll(conjuncts, p.aliases(n.IDs, branch.Columns)))
		}
		return n
	}
	below, above := partition(conjuncts, passesThrough(n))
	switch n := n.(type) {
	case *logical.Project:
		below = substituteAll(below, n.Columns)
	case *logical.Aggregate:
		below = substituteAll(below, n.Keys)
	}
	for _, input := range n.Inputs() {
		*input = p.push(*input, below)
	}
	return filter(n, above...)
}

// passesThrough returns the test for conjuncts that mean the same below a node as above it.
func passesThrough(n logical.Node) func(*expr.Expr) bool {
	switch n := n.(type) {
	case *logical.Sort:
		return func(*expr.Expr) bool { return true }
	case *logical.Project:
		return func(e *expr.Expr) bool { return canSubstitute(e, n.Columns) }
	case *logical.Aggregate:
		keys := setOf(idsOf(n.Keys)...)
		return func(e *expr.Expr) bool {
			return len(n.Keys) > 0 && keys.covers(e) && !e.Volatile() && canSubstitute(e, n.Keys)
		}
	case *logical.Window:
		keys := setOf(n.PartitionBy...)
		return func(e *expr.Expr) bool { return keys.covers(e) && !e.Volatile() }
	case *logical.Unnest, *expand:
		var defined columnSet
		defined.addDefined(n)
		return func(e *expr.Expr) bool { return !defined.touches(e) && !risky(e) }
	}
	return func(*expr.Expr) bool { return false }
}

// partition splits conjuncts into those that move and those that stay. A risky one does not move
// ahead of one that stays, which may be its guard.
func partition(conjuncts []*expr.Expr, moves func(*expr.Expr) bool) (moved, stay []*expr.Expr) {
	for _, e := range conjuncts {
		if moves(e) && (len(stay) == 0 || !risky(e)) {
			moved = append(moved, e)
		} else {
			stay = append(stay, e)
		}
	}
	return moved, stay
}

func canSubstitute(e *expr.Expr, columns []logical.Assignment) bool {
	replaced := substitute(e, columns)
	return replaced == e || !replaced.Volatile() && countNodes(replaced) <= countNodes(e)+maxSubstituted
}

func substituteAll(conjuncts []*expr.Expr, columns []logical.Assignment) []*expr.Expr {
	var replaced []*expr.Expr
	for _, e := range conjuncts {
		replaced = append(replaced, normalize(expr.Fold(substitute(e, columns)))...)
	}
	return replaced
}

// maxCompared bounds the lists that are searched for duplicates, so that a condition of many
// thousand terms is not planned in quadratic time.
const maxCompared = 256

// appendNew appends the conjuncts that a list does not yet have.
func appendNew(list []*expr.Expr, conjuncts ...*expr.Expr) []*expr.Expr {
	list = slices.Clip(list)
	for _, e := range conjuncts {
		if len(list) > maxCompared || !containsExpr(list, e) || e.Volatile() {
			list = append(list, e)
		}
	}
	return list
}
