package exec

import (
	"fmt"
	"slices"

	"mrsql/exec/join"
	"mrsql/internal/memory"
	"mrsql/plan/stage"
)

// Chooser decides joins again, now that their build sides are measured.
type Chooser struct {
	// Room is the bytes for the tables of all of a stage's joins, and Limit the largest that Auto broadcasts.
	Room, Limit int64
	Measure     func(build stage.ExchangeID) (rows, bytes int64)
	// Apart is set if each task has a table of its own.
	Apart  bool
	Notify func(string)
}

// Choose returns a copy of s with its joins settled, in order, up to the first that must be shuffled,
// and the place of that one, or -1.
func (c Chooser) Choose(s *stage.Stage) (_ *stage.Stage, shuffled int) {
	settled := *s
	settled.Operators = slices.Clone(s.Operators)
	for i, op := range s.Operators {
		planned, ok := op.(*stage.Join)
		if !ok {
			continue
		}
		rows, bytes := c.Measure(planned.Build)
		size := join.TableSize(rows, bytes)
		chosen := c.choose(*planned, rows, size)
		settled.Operators[i] = chosen
		if chosen.Strategy == stage.Shuffle {
			return &settled, i
		}
		c.Room -= size * join.Overhead(planned)
	}
	return &settled, -1
}

func (c Chooser) choose(j stage.Join, rows, size int64) *stage.Join {
	limit := j.Broadcastable(c.Limit)
	fits := size*join.Overhead(&j) <= c.Room && rows <= join.MaxRows
	small := size <= limit || len(j.Keys) == 0 // without keys there is nothing to partition by
	measured := "the build side measured " + memory.FormatSize(size)
	switch {
	case j.Strategy == stage.Broadcast && !fits:
		j.Strategy = stage.Shuffle
		room := memory.FormatSize(max(c.Room, 0) / join.Overhead(&j))
		j.Reason = fmt.Sprintf("changed from broadcast: %s, and memory has room for %s", measured, room)
		if j.Forced {
			c.Notify("a forced broadcast join ran as a shuffle join, as its build side does not fit in memory; " +
				"raise --memory to broadcast it")
		}
	case j.Forced:
	case j.Strategy == stage.Broadcast && !small:
		j.Strategy = stage.Shuffle
		j.Reason = fmt.Sprintf("changed from broadcast: %s, over the limit of %s", measured, memory.FormatSize(limit))
	case j.Strategy == stage.Shuffle && fits && small:
		j.Strategy = stage.Broadcast
		j.Reason = fmt.Sprintf("changed from shuffle: %s, within the limit of %s", measured, memory.FormatSize(limit))
	}
	if c.Apart && j.Strategy == stage.Broadcast && join.KeepsBuildRows(j.Kind) {
		j.Strategy = stage.Shuffle
		j.Reason = "on Spark, no one task would know which rows of a broadcast side found no match"
		if j.Forced {
			c.Notify("a forced broadcast join ran as a shuffle join: " + j.Reason)
		}
	}
	return &j
}

// chooseStrategies is Chooser.Choose, and leaves room for the tables of the joins before the shuffled one.
func (r *runner) chooseStrategies(s *stage.Stage) (_ *stage.Stage, shuffled int, err error) {
	for _, id := range r.plan.Reads(s) {
		if err := r.exchange(id).seal(); err != nil {
			return nil, 0, err
		}
	}
	budget := r.env.Memory.Limit()
	chooser := Chooser{
		Room:    budget / 2,
		Limit:   r.plan.Settings.Broadcastable(budget),
		Measure: r.measure,
		Notify:  r.env.Inform,
	}
	s, shuffled = chooser.Choose(s)

	var broadcasts []*exchange
	for i, op := range s.Operators {
		if i == shuffled {
			break
		}
		if j, ok := op.(*stage.Join); ok {
			broadcasts = append(broadcasts, r.exchange(j.Build))
		}
	}
	return s, shuffled, r.makeRoom(broadcasts)
}

func (r *runner) measure(build stage.ExchangeID) (rows, bytes int64) {
	summary := r.exchange(build).shuffle.Summary()
	return summary.Rows, summary.Bytes
}

func (x *exchange) tableSize() int64 {
	summary := x.shuffle.Summary()
	return join.TableSize(summary.Rows, summary.Bytes)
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
		r.evicted += largest.held()
		if err := largest.evict(); err != nil {
			return err
		}
	}
	return nil
}
