package bind

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// join binds a join, or a comma. The right side can see the left.
func (b *binder) join(node *syntax.Join, outer *scope) relation {
	beside := &scope{parent: outer, relation: b.from(node.Left, outer)}
	return b.joinBeside(node, beside, b.from(node.Right, beside))
}

// joinBeside joins two sides that are bound. The left is the relation of beside.
func (b *binder) joinBeside(node *syntax.Join, beside *scope, right relation) relation {
	left, outer := beside.relation, beside.parent
	j := &logical.Join{Kind: node.Kind, Left: left.node, Right: right.node, Lateral: beside.used != nil}
	if j.Lateral && (j.Kind == logical.Right || j.Kind == logical.Full) {
		b.failf(node.At, "the right side of a %s join cannot use columns of its left", j.Kind)
	}
	b.spend(node.At, (len(left.columns.all)+len(right.columns.all))/16)
	if b.err != nil {
		return noTable()
	}
	joined := relation{
		node:    j,
		columns: &columnList{all: slices.Concat(left.columns.all, right.columns.all)},
		tables:  slices.Concat(left.tables, right.tables),
	}
	switch {
	case node.Positional:
		joined.node = b.positional(node.At, j)
	case node.AsOf:
		joined = b.asOf(node, j, joined, left, right, outer)
	case node.Natural:
		joined = b.using(j, joined, left, right, b.commonNames(node.At, left, right), "=")
	case node.Using != nil:
		joined = b.using(j, joined, left, right, node.Using, "=")
	case node.On != nil:
		joined.node = b.on(j, b.newBlock(joined, outer, "ON"), node.On, left, right)
	}
	if j.Kind == logical.Semi || j.Kind == logical.Anti {
		joined.columns, joined.tables = left.columns, left.tables
	}
	if joined.node == j && j.Lateral {
		_, isFunction := node.Right.(*syntax.TableFunction)
		joined.node = unnestInPlace(j, isFunction)
	}
	return joined
}

// unnestInPlace turns the lateral join of a table function into an Unnest of the left rows. A Project
// of the function's own only takes fields, which are NULL where the element is, so it may stay above.
func unnestInPlace(j *logical.Join, isFunction bool) logical.Node {
	right := j.Right
	if fields, ok := right.(*logical.Project); ok && isFunction {
		right = fields.Input
	}
	unnest, ok := right.(*logical.Unnest)
	if !ok || j.Kind != logical.Inner && (j.Kind != logical.Left || j.Condition != nil) {
		return j
	}
	if input, ok := unnest.Input.(*logical.Values); !ok || len(input.IDs) > 0 {
		return j
	}
	unnest.Input, unnest.Outer = j.Left, j.Kind == logical.Left
	if j.Condition != nil {
		return &logical.Filter{Input: j.Right, Condition: j.Condition}
	}
	return j.Right
}

// on gives j its condition, and returns the node that does the join.
func (b *binder) on(j *logical.Join, k *block, node syntax.Expr, left, right relation) logical.Node {
	condition := k.condition(node)
	switch {
	case condition.Op == expr.Const && condition.Value == types.BoolValue(true):
		return j
	case k.rows == nil:
		j.Condition = condition
		return j
	case j.Kind == logical.Inner:
		k.filter(condition)
		return k.assemble()
	}
	onLeft, onRight, onBoth := splitSteps(k.rows, left, right)
	j.Left, j.Right, j.Condition = onLeft.over(j.Left), onRight.over(j.Right), condition
	if onBoth == nil {
		return j
	}
	// Only a lateral join can compute something for each pair before it knows which rows match.
	switch j.Kind {
	case logical.Full:
		b.failf(node.Pos(), "a subquery that uses both sides of a FULL JOIN is not supported in its ON")
	case logical.Right:
		j.Kind, j.Left, j.Right = logical.Left, j.Right, j.Left
	}
	for _, s := range onBoth {
		if inner, ok := s.node.(*logical.Join); ok {
			inner.Lateral = true
		}
	}
	j.Right, j.Condition, j.Lateral = &logical.Filter{Input: onBoth.over(j.Right), Condition: condition}, nil, true
	return j
}

// splitSteps sorts the steps of an ON by the sides whose columns they need.
func splitSteps(all steps, left, right relation) (onLeft, onRight, onBoth steps) {
	sides := sidesOf(left, right)
	for _, s := range all {
		side := 0
		for _, id := range s.uses {
			side |= sides[id]
		}
		switch side {
		case usesLeft:
			onLeft = append(onLeft, s)
		case usesLeft | usesRight:
			onBoth = append(onBoth, s)
		default:
			onRight, side = append(onRight, s), usesRight
		}
		sides[s.defines] = side
	}
	return onLeft, onRight, onBoth
}

func (b *binder) commonNames(at token.Pos, left, right relation) []syntax.Name {
	var names []syntax.Name
	for _, c := range left.columns.all {
		if found := right.columns.find(c.name); !c.hidden && found != nil && !found[0].hidden {
			names = append(names, syntax.Name{Text: c.name, At: at})
		}
	}
	if names == nil {
		b.failf(at, "the tables of this NATURAL JOIN have no column in common; a join of all pairs is written CROSS JOIN")
	}
	return names
}

// using joins on columns of equal names. Each pair shows as one column, in the place of the left one.
// The last pair is compared by lastOperator.
func (b *binder) using(j *logical.Join, joined, left, right relation, names []syntax.Name, lastOperator string) relation {
	merged := map[*column]*column{}
	merge := &logical.Project{Input: j}
	var comparisons []*expr.Expr
	for i, name := range names {
		l, r := b.usingColumn(name, left, "left"), b.usingColumn(name, right, "right")
		if b.err != nil {
			return noTable()
		}
		if _, twice := merged[r]; twice {
			continue
		}
		x, y := b.columns.Ref(l.id), b.columns.Ref(r.id)
		operator := "="
		if i == len(names)-1 {
			operator = lastOperator
		}
		comparisons = append(comparisons, b.call(name.At, operator, x, y))
		merged[r] = nil
		switch j.Kind {
		case logical.Right:
			merged[l] = r
		case logical.Full:
			either := b.call(name.At, "coalesce", x, y)
			merged[l] = &column{name: l.name, id: b.columns.Add(l.name, either.Type)}
			b.inheritCollation(merged[l].id, either)
			merge.Columns = append(merge.Columns, logical.Assignment{ID: merged[l].id, Expr: either})
			joined.node = merge
		}
	}
	j.Condition = expr.NewAnd(comparisons...)
	var columns []*column
	for _, c := range joined.columns.all {
		if replacement, changed := merged[c]; !changed {
			columns = append(columns, c)
		} else if replacement != nil {
			columns = append(columns, replacement)
		}
	}
	joined.columns = &columnList{all: columns}
	return joined
}

func (b *binder) usingColumn(name syntax.Name, side relation, which string) *column {
	found := side.columns.find(name.Text)
	if found == nil {
		b.failf(name.At, "the %s side of this join has no column %q%s", which, name.Text, fault.Suggest(name.Text, side.columns.names()))
		return nil
	}
	c := b.only(name, found)
	b.mention(b.idOf(c))
	return c
}
