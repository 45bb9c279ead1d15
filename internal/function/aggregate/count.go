package aggregate

import (
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// count counts the rows in which no argument is NULL.
type count struct {
	slots[int64]
}

func newCount(Function) accumulator { return &count{} }

func (*count) stateTypes() []types.Type { return []types.Type{intType} }

func (c *count) Update(groups []int32, args []*vector.Vector) error {
	c.prefetch(groups)
	counts := c.states
	switch {
	case len(args) == 1 && args[0].Nulls != nil:
		for i, null := range args[0].Nulls[:len(groups)] {
			counts[groups[i]] += types.BoolWord(!null)
		}
	case len(args) > 1:
		for i, g := range groups {
			counts[g] += types.BoolWord(!anyNull(args, i))
		}
	case len(counts) == 1:
		counts[0] += int64(len(groups))
	default:
		c.countAll(groups)
	}
	return nil
}

func (c *count) countAll(groups []int32) {
	counts := c.states
	if worthLanes(len(counts), len(groups)) {
		groups = c.countInLanes(groups)
	}
	for _, g := range groups {
		counts[g]++
	}
}

// countInLanes returns the last few rows, which it leaves.
func (c *count) countInLanes(groups []int32) []int32 {
	var partial [laneSlots]int32
	for ; len(groups) >= lanes; groups = groups[lanes:] {
		partial[lane(groups[0], 0)]++
		partial[lane(groups[1], 1)]++
		partial[lane(groups[2], 2)]++
		partial[lane(groups[3], 3)]++
	}
	for slot, n := range partial[:lanes*len(c.states)] {
		c.states[slot/lanes] += int64(n)
	}
	return groups
}

func (c *count) Merge(groups []int32, states []*vector.Vector) error {
	counts := c.states
	for i, n := range states[0].Words[:len(groups)] {
		counts[groups[i]] += n
	}
	return nil
}

func (c *count) Combine(to, left, right []int32) error {
	for k, g := range to {
		c.states[g] = c.states[left[k]] + c.states[right[k]]
	}
	return nil
}

func (c *count) States(states []*vector.Vector, from, to int) {
	states[0].Reset(to - from)
	copy(states[0].Words, c.states[from:to])
}

func (c *count) Results(result *vector.Vector, from, to int) error {
	c.States([]*vector.Vector{result}, from, to)
	return nil
}
