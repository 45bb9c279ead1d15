package aggregate

import (
	"encoding/binary"
	"slices"
	"strings"
	"unsafe"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// topRule says which rows come first.
type topRule struct {
	descending bool
	// keepsNulls counts the rows whose value or key is NULL. A NULL key comes last.
	keepsNulls bool
	// keepsNullValues counts the rows whose value is NULL, if they have a key.
	keepsNullValues bool
}

func (r topRule) counts(args []*vector.Vector, row int) bool {
	if r.keepsNullValues {
		return !args[1].IsNull(row)
	}
	return r.keepsNulls || !anyNull(args, row)
}

// top keeps the first n rows of each group, by their keys, then the call's ORDER BY, then their values.
// A state is a group's entries: the sort key and the element, each after its length.
type top struct {
	topRule
	slots[[]contender]
	n             int
	list, ordered bool
	// held is the bytes of all contenders.
	held         int
	key, element []byte
}

type contender struct{ key, element string }

func (c contender) size() int { return int(unsafe.Sizeof(c)) + len(c.key) + len(c.element) }

func newTop(rule topRule) func(Function) accumulator {
	return func(f Function) accumulator {
		if len(f.Params) == 0 {
			return &top{topRule: rule, n: 1, ordered: f.Ordered}
		}
		return &top{topRule: rule, n: int(f.Params[0].Word), list: true, ordered: f.Ordered}
	}
}

// orTop is the accumulator of a function that gives one value, or with a count a list of them.
func orTop(single func(Function) accumulator, rule topRule) func(Function) accumulator {
	return func(f Function) accumulator {
		if len(f.Params) == 0 && !f.Ordered {
			return single(f)
		}
		return newTop(rule)(f)
	}
}

// withCount adds to a signature a constant count, which makes the result a list.
func withCount(single signature) signature {
	return func(f *Function, args []Arg) bool {
		last := len(args) - 1
		if last < 1 || args[last].Type != intType || args[last].Const == nil || !single(f, args[:last]) {
			return false
		}
		count := *args[last].Const
		if count.Null || count.Word < 1 || f.Result.Depth() >= types.MaxDepth {
			return false
		}
		f.Params, f.Result = []types.Value{count}, types.ListOf(f.Result)
		return true
	}
}

func withOptionalCount(single signature) signature {
	return func(f *Function, args []Arg) bool { return single(f, args) || withCount(single)(f, args) }
}

func (*top) stateTypes() []types.Type { return []types.Type{textType} }

// add lets a group grow to twice its size before it is trimmed, which spreads the cost of sorting.
func (t *top) add(group int32, c contender) {
	t.states[group] = append(t.states[group], c)
	t.held += c.size()
	if len(t.states[group])/2 >= t.n {
		t.trim(int(group))
	}
}

// trim sorts a group's contenders, and returns those that stay.
func (t *top) trim(group int) []contender {
	all := t.states[group]
	slices.SortFunc(all, func(a, b contender) int { return strings.Compare(a.key, b.key) })
	kept := min(len(all), t.n)
	t.forget(all[kept:])
	t.states[group] = all[:kept]
	return all[:kept]
}

func (t *top) forget(contenders []contender) {
	for _, c := range contenders {
		t.held -= c.size()
	}
	clear(contenders)
}

func (t *top) Update(groups []int32, args []*vector.Vector) error {
	order := vector.Order{Descending: t.descending}
	for i, g := range groups {
		if !t.counts(args, i) {
			continue
		}
		t.key = t.key[:0]
		if len(args) > 1 {
			t.key = args[1].AppendKey(t.key, i, order)
		}
		if t.ordered {
			t.key = args[2].AppendKey(t.key, i, vector.Order{})
		}
		t.key = args[0].AppendKey(t.key, i, order)
		t.element = args[0].AppendElement(t.element[:0], i)
		t.add(g, contender{string(t.key), string(t.element)})
	}
	return nil
}

func (t *top) Merge(groups []int32, states []*vector.Vector) error {
	for i, g := range groups {
		state := values{data: states[0].Bytes(i)}
		for at := 0; at < len(state.data); {
			key := state.sizedAt(at)
			element := state.sizedAt(endOf(key))
			t.add(g, contender{string(state.bytes(key)), string(state.bytes(element))})
			at = endOf(element)
		}
	}
	return nil
}

func (t *top) Combine(to, left, right []int32) error {
	for k, g := range to {
		both := slices.Concat(t.states[left[k]], t.states[right[k]])
		t.forget(t.states[g])
		t.states[g] = t.states[g][:0]
		for _, c := range both {
			t.add(g, c)
		}
	}
	return nil
}

func (t *top) States(states []*vector.Vector, from, to int) {
	v := states[0]
	v.Reset(to - from)
	for i := range v.Words {
		start := len(v.Data)
		for _, c := range t.trim(from + i) {
			v.Data = append(binary.AppendUvarint(v.Data, uint64(len(c.key))), c.key...)
			v.Data = append(binary.AppendUvarint(v.Data, uint64(len(c.element))), c.element...)
		}
		v.Words[i] = vector.Span(start, len(v.Data)-start)
	}
}

func (t *top) Results(result *vector.Vector, from, to int) error {
	result.Reset(to - from)
	for i := range to - from {
		t.element = t.element[:0]
		for _, c := range t.trim(from + i) {
			t.element = append(t.element, c.element...)
		}
		switch {
		case len(t.states[from+i]) == 0:
			result.SetNull(i)
		case t.list:
			result.SetBytes(i, t.element)
		default:
			result.ReadElement(i, t.element)
		}
	}
	return checkAddressable(len(result.Data))
}

func (t *top) Reset() {
	clear(t.states)
	t.slots.Reset()
	t.held = 0
}

func (t *top) Size() int { return t.slots.Size() + t.held }
