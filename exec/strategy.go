package exec

import (
	"fmt"
	"slices"

	"mrsql/exec/join"
	"mrsql/internal/memory"
	"mrsql/plan/stage"
)

// chooseStrategies settles the joins of s, in order, up to the first that must be shuffled, whose place
// it returns, or -1. It returns a copy of s, and leaves room for the tables of the joins before that.
func (r *runner) chooseStrategies(s *stage.Stage) (_ *stage.Stage, shuffled int, err error) {
	for _, id := range r.plan.Reads(s) {
		if err := r.exchange(id).seal(); err != nil {
			return nil, 0, err
		}
	}
	settled := *s
	settled.Operators = slices.Clone(s.Operators)
	room, limit := r.env.Memory.Limit()/2, r.plan.Settings.Broadcastable(r.env.Memory.Limit())
	var broadcasts []*exchange
	for i, op := range s.Operators {
		planned, ok := op.(*stage.Join)
		if !ok {
			continue
		}
		build := r.exchange(planned.Build)
		measured := build.shuffle.Summary()
		chosen := Choose(*planned, measured.Rows, measured.Bytes, room, limit, r.env.Notify)
		if settled.Operators[i] = chosen; chosen.Strategy == stage.Shuffle {
			return &settled, i, r.makeRoom(broadcasts)
		}
		broadcasts, room = append(broadcasts, build), room-build.tableSize()
	}
	return &settled, -1, r.makeRoom(broadcasts)
}

func (x *exchange) tableSize() int64 {
	summary := x.shuffle.Summary()
	return join.TableSize(summary.Rows, summary.Bytes)
}

// Choose decides a join again, now that its build side's rows and their bytes are measured. Its table
// has room bytes, and limit is the largest that Auto broadcasts.
func Choose(j stage.Join, rows, bytes, room, limit int64, notify func(string)) *stage.Join {
	size, limit := join.TableSize(rows, bytes), j.Broadcastable(limit)
	fits := size <= room && rows <= join.MaxRows
	small := size <= limit || len(j.Keys) == 0 // without keys there is nothing to partition by
	measured := "the build side measured " + memory.FormatSize(size)
	switch {
	case j.Strategy == stage.Broadcast && !fits:
		j.Strategy = stage.Shuffle
		j.Reason = fmt.Sprintf("changed from broadcast: %s, and memory has room for %s", measured, memory.FormatSize(max(room, 0)))
		if j.Forced {
			notify("a forced broadcast join ran as a shuffle join, as its build side does not fit in memory; raise --memory to broadcast it")
		}
	case j.Forced:
	case j.Strategy == stage.Broadcast && !small:
		j.Strategy = stage.Shuffle
		j.Reason = fmt.Sprintf("changed from broadcast: %s, over the limit of %s", measured, memory.FormatSize(limit))
	case j.Strategy == stage.Shuffle && fits && small:
		j.Strategy = stage.Broadcast
		j.Reason = fmt.Sprintf("changed from shuffle: %s, within the limit of %s", measured, memory.FormatSize(limit))
	}
	return &j
}

// makeRoom spills exchanges, the largest first, until those that are left and the tables of the given
// build sides take at most half the memory.
func (r *runner) makeRoom(broadcasts []*exchange) error {
	var needed int64
	for _, x := range broadcasts {
		if x.table == nil {
			needed += max(x.tableSize()-x.held(), 0)
		}
	}
	for r.env.Memory.Used()+needed > r.env.Memory.Limit()/2 {
		var largest *exchange
		for _, x := range r.exchanges {
			if x.held() > 0 && !slices.Contains(broadcasts, x) && (largest == nil || x.held() > largest.held()) {
				largest = x
			}
		}
		if largest == nil {
			break
		}
		if err := largest.evict(); err != nil {
			return err
		}
	}
	return nil
}
