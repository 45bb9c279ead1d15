package bind

import (
	"cmp"
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// turned gives each inequality as it reads with its operands in the other order.
var turned = map[string]string{"<": ">", "<=": ">=", ">": "<", ">=": "<="}

// asOf binds the condition of an ASOF join. j is the join of the same sides that would give every match.
func (b *binder) asOf(node *syntax.Join, j *logical.Join, joined, left, right relation, outer *scope) relation {
	if node.On == nil {
		joined = b.using(j, joined, left, right, node.Using, ">=")
	} else {
		k := b.newBlock(joined, outer, "ON")
		j.Condition = k.condition(node.On)
		if k.rows != nil {
			b.failf(node.On.Pos(), "a subquery in the ON of an ASOF JOIN is not supported; make it a column of one side")
		}
	}
	if b.err != nil {
		return noTable()
	}

	place := &joined.node
	if merge, ok := joined.node.(*logical.Project); ok {
		place = &merge.Input
	}
	*place = b.nearest(node.At, j, sidesOf(left, right))
	return joined
}

// nearest returns a node that gives only the nearest of each left row's matches in j.
func (b *binder) nearest(at token.Pos, j *logical.Join, sides joinSides) logical.Node {
	join := &logical.AsOfJoin{Kind: j.Kind, Left: j.Left, Right: j.Right}
	needsPairs := j.Lateral
	for _, conjunct := range j.Condition.Conjuncts() {
		operator, x, y := sides.comparison(conjunct)
		switch side := sides.of(conjunct); {
		case turned[operator] != "" && join.Operator != "":
			b.failf(at, "an ASOF JOIN takes one inequality between its sides, and this has several")
		case turned[operator] != "":
			join.Operator, join.LeftTime, join.RightTime = operator, x, y
		case operator == "=" || operator == "is not distinct from":
			join.Keys = append(join.Keys, logical.AsOfKey{Left: x, Right: y, NullsMatch: operator != "="})
		case side == usesRight:
			join.RightTest = expr.NewAnd(join.RightTest, conjunct)
		case side == usesLeft|usesRight:
			needsPairs = true
		default:
			join.LeftTest = expr.NewAnd(join.LeftTest, conjunct)
		}
	}

	switch {
	case join.Operator == "":
		b.failf(at, "an ASOF JOIN needs an inequality between its sides, such as trades.time >= quotes.time")
	case !needsPairs:
		return join
	case j.Kind.PadsLeft():
		b.failf(at, "an ASOF %s join with a further condition on both sides is not supported", j.Kind)
	case j.Kind == logical.Inner || j.Kind == logical.Left:
		return b.nearestOfPairs(j, join)
	}
	return j
}

// nearestOfPairs serves a condition that must see each pair: it makes all the matches, and ranks those of each left row.
func (b *binder) nearestOfPairs(j *logical.Join, join *logical.AsOfJoin) logical.Node {
	var leftRow expr.ColumnID
	j.Left, leftRow = b.numbered(j.Left)
	time := logical.Assignment{ID: b.columns.Add("time", join.RightTime.Type), Expr: join.RightTime}
	j.Right = &logical.Project{Input: j.Right, Columns: []logical.Assignment{time}}
	order := logical.SortKey{Column: time.ID}
	order.Descending = !join.LooksAhead()
	return b.firstOfEach(j, []expr.ColumnID{leftRow}, []logical.SortKey{order})
}

// The sides of a join, as bits.
const usesLeft, usesRight = 1, 2

// joinSides tells which side of a join each column is from.
type joinSides map[expr.ColumnID]int

func sidesOf(left, right relation) joinSides {
	sides := joinSides{}
	for side, r := range map[int]relation{usesLeft: left, usesRight: right} {
		for _, t := range append(slices.Clip(r.tables), table{columns: r.columns}) {
			for _, c := range t.columns.all {
				sides[c.id] = side
			}
		}
	}
	return sides
}

// of returns the sides whose columns e uses.
func (sides joinSides) of(e *expr.Expr) (used int) {
	for _, id := range e.Columns(nil) {
		used |= sides[id]
	}
	return used
}

// comparison reads e as an operator between a value of the left side and one of the right. If it is none, operator is "".
func (sides joinSides) comparison(e *expr.Expr) (operator string, left, right *expr.Expr) {
	if e.Op != expr.Call || len(e.Args) != 2 {
		return "", nil, nil
	}
	x, y := e.Args[0], e.Args[1]
	switch {
	case sides.of(x) == usesLeft && sides.of(y) == usesRight:
		return e.Name, x, y
	case sides.of(x) == usesRight && sides.of(y) == usesLeft:
		return cmp.Or(turned[e.Name], e.Name), y, x
	}
	return "", nil, nil
}
