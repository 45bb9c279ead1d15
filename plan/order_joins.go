package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// maxExact is the most relations for which every order is tried.
const maxExact = 10

// orderJoins rebuilds each cluster of adjacent joins in the order that is estimated to cost least.
// Which side of each is built is left to the cut.
func orderJoins(p *planner) {
	for _, shared := range slices.Backward(p.shared()) {
		shared.Root = p.order(shared.Root, setOf(shared.Columns...))
	}
	p.main.Root = p.order(p.main.Root, setOf(p.main.Columns...))
}

// order handles a subtree, of which the nodes above use some of the columns needed.
func (p *planner) order(n logical.Node, needed columnSet) logical.Node {
	if isCluster(n) {
		g := newJoinGraph(p, n, needed)
		best := g.searchAll()
		if best == nil {
			best = g.searchGreedily()
		}
		return g.build(best)
	}
	needed = slices.Clone(needed)
	needed.addUses(n)
	for _, input := range n.Inputs() {
		*input = p.order(*input, needed)
	}
	return n
}

// isCluster reports whether a node is a join that can be reordered, or a filter over one.
func isCluster(n logical.Node) bool {
	switch n := n.(type) {
	case *logical.Filter:
		return isCluster(n.Input)
	case *logical.Join:
		return n.Kind != logical.Full
	}
	return false
}

// joinOrder is a way to join some relations: one relation alone, or the join of two others.
type joinOrder struct {
	members, neighbours relationSet
	left, right         *joinOrder
	// dependent is set for a dependent relation that is not yet joined.
	dependent *relation
	// size is the bytes of a row.
	rows, size, cost float64
}

// searchAll finds the cheapest order without a cross product. It returns nil if there is none, or
// there are too many relations to try.
func (g *joinGraph) searchAll() *joinOrder {
	if len(g.relations) > maxExact {
		return nil
	}
	best := make([]*joinOrder, 1<<len(g.relations))
	for i := range g.relations {
		best[1<<i] = g.single(i)
	}

	for set := range best {
		for part := (set - 1) & set; part > set^part; part = (part - 1) & set {
			a, b := best[set^part], best[part]
			if a == nil || b == nil || !a.neighbours.overlaps(b.members) {
				continue
			}
			joined, ok := g.join(a, b, false)
			if ok && (best[set] == nil || joined.cost < best[set].cost) {
				best[set] = new(joined)
			}
		}
	}
	return best[len(best)-1]
}

// searchGreedily makes, again and again, the join that gives the fewest rows.
func (g *joinGraph) searchGreedily() *joinOrder {
	orders := make([]*joinOrder, len(g.relations))
	for i := range orders {
		orders[i] = g.single(i)
	}
	for len(orders) > 1 {
		next := g.smallestJoin(orders, false)
		if next == nil {
			next = g.smallestJoin(orders, true)
		}
		orders[slices.Index(orders, next.left)] = next
		orders = slices.DeleteFunc(orders, func(o *joinOrder) bool { return o == next.right })
	}
	return orders[0]
}

func (g *joinGraph) smallestJoin(orders []*joinOrder, cross bool) *joinOrder {
	var best *joinOrder
	for i, a := range orders {
		for _, b := range orders[i+1:] {
			if !cross && !a.neighbours.overlaps(b.members) {
				continue
			}
			joined, ok := g.join(a, b, cross)
			if ok && (best == nil || joined.rows < best.rows || joined.rows == best.rows && joined.cost < best.cost) {
				best = new(joined)
			}
		}
	}
	return best
}

func (g *joinGraph) single(i int) *joinOrder {
	r := g.relations[i]
	o := &joinOrder{members: relationSet{}.with(i), neighbours: r.neighbours, rows: r.rows, size: r.size}
	if r.join != nil {
		o.dependent = r
	}
	return o
}

// join estimates the join of two orders, and reports whether it is allowed.
func (g *joinGraph) join(a, b *joinOrder, cross bool) (joinOrder, bool) {
	if a.dependent != nil {
		a, b = b, a
	}
	if a.dependent != nil || b.dependent != nil && !a.members.contains(b.dependent.requires) {
		return joinOrder{}, false
	}

	o := joinOrder{
		members: a.members.union(b.members), neighbours: a.neighbours.union(b.neighbours),
		left: a, right: b, size: a.size + b.size - emptyRowSize,
	}
	keys, selectivity, connected := g.between(a, b)
	kind := logical.Inner
	if r := b.dependent; r != nil {
		kind, keys = r.join.Kind, r.keys
		o.rows = joinRows(kind, a.rows, b.rows, keys, r.selectivity) * selectivity
		if kind != logical.Left && kind != logical.Single {
			o.size = a.size
		}
	} else {
		o.rows = joinRows(kind, a.rows, b.rows, keys, selectivity)
		if !connected && !cross {
			return joinOrder{}, false
		}
	}
	o.rows = min(max(o.rows, 1), maxRows)

	work := hashJoinCost(a, b, o.rows)
	if kind != logical.Single && kind != logical.Mark {
		work = min(work, hashJoinCost(b, a, o.rows))
	}
	if len(keys) == 0 {
		work += a.rows * b.rows
	}
	o.cost = a.cost + b.cost + work + o.rows*o.size/bytesPerProbe
	return o, true
}

// The cost of a join is counted in probes of a table that fits in the cache.
const (
	bytesPerProbe = 100
	// buildPerByte makes building a narrow row cost about four probes.
	buildPerByte = 0.1
	// A probe of a table larger than cachedBytes costs uncachedProbe.
	cachedBytes   = 8 << 20
	uncachedProbe = 3
)

// hashJoinCost charges a large table's cache misses only to the rows that are joined, as its filter stops the others.
func hashJoinCost(probe, build *joinOrder, joined float64) float64 {
	bytes := build.rows * build.size
	misses := min(probe.rows, joined) * min(bytes/cachedBytes, 1)
	return bytes*buildPerByte + probe.rows + misses*(uncachedProbe-1)
}

// build makes the tree of an order.
func (g *joinGraph) build(o *joinOrder) logical.Node {
	if o.left == nil {
		return g.relations[o.members.first()].node
	}
	left, right := g.build(o.left), g.build(o.right)
	var conjuncts, after []*expr.Expr
	for _, class := range g.classes {
		if l, r := class.in(o.left.members), class.in(o.right.members); l != nil && r != nil {
			conjuncts = append(conjuncts, g.p.call("=", g.p.columns.Ref(l.id), g.p.columns.Ref(r.id)))
		}
	}
	for _, predicate := range g.predicates {
		switch {
		case !predicate.joins(o.left.members, o.right.members):
		case o.right.dependent != nil || predicate.late:
			after = append(after, predicate.condition)
		default:
			conjuncts = append(conjuncts, predicate.condition)
		}
	}

	join := &logical.Join{Kind: logical.Inner, Condition: expr.NewAnd(conjuncts...)}
	if o.right.dependent != nil {
		join = o.right.dependent.join
	}
	join.Left, join.Right = left, right
	return filter(join, after...)
}
