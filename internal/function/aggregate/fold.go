package aggregate

import (
	"math"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// operation makes one word of two.
type operation uint8

const (
	least operation = iota
	greatest
	bitAnd
	bitOr
	bitXor
)

// identities holds, for each operation, the word that changes nothing.
var identities = [...]int64{least: math.MaxInt64, greatest: math.MinInt64, bitAnd: -1, bitOr: 0, bitXor: 0}

func (op operation) apply(a, b int64) int64 {
	switch op {
	case least:
		return min(a, b)
	case greatest:
		return max(a, b)
	case bitAnd:
		return a & b
	case bitOr:
		return a | b
	default:
		return a ^ b
	}
}

// fold reduces values that are one word each, and compare as integers, to one.
type fold struct {
	op    operation
	of    types.Type
	words []int64
	seen  []bool
}

func newFold(op operation) func(Function) accumulator {
	return func(f Function) accumulator { return &fold{op: op, of: f.Result} }
}

func newExtreme(op operation) func(Function) accumulator {
	return func(f Function) accumulator {
		if t := f.Result; t.HasSpans() || t.IsWide() || t == doubleType {
			return newPick(pickRule{wins: op, skipsNulls: true, byValue: true})(f)
		}
		return newFold(op)(f)
	}
}

func (f *fold) stateTypes() []types.Type { return []types.Type{f.of} }

func (f *fold) Grow(n int) {
	had := len(f.words)
	f.words, f.seen = grown(f.words, n), grown(f.seen, n)
	for g := had; g < n; g++ {
		f.words[g] = identities[f.op]
	}
}

func (f *fold) Update(groups []int32, args []*vector.Vector) error {
	v, words, seen := args[0], f.words, f.seen
	values := v.Words[:len(groups)]
	switch {
	case v.Nulls != nil || f.op > greatest:
		for i, g := range groups {
			if !v.IsNull(i) {
				words[g], seen[g] = f.op.apply(words[g], values[i]), true
			}
		}
	case f.op == least:
		for i, g := range groups {
			if x := values[i]; x <= words[g] {
				words[g], seen[g] = x, true
			}
		}
	default:
		for i, g := range groups {
			if x := values[i]; x >= words[g] {
				words[g], seen[g] = x, true
			}
		}
	}
	return nil
}

func (f *fold) Merge(groups []int32, states []*vector.Vector) error { return f.Update(groups, states) }

func (f *fold) Combine(to, left, right []int32) error {
	for k, g := range to {
		a, b := left[k], right[k]
		f.words[g], f.seen[g] = f.op.apply(f.words[a], f.words[b]), f.seen[a] || f.seen[b]
	}
	return nil
}

func (f *fold) States(states []*vector.Vector, from, to int) {
	v := states[0]
	v.Reset(to - from)
	copy(v.Words, f.words[from:to])
	for i, seen := range f.seen[from:to] {
		if !seen {
			v.SetNull(i)
		}
	}
}

func (f *fold) Results(result *vector.Vector, from, to int) error {
	f.States([]*vector.Vector{result}, from, to)
	return nil
}

func (f *fold) Reset() { f.words, f.seen = f.words[:0], f.seen[:0] }

func (f *fold) Size() int { return 8*len(f.words) + len(f.seen) }
