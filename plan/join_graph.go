package plan

import (
	"cmp"
	"math/bits"
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

var emptyRowSize = stage.RowSize(0, 0)

// joinGraph is a cluster of joins taken apart: the relations, and the conditions between them.
type joinGraph struct {
	p          *planner
	relations  []*relation
	predicates []*predicate
	classes    []keyClass
	// pending counts the inputs that are yet to be added, each at least one relation.
	pending int
	keys    []keyStats
}

// relation is an input of a cluster. A dependent one is the right side of a join that keepsLeft. That
// join can be made as soon as its left side has the relations that it requires, and no other join can
// take the relation before then.
type relation struct {
	node       logical.Node
	columns    columnSet
	neighbours relationSet
	rows, size float64

	join        *logical.Join
	requires    relationSet
	keys        []keyStats
	selectivity float64
}

// predicate is a conjunct that is applied by the first join that has all the relations it requires.
type predicate struct {
	condition *expr.Expr
	requires  relationSet
	// late is set for a risky conjunct. It requires all the relations that were below it, and is
	// applied after their join.
	late bool
	// sides, if it is an equality, describes its arguments, which use the relations of sideRelations.
	sides         [2]*columnStats
	sideRelations [2]relationSet
	selectivity   float64
}

func (p *predicate) joins(a, b relationSet) bool {
	return !a.contains(p.requires) && !b.contains(p.requires) && a.union(b).contains(p.requires)
}

// keyClass is columns of different relations that are all equal, those of larger relations first: a
// join's filter helps most on the largest scan.
type keyClass []classMember

type classMember struct {
	id       expr.ColumnID
	relation int
	stats    *columnStats
}

// in returns the column that stands for the class in a join of some relations, or nil.
func (c keyClass) in(members relationSet) *classMember {
	for i := range c {
		if members.has(c[i].relation) {
			return &c[i]
		}
	}
	return nil
}

func newJoinGraph(p *planner, root logical.Node, needed columnSet) *joinGraph {
	g := &joinGraph{p: p, pending: 1}
	needed = slices.Clone(needed)
	g.add(root, &needed)
	for _, r := range g.relations {
		r.node = p.order(r.node, needed)
	}
	g.findClasses()
	for _, r := range g.relations {
		r.rows = p.estimator.rows(r.node)
		r.size = p.estimator.rowSize(r.columns.intersect(needed).list())
	}
	g.describe()
	return g
}

// add takes a subtree apart, and returns its relations.
func (g *joinGraph) add(n logical.Node, needed *columnSet) relationSet {
	if !isCluster(n) || len(g.relations)+g.pending >= maxRelations {
		return g.addRelation(&relation{node: n, columns: outputs(n)})
	}
	needed.addUses(n)
	if f, ok := n.(*logical.Filter); ok {
		members := g.add(f.Input, needed)
		g.addPredicates(f.Condition, members, false)
		return members
	}
	join := n.(*logical.Join)
	g.pending++
	members := g.add(join.Left, needed)
	if join.Kind == logical.Inner {
		members = members.union(g.add(join.Right, needed))
		g.addPredicates(join.Condition, members, true)
		return members
	}
	r := &relation{node: join.Right, columns: outputs(join.Right), join: join}
	r.columns.addDefined(join)
	r.requires = g.relationsOf(expr.NewAnd(join.Condition, join.Test))
	if isRisky(join) || r.requires == (relationSet{}) {
		r.requires = members
	}
	return members.union(g.addRelation(r))
}

func (g *joinGraph) addRelation(r *relation) relationSet {
	g.pending--
	g.relations = append(g.relations, r)
	return relationSet{}.with(len(g.relations) - 1)
}

func (g *joinGraph) addPredicates(condition *expr.Expr, below relationSet, ofJoin bool) {
	for _, e := range condition.Conjuncts() {
		p := &predicate{condition: e, requires: g.relationsOf(e)}
		if risky(e) && !ofJoin || p.requires == (relationSet{}) {
			p.requires, p.late = below, true
		} else if first := p.requires.first(); p.requires.count() == 1 && g.relations[first].join == nil {
			g.relations[first].node = filter(g.relations[first].node, e)
			continue
		} else if p.requires.count() == 1 {
			p.requires = p.requires.union(g.relations[first].requires)
		}
		g.predicates = append(g.predicates, p)
	}
}

func (g *joinGraph) relationsOf(e *expr.Expr) relationSet {
	var s relationSet
	for i, r := range g.relations {
		if r.columns.touches(e) {
			s = s.with(i)
		}
	}
	return s
}

// findClasses replaces the equalities between columns by their classes, so that any two relations of a
// class can be joined directly.
func (g *joinGraph) findClasses() {
	relationOf := func(id expr.ColumnID) int { return g.relationsOf(g.p.columns.Ref(id)).first() }
	isIndependent := func(e *expr.Expr) bool { return g.relations[relationOf(e.Column)].join == nil }
	var equal equalColumns
	g.predicates = slices.DeleteFunc(g.predicates, func(p *predicate) bool {
		if !isColumnEquality(p.condition) || !all(p.condition.Args, isIndependent) {
			return false
		}
		equal.unite(p.condition.Args[0].Column, p.condition.Args[1].Column)
		return true
	})
	for _, ids := range equal {
		var class keyClass
		for _, id := range ids {
			i := relationOf(id)
			if newColumnLike := class.in(relationSet{}.with(i)); newColumnLike != nil {
				r := g.relations[i]
				r.node = filter(r.node, g.p.call("=", g.p.columns.Ref(newColumnLike.id), g.p.columns.Ref(id)))
			} else {
				class = append(class, classMember{id: id, relation: i})
			}
		}
		g.classes = append(g.classes, class)
	}
}

// describe estimates what each condition does, and notes which relations it connects.
func (g *joinGraph) describe() {
	e := g.p.estimator
	for i, r := range g.relations {
		if r.join != nil {
			e.describe(r.join, r.rows)
			keys, rest := splitCondition(expr.NewAnd(r.join.Condition, r.join.Test), r.columns)
			r.keys = e.keyStats(keys, r.rows, r.rows)
			r.selectivity = e.selectivity(expr.NewAnd(rest...))
			g.connect(r.requires.with(i))
		}
	}
	for _, class := range g.classes {
		var members relationSet
		for i, member := range class {
			class[i].stats = e.stats[member.id]
			members = members.with(member.relation)
		}
		slices.SortStableFunc(class, func(a, b classMember) int { return cmp.Compare(b.stats.rows, a.stats.rows) })
		g.connect(members)
	}
	for _, p := range g.predicates {
		p.selectivity = e.selectivity(p.condition)
		if !p.late && (isCall(p.condition, "=") || isCall(p.condition, notDistinct)) {
			for i, side := range p.condition.Args {
				p.sideRelations[i] = g.relationsOf(side)
				p.sides[i] = e.statsOf(side, g.relations[p.requires.first()].rows)
			}
		}
		if !p.late {
			g.connect(p.requires)
		}
	}
}

func (g *joinGraph) connect(members relationSet) {
	for i, r := range g.relations {
		if members.has(i) {
			r.neighbours = r.neighbours.union(members)
		}
	}
}

// between returns the keys that join two orders, which hold until the next call, the selectivity of
// their other conditions, and whether they have any condition.
func (g *joinGraph) between(a, b *joinOrder) (keys []keyStats, selectivity float64, connected bool) {
	keys, selectivity = g.keys[:0], 1
	for _, class := range g.classes {
		if l, r := class.in(a.members), class.in(b.members); l != nil && r != nil {
			keys = append(keys, keyStats{l.stats, r.stats})
		}
	}
	for _, p := range g.predicates {
		if !p.joins(a.members, b.members) {
			continue
		}
		connected = connected || !p.late
		isKey := func(left, right int) bool {
			return p.sides[0] != nil && b.dependent == nil &&
				a.members.contains(p.sideRelations[left]) && b.members.contains(p.sideRelations[right])
		}
		switch {
		case isKey(0, 1):
			keys = append(keys, keyStats{p.sides[0], p.sides[1]})
		case isKey(1, 0):
			keys = append(keys, keyStats{p.sides[1], p.sides[0]})
		default:
			selectivity *= p.selectivity
		}
	}
	g.keys = keys
	return keys, selectivity, connected || len(keys) > 0
}

// maxRelations is the most relations in one graph. The rest of a larger cluster is ordered apart.
const maxRelations = 256

// relationSet is a set of indexes of joinGraph.relations.
type relationSet [maxRelations / 64]uint64

func (s relationSet) with(i int) relationSet {
	s[i/64] |= 1 << (i % 64)
	return s
}

func (s relationSet) has(i int) bool { return s[i/64]&(1<<(i%64)) != 0 }

func (s relationSet) union(other relationSet) relationSet {
	return relationSet{s[0] | other[0], s[1] | other[1], s[2] | other[2], s[3] | other[3]}
}

func (s relationSet) contains(other relationSet) bool { return s.union(other) == s }

func (s relationSet) overlaps(other relationSet) bool {
	return s[0]&other[0]|s[1]&other[1]|s[2]&other[2]|s[3]&other[3] != 0
}

func (s relationSet) count() int {
	n := 0
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// first returns the least member of a set that has one.
func (s relationSet) first() int {
	i := slices.IndexFunc(s[:], func(word uint64) bool { return word != 0 })
	return i*64 + bits.TrailingZeros64(s[i])
}
