package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// pushIntoJoin is push for a join.
func (p *planner) pushIntoJoin(join *logical.Join, conjuncts []*expr.Expr) logical.Node {
	if join.Kind == logical.Mark {
		if marked := markAsFilter(join, conjuncts); marked != nil {
			return p.push(marked, conjuncts)
		}
	}
	s := joinSides{left: outputs(join.Left), right: outputs(join.Right)}
	var above []*expr.Expr
	switch own := normalize(join.Condition); join.Kind {
	case logical.Inner:
		above = s.placeInner(appendNew(own, conjuncts...))
	case logical.Full:
		s.condition, above = own, conjuncts
	default:
		above = s.placeLeft(join, own, conjuncts)
	}
	join.Condition = expr.NewAnd(s.condition...)
	join.Left = p.push(join.Left, s.toLeft)
	join.Right = p.push(join.Right, s.toRight)
	return filter(join, above...)
}

// markAsFilter makes a Mark join a Semi or an Anti join if a conjunct is its mark or the negation.
// It returns the join with the mark as a constant, or else nil. An Anti join keeps the Test: it gives
// the rows for which that is false of every match.
func markAsFilter(join *logical.Join, conjuncts []*expr.Expr) logical.Node {
	isMark := func(e *expr.Expr) bool { return isColumn(e) && e.Column == join.Mark }
	switch {
	case slices.ContainsFunc(conjuncts, isMark):
		join.Kind = logical.Semi
		join.Condition = expr.NewAnd(join.Condition, join.Test)
		join.Test = nil
	case slices.ContainsFunc(conjuncts, func(e *expr.Expr) bool { return isCall(e, "not") && isMark(e.Args[0]) }):
		join.Kind = logical.Anti
	default:
		return nil
	}
	mark := logical.Assignment{ID: join.Mark, Expr: boolean(join.Kind == logical.Semi)}
	join.Mark = 0
	return project(join, mark)
}

// joinSides sorts conjuncts between a join's inputs and its condition.
type joinSides struct {
	left, right                columnSet
	toLeft, toRight, condition []*expr.Expr
}

// placeInner places the conjuncts of an inner join and of the filter over it, and returns those that
// stay above it. A risky key is still a key: the join cannot be made without computing it.
func (s *joinSides) placeInner(conjuncts []*expr.Expr) (above []*expr.Expr) {
	for _, e := range conjuncts {
		usesLeft := s.left.touches(e)
		usesRight := s.right.touches(e)
		switch {
		case risky(e) && !s.isKey(e):
			above = append(above, e)
		case !usesRight:
			s.toLeft = append(s.toLeft, e)
		case !usesLeft:
			s.toRight = append(s.toRight, e)
		default:
			s.condition = append(s.condition, e)
		}
	}
	for _, e := range slices.Concat(implyByEqualities(conjuncts), s.impliedByOr(conjuncts)) {
		if s.left.touches(e) {
			s.toLeft = appendNew(s.toLeft, e)
		} else {
			s.toRight = appendNew(s.toRight, e)
		}
	}
	return above
}

func (s *joinSides) isKey(e *expr.Expr) bool {
	_, ok := asKey(e, s.right)
	return ok && s.left.touches(e)
}

// placeLeft is placeInner for the joins that keepsLeft. Their own conjuncts can only filter the right
// side, and those from above only the left.
func (s *joinSides) placeLeft(join *logical.Join, own, conjuncts []*expr.Expr) (above []*expr.Expr) {
	dropsRows := join.Kind == logical.Semi || join.Kind == logical.Anti
	s.toLeft, above = partition(conjuncts, func(e *expr.Expr) bool {
		return !s.right.touches(e) && !setOf(join.Mark).touches(e) && !e.Volatile() && (!dropsRows || !risky(e))
	})
	for _, e := range own {
		switch {
		case !risky(e) && !s.left.touches(e):
			s.toRight = append(s.toRight, e)
		case !risky(e) && !s.right.touches(e) && join.Kind == logical.Semi:
			s.toLeft = append(s.toLeft, e)
		default:
			s.condition = append(s.condition, e)
		}
	}
	for _, e := range slices.Concat(implyByEqualities(slices.Concat(own, s.toLeft)), s.impliedByOr(own)) {
		if s.right.touches(e) {
			s.toRight = appendNew(s.toRight, e)
		}
	}
	return above
}

// impliedByOr returns what the conjuncts that use both sides say of either side alone.
func (s *joinSides) impliedByOr(conjuncts []*expr.Expr) []*expr.Expr {
	var implied []*expr.Expr
	for _, e := range conjuncts {
		if e.Op == expr.Or && s.left.touches(e) && s.right.touches(e) {
			implied = slices.Concat(implied, normalize(restrictTo(s.left, e)), normalize(restrictTo(s.right, e)))
		}
	}
	return implied
}
