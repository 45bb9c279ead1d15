package plan

import (
	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// pushIntoAsOfJoin moves conjuncts to the left side alone. Without some of its right rows, the join would match others in
// their place; and a right or full join would give the right rows that lost their matches.
func (p *planner) pushIntoAsOfJoin(join *logical.AsOfJoin, conjuncts []*expr.Expr) logical.Node {
	left := outputs(join.Left)
	below, above := partition(conjuncts, func(e *expr.Expr) bool { return !join.Kind.PadsLeft() && left.covers(e) && !risky(e) })
	join.Left = p.push(join.Left, below)
	join.Right = p.push(join.Right, nil)
	return filter(join, above...)
}

// pushAsOfJoin gives both sides the domain, as further keys.
func (d *domain) pushAsOfJoin(join *logical.AsOfJoin) (logical.Node, []expr.ColumnID) {
	var left, right []expr.ColumnID
	join.Left, left = d.push(join.Left)
	join.Right, right = d.push(join.Right)
	onLeft, onRight := renamingOf(d.outer, left), renamingOf(d.outer, right)
	join.LeftTime, join.RightTime = onLeft.expression(join.LeftTime), onRight.expression(join.RightTime)
	join.LeftTest, join.RightTest = onLeft.expression(join.LeftTest), onRight.expression(join.RightTest)
	for i, key := range join.Keys {
		join.Keys[i].Left, join.Keys[i].Right = onLeft.expression(key.Left), onRight.expression(key.Right)
	}
	for i := range left {
		join.Keys = append(join.Keys, logical.AsOfKey{Left: d.p.columns.Ref(left[i]), Right: d.p.columns.Ref(right[i]), NullsMatch: true})
	}
	if join.Kind.PadsLeft() {
		return d.either(join, left, right)
	}
	return join, left
}
