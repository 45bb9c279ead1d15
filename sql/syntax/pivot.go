package syntax

import "mrsql/sql/token"

// Pivot is PIVOT, in either spelling.
type Pivot struct {
	At   token.Pos
	From Table
	On   []PivotAxis
	// Using is nil if rows are counted, and GroupBy if all the other columns are the keys.
	Using   []Item
	GroupBy []Expr
}

// PivotAxis is one item of ON or FOR. Without In or Query, its values are those in the data.
type PivotAxis struct {
	Key   Expr
	In    []*Selected
	Query *Query
}

// Unpivot is UNPIVOT, in either spelling.
type Unpivot struct {
	At   token.Pos
	From Table
	// On has an item for each row that a row becomes: a Row, if there are several Values.
	On           []Item
	Name         string
	Values       []Name
	IncludeNulls bool
}

// Pos implements Node.
func (n *Pivot) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *Unpivot) Pos() token.Pos { return n.At }

func (*Pivot) term()   {}
func (*Unpivot) term() {}
