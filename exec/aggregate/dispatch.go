package aggregate

import (
	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// dispatcher finds the rows of many calls in one pass, where their filters each ask for a value of the same column:
// FILTER (WHERE k = 1), FILTER (WHERE k = 2), … Several DISTINCT aggregates are planned so, and pivots are written so.
type dispatcher struct {
	column expr.ColumnID
	// rows has, for each value from 0, the rows of the last batch that hold it.
	rows [][]int32
}

const (
	// leastDispatched is the number of calls from which one pass beats a comparison for each.
	leastDispatched = 8
	// mostValues bounds the values that are dispatched, which index an array.
	mostValues = 1 << 14
)

// selector is a filter of the form column = value AND rest, whose rest may be nil.
type selector struct {
	column expr.ColumnID
	value  int
	rest   *expr.Expr
}

// selectorOf takes a filter apart. Its rest must be safe to compute for the rows of other values too.
func selectorOf(filter *expr.Expr) (selector, bool) {
	terms := filter.Conjuncts()
	if len(terms) == 0 || terms[0].Op != expr.Call || terms[0].Name != "=" {
		return selector{}, false
	}
	column := terms[0].Args[0]
	constant := terms[0].Args[1]
	rest := expr.NewAnd(terms[1:]...)
	if column.Op != expr.Column || column.Type.Kind != types.Int || constant.Op != expr.Const || rest.CanFail() {
		return selector{}, false
	}
	value := constant.Value
	inRange := !value.Null && value.Word >= 0 && value.Word < mostValues
	return selector{column: column.Column, value: int(value.Word), rest: rest}, inRange
}

// newDispatcher returns the dispatcher of the column that most calls select by, or nil if too few do.
func newDispatcher(calls []logical.AggregateCall) *dispatcher {
	counts := map[expr.ColumnID]int{}
	var best expr.ColumnID
	highest := 0
	for _, call := range calls {
		s, ok := selectorOf(call.Filter)
		if !ok {
			continue
		}
		counts[s.column]++
		highest = max(highest, s.value)
		if counts[s.column] > counts[best] {
			best = s.column
		}
	}
	if counts[best] < leastDispatched {
		return nil
	}
	return &dispatcher{column: best, rows: make([][]int32, highest+1)}
}

// dispatch sorts the rows of a batch by their values in the column.
func (d *dispatcher) dispatch(column *vector.Vector) {
	for value := range d.rows {
		d.rows[value] = d.rows[value][:0]
	}
	for row, value := range column.Words {
		if value >= 0 && value < int64(len(d.rows)) && !column.IsNull(row) {
			d.rows[value] = append(d.rows[value], int32(row))
		}
	}
}

// input says which values, of which rows, one call takes.
type input struct {
	args int
	// filtered is set if a condition follows the arguments.
	filtered bool
	// value is what the dispatcher's column must hold, or undispatched.
	value int
	// picked holds the arguments of the rows that count, where not all do.
	picked *vector.Batch
}

const undispatched = -1

// inputsOf returns the input of each call, and the expressions of all in order. d may be nil.
func inputsOf(calls []logical.AggregateCall, d *dispatcher) (inputs []input, exprs []*expr.Expr) {
	for _, call := range calls {
		in := input{args: len(call.Args), value: undispatched}
		filter := call.Filter
		if s, ok := selectorOf(filter); ok && d != nil && s.column == d.column {
			in.value, filter = s.value, s.rest
		}
		exprs = append(exprs, call.Args...)
		if filter != nil {
			in.filtered, exprs = true, append(exprs, filter)
		}
		inputs = append(inputs, in)
	}
	return inputs, exprs
}
