package window

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"mrsql/internal/expr"
	"mrsql/internal/function/aggregate"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// The columns of the test rows. The edges of RANGE frames are columns too, so that they can wobble.
const (
	partColumn expr.ColumnID = iota + 1
	keyColumn
	startColumn
	endColumn
	numberColumn
	textColumn
	flagColumn
	smallColumn
)

// scenario is a random window over random rows.
type scenario struct {
	*rand.Rand
	t       testing.TB
	columns logical.Columns
	input   []expr.ColumnID
	order   vector.Order
	frame   logical.Frame
	window  stage.Window
	rows    *vector.Batch
}

func oneOf[T any](s *scenario, choices ...T) T { return choices[s.IntN(len(choices))] }

func (s *scenario) chance(in int) bool { return s.IntN(in) == 0 }

func newScenario(t testing.TB, seed uint64) *scenario {
	s := &scenario{Rand: rand.New(rand.NewPCG(seed, 1)), t: t}
	s.order = vector.Order{Descending: s.chance(2), NullsFirst: s.chance(2)}
	for _, kind := range []types.Kind{
		types.Text, types.Timestamp, types.Timestamp, types.Timestamp, types.Int, types.Text, types.Bool, types.Int,
	} {
		s.input = append(s.input, s.columns.Add("c", kind.Type()))
	}
	s.rows = vector.NewBatch(s.columns.Types(s.input))
	s.window = stage.Window{PartitionBy: s.input[:1], OrderBy: []logical.SortKey{{Column: keyColumn, Order: s.order}}}
	return s
}

func (s *scenario) chooseFrame(reach int) {
	start := logical.BoundKind(s.IntN(4))
	end := max(start, logical.BoundKind(1+s.IntN(4)))
	s.frame = logical.Frame{
		Unit:  oneOf(s, logical.Rows, logical.Range, logical.Groups),
		Start: logical.Bound{Kind: start, Offset: s.Int64N(int64(reach)), Edge: s.columns.Ref(startColumn)},
		End:   logical.Bound{Kind: end, Offset: s.Int64N(int64(reach)), Edge: s.columns.Ref(endColumn)},
	}
	if s.chance(2) {
		s.frame.Exclude = oneOf(s, logical.ExcludeRow, logical.ExcludeGroup, logical.ExcludeTies)
	}
	for _, bound := range []*logical.Bound{&s.frame.Start, &s.frame.End} {
		bound.Varies = hasOffset(bound.Kind) && s.chance(3)
	}
}

func (s *scenario) maybe(x types.Value) types.Value {
	if s.chance(5) {
		return types.NullValue(x.Type)
	}
	return x
}

// addPartition adds rows in order, whose values are drawn from a range of the given size.
func (s *scenario) addPartition(size, values int) {
	name, peers, wobble := types.TextValue(fmt.Sprint(s.rows.Len)), oneOf(s, 1, 3, 1+size/4), oneOf[int64](s, 1, 1, 4)
	step, key, nulls := int64(1), int64(0), oneOf(s, 0, s.IntN(size/3+2))
	if s.order.Descending {
		step = -1
	}
	for i := range size {
		if s.chance(peers) {
			key += step * (1 + s.Int64N(3))
			wobble = -wobble
		}
		at := func(bound logical.Bound) types.Value {
			if bound.Varies {
				bound.Offset = s.Int64N(min(bound.Offset, 40)+1) + max(bound.Offset-40, 0)
			}
			if bound.Varies && s.frame.Unit != logical.Range {
				return types.Value{Type: types.Timestamp.Type(), Word: bound.Offset}
			}
			if s.order.NullsFirst && i < nulls || !s.order.NullsFirst && i >= size-nulls {
				return types.NullValue(types.Timestamp.Type())
			}
			offset := max(bound.Offset+wobble/2, 0) * (int64(bound.Kind) - int64(logical.CurrentRow))
			return types.Value{Type: types.Timestamp.Type(), Word: key + step*offset}
		}
		for c, x := range []types.Value{
			name, at(logical.Bound{Kind: logical.CurrentRow}), at(s.frame.Start), at(s.frame.End),
			s.maybe(types.IntValue(int64(s.IntN(values) - values/2))), s.maybe(types.TextValue(fmt.Sprint("t", s.IntN(values)))),
			s.maybe(types.BoolValue(!s.chance(3))), s.maybe(types.IntValue(s.Int64N(7) - 2)),
		} {
			s.rows.Columns[c].AppendValue(x)
		}
		s.rows.Len++
	}
}

