package window

import (
	"cmp"
	"slices"
	"testing"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// naive evaluates one row's call straight from the definitions, looking at the row's whole partition.
type naive struct {
	t     testing.TB
	rows  *vector.Batch
	order vector.Order
	call  *logical.WindowCall
	row   int
	// partition lists the rows of the row's partition, and groups the number of each one's peers.
	partition, groups []int
	position          int
}

func evaluateNaively(t testing.TB, rows *vector.Batch, order vector.Order, call *logical.WindowCall, row int) types.Value {
	n := naive{t: t, rows: rows, order: order, call: call, row: row}
	parts, keys := n.column(partColumn), n.column(keyColumn)
	first := row
	for first > 0 && vector.Same(parts, first-1, parts, row) {
		first--
	}
	for i, group := first, 0; i < rows.Len && vector.Same(parts, i, parts, row); i++ {
		if i > first && !vector.Same(keys, i, keys, i-1) {
			group++
		}
		n.partition, n.groups = append(n.partition, i), append(n.groups, group)
	}
	n.position = row - first
	return n.value()
}

func (n naive) column(id expr.ColumnID) *vector.Vector { return n.rows.Columns[id-1] }

func (n naive) eval(e *expr.Expr, row int) types.Value {
	if e.Op == expr.Const {
		return e.Value
	}
	return n.column(e.Column).Value(row)
}

func (n naive) value() types.Value {
	size, group := len(n.partition), n.groups[n.position]
	before, _ := slices.BinarySearch(n.groups, group)
	through, _ := slices.BinarySearch(n.groups, group+1)
	switch n.call.Name {
	case "row_number":
		return types.IntValue(int64(n.position + 1))
	case "rank":
		return types.IntValue(int64(before + 1))
	case "dense_rank":
		return types.IntValue(int64(group + 1))
	case "percent_rank":
		return types.DoubleValue(float64(before) / float64(max(size-1, 1)))
	case "cume_dist":
		return types.DoubleValue(float64(through) / float64(size))
	case "ntile":
		return n.ntile()
	case "lag", "lead":
		return n.shifted()
	case "":
		return n.aggregate()
	default:
		return n.framedValue()
	}
}

// ntile deals the rows out like cards to find the buckets' sizes.
func (n naive) ntile() types.Value {
	buckets := make([]int, len(n.partition))
	for i := range buckets {
		buckets[i] = i%int(n.call.Args[0].Value.Word) + 1
	}
	slices.Sort(buckets)
	return types.IntValue(int64(buckets[n.position]))
}

func (n naive) nth(rows []int, nth int64, otherwise types.Value) types.Value {
	for _, row := range rows {
		if x := n.eval(n.call.Args[0], row); !x.Null || !n.call.IgnoreNulls {
			nth--
			if nth == 0 {
				return x
			}
		}
	}
	return otherwise
}

func (n naive) shifted() types.Value {
	offset, otherwise := n.eval(n.call.Args[1], n.row), n.eval(n.call.Args[2], n.row)
	switch {
	case offset.Null:
		return types.NullValue(otherwise.Type)
	case offset.Word == 0:
		return n.eval(n.call.Args[0], n.row)
	case offset.Word > 0 == (n.call.Name == "lead"):
		return n.nth(n.partition[n.position+1:], max(offset.Word, -offset.Word), otherwise)
	default:
		slices.Reverse(n.partition[:n.position])
		return n.nth(n.partition[:n.position], max(offset.Word, -offset.Word), otherwise)
	}
}

func (n naive) framedValue() types.Value {
	frame, nth := n.frame(), int64(1)
	switch n.call.Name {
	case "last_value":
		slices.Reverse(frame)
	case "nth_value":
		nth = n.eval(n.call.Args[1], n.row).Word
	}
	return n.nth(frame, nth, types.NullValue(n.call.Args[0].Type))
}

func (n naive) frame() (rows []int) {
	for i, row := range n.partition {
		if n.against(n.call.Frame.Start, i) >= 0 && n.against(n.call.Frame.End, i) <= 0 && !n.excludes(i) {
			rows = append(rows, row)
		}
	}
	return rows
}

func (n naive) excludes(i int) bool {
	isPeer := n.groups[i] == n.groups[n.position]
	switch n.call.Frame.Exclude {
	case logical.ExcludeRow:
		return i == n.position
	case logical.ExcludeGroup:
		return isPeer
	case logical.ExcludeTies:
		return isPeer && i != n.position
	default:
		return false
	}
}

// against tells whether the partition's ith row is before, at or after a bound.
func (n naive) against(bound logical.Bound, i int) int {
	if bound.Varies {
		bound.Offset = n.column(bound.Edge.Column).Words[n.row]
	}
	offset := int(bound.Offset) * (int(bound.Kind) - int(logical.CurrentRow))
	keys := n.column(keyColumn)
	switch unit := n.call.Frame.Unit; {
	case bound.Kind == logical.UnboundedPreceding:
		return 1
	case bound.Kind == logical.UnboundedFollowing:
		return -1
	case unit == logical.Rows:
		return cmp.Compare(i, n.position+offset)
	case unit == logical.Groups:
		return cmp.Compare(n.groups[i], n.groups[n.position]+offset)
	case bound.Kind == logical.CurrentRow || keys.IsNull(n.row) || keys.IsNull(n.partition[i]):
		return cmp.Compare(n.groups[i], n.groups[n.position])
	case n.order.Descending:
		return cmp.Compare(n.column(bound.Edge.Column).Words[n.row], keys.Words[n.partition[i]])
	default:
		return cmp.Compare(keys.Words[n.partition[i]], n.column(bound.Edge.Column).Words[n.row])
	}
}

func (n naive) aggregate() types.Value {
	var counted []int32
	seen := map[types.Value]bool{}
	for _, row := range n.frame() {
		if n.call.Filter != nil && n.eval(n.call.Filter, row).Word == 0 {
			continue
		}
		if n.call.Distinct {
			x := n.eval(n.call.Args[0], row)
			if seen[x] {
				continue
			}
			seen[x] = true
		}
		counted = append(counted, int32(row))
	}
	args := vector.NewBatch(n.call.Function.Args)
	for i, arg := range n.call.Args {
		args.Columns[i].Gather(n.column(arg.Column), counted)
	}
	accumulator, result := n.call.Function.New(), vector.New(n.call.Function.Result)
	accumulator.Grow(1)
	must(n.t, accumulator.Update(make([]int32, len(counted)), args.Columns))
	must(n.t, accumulator.Results(result, 0, 1))
	return result.Value(0)
}
