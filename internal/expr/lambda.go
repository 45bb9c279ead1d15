package expr

import (
	"slices"

	"mrsql/internal/types"
)

// Lambda is what a Transform or a Reduce computes for each element. Its expressions are closed: their columns are
// its own, numbered from element on, and what they need of the row comes in as arguments of the Transform or Reduce.
// So whoever rewrites a plan sees ordinary arguments, and need not look inside.
type Lambda struct {
	Body *Expr
	// Where, if set, leaves out of a Transform the elements for which it is not true.
	Where *Expr
	// Seeded is set if a Reduce starts from its second argument, and not from the first element.
	Seeded bool
}

// The columns of a Lambda. ElementColumn holds the list's elements.
const (
	ElementColumn ColumnID = iota + 1
	indexColumn
	accumulatorColumn
	firstCaptured
)

// Parameters are the columns by which the expressions given to NewTransform and NewReduce refer to a lambda's parameters.
type Parameters struct {
	Element, Index, Accumulator ColumnID
	// IsRowValue reports whether a part must be computed for the row, even if that can fail: a key of GROUP BY must.
	IsRowValue func(*Expr) bool
}

// NewTransform returns the list of body's values for the elements for which where, unless it is nil, is true.
func NewTransform(list *Expr, p Parameters, body, where *Expr) *Expr {
	c := closure{Parameters: p}
	lambda := &Lambda{Body: c.close(body), Where: c.close(where)}
	args := append([]*Expr{list}, c.captured...)
	return foldConstant(&Expr{Op: Transform, Type: types.ListOf(body.Type), Args: args, Lambda: lambda})
}

// NewReduce returns the last value of an accumulator that body computes anew for each element. It has body's type, as
// seed does. If seed is nil, the first element is the seed.
func NewReduce(list, seed *Expr, p Parameters, body *Expr) *Expr {
	c := closure{Parameters: p}
	lambda := &Lambda{Body: c.close(body), Seeded: seed != nil}
	args := []*Expr{list}
	if seed != nil {
		args = append(args, seed)
	}
	return foldConstant(&Expr{Op: Reduce, Type: body.Type, Args: append(args, c.captured...), Lambda: lambda})
}

// closure finds what a lambda's expressions capture of the row.
type closure struct {
	Parameters
	captured []*Expr
}

// close returns e over the columns of a Lambda. A part that is the same for all of a row's elements is captured whole,
// unless it can fail: the row may have no element that reaches it.
func (c *closure) close(e *Expr) *Expr {
	return e.Replace(func(part *Expr) *Expr {
		switch {
		case part.Op == Const:
			return part
		case part.Op == Column && c.parameter(part.Column) != 0:
			return NewColumn(c.parameter(part.Column), part.Type)
		case c.usesParameter(part) || part.Volatile():
			return nil
		case part.CanFail() && !c.IsRowValue(part):
			return nil
		default:
			return c.capture(part)
		}
	})
}

// parameter returns the lambda's own column for a parameter, and 0 for any other column.
func (c *closure) parameter(id ColumnID) ColumnID {
	return ColumnID(slices.Index([]ColumnID{c.Element, c.Index, c.Accumulator}, id)) + ElementColumn
}

func (c *closure) usesParameter(e *Expr) bool {
	return e.Op == Column && c.parameter(e.Column) != 0 || slices.ContainsFunc(e.Args, c.usesParameter)
}

func (c *closure) capture(e *Expr) *Expr {
	at := slices.IndexFunc(c.captured, func(earlier *Expr) bool { return Equal(earlier, e) })
	if at < 0 {
		at = len(c.captured)
		c.captured = append(c.captured, e)
	}
	column := NewColumn(firstCaptured+ColumnID(at), e.Type)
	if e.Op == Column {
		column.Name = e.Name
	}
	return column
}

// Parts returns the lambda's expressions. l may be nil.
func (l *Lambda) Parts() []*Expr {
	switch {
	case l == nil:
		return nil
	case l.Where == nil:
		return []*Expr{l.Body}
	default:
		return []*Expr{l.Body, l.Where}
	}
}

// captured returns the arguments of a Transform or a Reduce that its lambda has as columns.
func (e *Expr) captured() []*Expr {
	if e.Lambda.Seeded {
		return e.Args[2:]
	}
	return e.Args[1:]
}