func (s *scenario) add(call logical.WindowCall, result types.Type) {
	call.ID, call.Frame = s.columns.Add("w", result), s.frame
	s.window.Calls = append(s.window.Calls, call)
}

func (s *scenario) addFunction(name string) {
	call, result := logical.WindowCall{Name: name}, types.Int.Type()
	value := s.columns.Ref(oneOf(s, numberColumn, textColumn))
	count := oneOf(s, s.columns.Ref(smallColumn), expr.NewConst(types.IntValue(oneOf[int64](s, -2, 0, 1, 2, 40, 3000))))
	switch name {
	case "percent_rank", "cume_dist":
		result = types.Double.Type()
	case "ntile":
		call.Args = []*expr.Expr{expr.NewConst(types.IntValue(1 + s.Int64N(9)))}
	case "lag", "lead":
		call.Args = []*expr.Expr{value, count, oneOf(s, value, expr.NewConst(types.NullValue(value.Type)))}
	case "first_value", "last_value":
		call.Args = []*expr.Expr{value}
	case "nth_value":
		call.Args = []*expr.Expr{value, count}
	}
	if len(call.Args) > 0 && call.Args[0] == value {
		result, call.IgnoreNulls = value.Type, s.chance(2)
	}
	s.add(call, result)
}

// addAggregate adds a call that is neither filtered nor distinct, and returns it.
func (s *scenario) addAggregate(name string, ids ...expr.ColumnID) *logical.WindowCall {
	var call logical.WindowCall
	var args []aggregate.Arg
	for _, id := range ids {
		call.Args = append(call.Args, s.columns.Ref(id))
		args = append(args, aggregate.Arg{Type: s.columns.Fields[id].Type})
	}
	var err error
	call.Function, err = aggregate.Resolve(name, args, false)
	must(s.t, err)
	s.add(call, call.Function.Result)
	return &s.window.Calls[len(s.window.Calls)-1]
}

type sampleCall struct {
	name string
	args []expr.ColumnID
}

var (
	number, text = []expr.ColumnID{numberColumn}, []expr.ColumnID{textColumn}
	// sampleCalls ends with those whose results are as large as their frames.
	sampleCalls = []sampleCall{
		{"count", nil}, {"count", text}, {"sum", number}, {"avg", number}, {"min", number}, {"max", text},
		{"bit_xor", number}, {"first", text}, {"last", number}, {"any_value", text}, {"median", text}, {"mode", number},
		{"arg_max", []expr.ColumnID{textColumn, smallColumn}}, {"list", number}, {"string_agg", text},
	}
)

func (s *scenario) addCall(among []sampleCall) {
	if s.chance(3) {
		s.addFunction(oneOf(s, slices.Sorted(maps.Keys(evaluators))...))
		return
	}
	sample := oneOf(s, among...)
	call := s.addAggregate(sample.name, sample.args...)
	if s.chance(3) {
		call.Filter = s.columns.Ref(flagColumn)
	}
	anchored := s.frame.Start.Kind == logical.UnboundedPreceding && s.frame.Exclude == logical.ExcludeNothing
	mayBeDistinct := anchored || slices.Contains([]string{"count", "max"}, sample.name)
	call.Distinct = len(sample.args) == 1 && mayBeDistinct && s.chance(2)
}
