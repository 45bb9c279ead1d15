package stage

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// Shortlist comes before the exchange of a Window of which only the rows within a RankLimit are needed. It keeps all
// of those, and drops as many of the others as it can tell from the rows that it has seen.
type Shortlist struct {
	PartitionBy []expr.ColumnID
	OrderBy     []logical.SortKey
	logical.RankLimit
}

// Defines implements Operator.
func (*Shortlist) Defines(*Plan) []expr.ColumnID { return nil }

// Uses implements Operator.
func (s *Shortlist) Uses() []expr.ColumnID {
	return appendSortKeys(slices.Clone(s.PartitionBy), s.OrderBy)
}
