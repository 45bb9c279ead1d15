package plan

import (
	"slices"
	"strings"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// asOfSide is one input of an ASOF join, on its way into the exchange that the two share.
type asOfSide struct {
	input logical.Node
	// slots holds the side's value for each column of the exchange that it fills.
	slots []logical.Assignment
	// tests are all true of a row that may have a match.
	tests []*expr.Expr
}

// cutAsOfJoin sends both sides through one sorted exchange, and sweeps it.
func (c *cutter) cutAsOfJoin(n *logical.AsOfJoin, needed, below columnSet) flow {
	left := &asOfSide{input: n.Left, tests: n.LeftTest.Conjuncts()}
	right := &asOfSide{input: n.Right, tests: n.RightTest.Conjuncts()}
	sweep := &stage.AsOfJoin{Kind: n.Kind, Condition: c.formatAsOf(n)}
	keys := n.Keys
	if len(keys) == 0 {
		// Without keys the rows would be cut into ranges, and a match may lie in the range before.
		keys = []logical.AsOfKey{{Left: integer(1), Right: integer(1), NullsMatch: true}}
	}
	for _, key := range keys {
		sweep.Keys = append(sweep.Keys, c.compared(left, right, key))
	}
	order := logical.SortKey{Column: c.compared(left, right, logical.AsOfKey{Left: n.LeftTime, Right: n.RightTime})}
	order.Descending = n.LooksAhead()

	given := needed.intersect(outputs(n))
	sweep.Left = c.carry(left, right, given)
	sweep.Right = c.carry(right, left, given)
	sweep.Role = c.columns.Add("side", integer(0).Type)
	c.assignRole(left, sweep.Role, stage.Seeker, stage.LoneLeft, n.Kind.GivesUnmatchedLeft())
	c.assignRole(right, sweep.Role, stage.Candidate, stage.LoneRight, n.Kind.PadsLeft())

	// Rows of equal times stay in the order of their stages, and a left row sees the right rows before it.
	first, second := left, right
	if strings.HasSuffix(n.Operator, "=") {
		first, second = right, left
	}
	f := slices.Concat(c.cutAsOfSide(first, second, below), c.cutAsOfSide(second, first, below))
	x := &stage.Exchange{Arrangement: stage.Sorted, Keys: sweep.Keys, Order: []logical.SortKey{order}}
	x.Columns = setOf(sweep.Uses()...).list()
	both := &logical.SetOperation{Branches: []logical.Branch{{Root: n.Left}, {Root: n.Right}}}
	return c.read(c.finish(f, c.exchange(x, both))).then(sweep)
}

// compared makes the slot for a key or for the time.
func (c *cutter) compared(left, right *asOfSide, key logical.AsOfKey) expr.ColumnID {
	slot := c.define(key.Left)
	left.slots = append(left.slots, slot)
	right.slots = append(right.slots, logical.Assignment{ID: slot.ID, Expr: key.Right})
	if !key.NullsMatch {
		left.tests = append(left.tests, c.call("is not null", key.Left))
		right.tests = append(right.tests, c.call("is not null", key.Right))
	}
	return slot.ID
}

// carry finds a slot for each of the given columns that a side has.
func (c *cutter) carry(side, other *asOfSide, given columnSet) (carried []stage.Carried) {
	for _, id := range given.intersect(outputs(side.input)).list() {
		carried = append(carried, stage.Carried{ID: id, Slot: c.slotFor(id, side, other)})
	}
	return carried
}

// slotFor keeps the exchange narrow: a column takes the slot that has it already, or else one that only the other side fills.
func (c *cutter) slotFor(id expr.ColumnID, side, other *asOfSide) expr.ColumnID {
	value := c.columns.Ref(id)
	fits := func(slot logical.Assignment) bool { return c.columns.Fields[slot.ID].Type == value.Type }
	for _, slot := range side.slots {
		if isColumn(slot.Expr) && slot.Expr.Column == id && fits(slot) {
			return slot.ID
		}
	}

	free := slices.IndexFunc(other.slots, func(slot logical.Assignment) bool { return fits(slot) && !side.fills(slot.ID) })
	slot := logical.Assignment{Expr: value}
	if free >= 0 {
		slot.ID = other.slots[free].ID
	} else {
		slot.ID = c.newColumnLike(id)
	}
	side.slots = append(side.slots, slot)
	return slot.ID
}

func (s *asOfSide) fills(slot expr.ColumnID) bool { return indexOfColumn(s.slots, slot) >= 0 }

// assignRole fills a side's slot for the role. If the join keeps the rows that fail the side's tests, the role takes those over.
func (c *cutter) assignRole(side *asOfSide, slot expr.ColumnID, role, lone int, keepsLone bool) {
	value := integer(role)
	if keepsLone {
		value = c.built(expr.NewCase(expr.NewAnd(side.tests...), value, integer(lone)))
		side.tests = nil
	}
	side.slots = append(side.slots, logical.Assignment{ID: slot, Expr: value})
}

// cutAsOfSide returns the flow of a side's rows, with NULL in the slots that only the other side fills.
func (c *cutter) cutAsOfSide(side, other *asOfSide, below columnSet) flow {
	f := c.cut(side.input, below)
	if len(side.tests) > 0 {
		f = f.then(&stage.Filter{Condition: expr.NewAnd(side.tests...)})
	}
	slots := slices.Clone(side.slots)
	for _, slot := range other.slots {
		if !side.fills(slot.ID) {
			slots = append(slots, logical.Assignment{ID: slot.ID, Expr: null(slot.Expr.Type)})
		}
	}
	return f.project(slots)
}

func (c *cutter) formatAsOf(n *logical.AsOfJoin) string {
	var terms []string
	for _, key := range n.Keys {
		operator := " = "
		if key.NullsMatch {
			operator = " IS NOT DISTINCT FROM "
		}
		terms = append(terms, formatExpr(c.columns, key.Left)+operator+formatExpr(c.columns, key.Right))
	}
	terms = append(terms, formatExpr(c.columns, n.LeftTime)+" "+n.Operator+" "+formatExpr(c.columns, n.RightTime))
	return strings.Join(terms, " AND ")
}
