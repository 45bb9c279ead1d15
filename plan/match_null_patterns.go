package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// maxPatternBits is the most values of a row that a pattern can describe.
const maxPatternBits = 62

// matchNullPatterns gives keys to (a, b) NOT IN (SELECT …), and to such an IN whose value is used. It is true for a row
// that equals one of the subquery's, which is an ordinary join. It is else NULL for a row that equals one wherever
// neither is NULL. A row's pattern says which of its values are NULL, and for any two patterns that is an ordinary join
// too. So each row is tried once for each pattern that the other side has.
func matchNullPatterns(p *planner, n logical.Node) logical.Node {
	join, ok := n.(*logical.Join)
	if !ok || join.Test == nil || risky(expr.NewAnd(join.Condition, join.Test)) {
		return n
	}
	keys, rest := splitCondition(join.Test, outputs(join.Right))
	isNullAware := len(keys) == 1 && join.Condition == nil
	matchesNulls := slices.ContainsFunc(keys, func(key joinKey) bool { return key.nullsMatch })
	if isNullAware || matchesNulls || len(rest) > 0 || len(keys) > maxPatternBits {
		return n
	}
	if !p.treatsEqualsAlike(join, join.Condition, join.Test) {
		return n
	}
	if !canReread(join.Left) || !canReread(join.Right) || !p.triesManyPairs(join) {
		return n
	}

	compared := p.domainOf(join, join.Condition, join.Test).outer
	doubtful, fresh := p.doubtfulRows(join, keys)
	equal := &logical.Join{Left: join.Left, Right: join.Right, Condition: expr.NewAnd(join.Test, join.Condition)}
	unknown := &logical.Join{Left: equal, Right: doubtful, Condition: p.compareColumns(notDistinct, compared, fresh.columns(compared))}
	isEqual, isUnknown := p.mark(equal), p.mark(unknown)
	return p.concludeFrom(join, unknown, expr.NewOr(isEqual, p.nullWhere(isUnknown)))
}

// nullWhere returns a BOOLEAN that is NULL where a condition is true, and else false.
func (p *planner) nullWhere(condition *expr.Expr) *expr.Expr {
	return p.built(expr.NewCase(condition, null(condition.Type), boolean(false)))
}

// comparedSide is an input of a join, with its values of the compared row.
type comparedSide struct {
	place  *logical.Node
	values []*expr.Expr
}

// doubtfulRows returns a copy of the left rows that only NULLs keep from being equal to a right row.
func (p *planner) doubtfulRows(join *logical.Join, keys []joinKey) (logical.Node, renaming) {
	leftSide, rightSide := comparedSide{place: &join.Left}, comparedSide{place: &join.Right}
	for _, key := range keys {
		leftSide.values = append(leftSide.values, key.left)
		rightSide.values = append(rightSide.values, key.right)
	}
	left, right := p.maskedRows(leftSide, rightSide), p.maskedRows(rightSide, leftSide)

	conjuncts := []*expr.Expr{p.call("=", left.own, right.other), p.call("=", left.other, right.own)}
	for i := range keys {
		conjuncts = append(conjuncts, p.call(notDistinct, left.values[i], right.values[i]))
	}
	conjuncts = append(conjuncts, right.fresh.expression(left.fresh.expression(join.Condition)))
	return &logical.Join{Kind: logical.Semi, Left: left.root, Right: right.root, Condition: expr.NewAnd(conjuncts...)}, left.fresh
}

// masked is the rows of one side, each once for every pattern of the other, unless neither has a NULL.
type masked struct {
	root  logical.Node
	fresh renaming
	// own is the row's pattern and other the other side's. values are NULL wherever either says so.
	own, other *expr.Expr
	values     []*expr.Expr
}

func (p *planner) maskedRows(side, opposite comparedSide) masked {
	others, onOthers := p.reread(opposite.place)
	other := p.nullPattern(opposite.values, onOthers)
	patterns := &logical.Aggregate{Input: others, Keys: []logical.Assignment{other}}
	rows, fresh := p.reread(side.place)
	own := p.nullPattern(side.values, fresh)
	m := masked{fresh: fresh, own: p.columns.Ref(own.ID), other: p.columns.Ref(other.ID)}

	hasNull := p.call("<>", p.call("|", m.own, m.other), integer(0))
	pairs := &logical.Join{Kind: logical.Inner, Left: project(rows, own), Right: patterns, Condition: hasNull}
	var columns []logical.Assignment
	for i, value := range side.values {
		isCompared := p.call("=", p.call("&", m.other, integer(1<<i)), integer(0))
		column := logical.Assignment{ID: p.columns.Add(formatExpr(p.columns, value), value.Type)}
		column.Expr = p.built(expr.NewCase(isCompared, fresh.expression(value), null(value.Type)))
		columns = append(columns, column)
		m.values = append(m.values, p.columns.Ref(column.ID))
	}
	m.root = project(pairs, columns...)
	return m
}

// nullPattern defines a column whose bit i is set if values[i] is NULL.
func (p *planner) nullPattern(values []*expr.Expr, fresh renaming) logical.Assignment {
	bit := func(i int) *expr.Expr {
		return p.built(expr.NewCase(p.call("is null", fresh.expression(values[i])), integer(1<<i), integer(0)))
	}
	pattern := bit(0)
	for i := 1; i < len(values); i++ {
		pattern = p.call("|", pattern, bit(i))
	}
	return logical.Assignment{ID: p.columns.Add("null_pattern", pattern.Type), Expr: pattern}
}
