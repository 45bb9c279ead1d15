package stage

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// AsOfJoin sweeps the rows of both sides of a logical.AsOfJoin, which come from one exchange that is Sorted
// by Keys and time. A left row's match is the last Candidate before it that has the same Keys.
type AsOfJoin struct {
	Kind logical.JoinKind
	Keys []expr.ColumnID
	// Role is a BIGINT column that holds each row's role.
	Role expr.ColumnID
	// Left and Right are the columns that it gives. The two sides may share their slots.
	Left, Right []Carried
	// Condition is the join's, for EXPLAIN.
	Condition string
}

// Carried is a column of one side of an AsOfJoin, and the column of the exchange in which it travels.
type Carried struct {
	ID, Slot expr.ColumnID
}

// The roles of the rows in an AsOfJoin.
const (
	// Seeker is a left row, and Candidate a right row, that may have a match.
	Seeker = iota
	Candidate
	// LoneLeft and LoneRight can have none, for a NULL or a test that failed. Only an outer or anti join keeps them.
	LoneLeft
	LoneRight
)

// Defines implements Operator.
func (j *AsOfJoin) Defines(*Plan) (ids []expr.ColumnID) {
	for _, column := range slices.Concat(j.Left, j.Right) {
		ids = append(ids, column.ID)
	}
	return ids
}

// Uses implements Operator.
func (j *AsOfJoin) Uses() []expr.ColumnID {
	ids := append(slices.Clone(j.Keys), j.Role)
	for _, column := range slices.Concat(j.Left, j.Right) {
		ids = append(ids, column.Slot)
	}
	return ids
}
