package exec

import (
	"cmp"
	"fmt"
	"slices"

	"mrsql/exec/join"
	"mrsql/internal/expr"
	"mrsql/internal/vector"
	"mrsql/plan/stage"
)

// joinFilter drops, before Operators[at] of a stage, the rows that a later join would drop.
type joinFilter struct {
	*join.Filter
	at   int
	keys []expr.ColumnID
}

// leastFiltered is the input below which a join filter cannot win back the time to build it.
const leastFiltered = 1024

// placeFilters makes the filters that the first n operators of s can apply for any of its joins.
func (r *runner) placeFilters(s *stage.Stage, n int) (filters []joinFilter, err error) {
	for i, op := range s.Operators {
		j, ok := op.(*stage.Join)
		if !ok || len(j.Keys) == 0 || !join.DropsUnmatched(j.Kind) {
			continue
		}
		build := r.exchange(j.Build)
		rows := max(s.Rows, j.ProbeRows)
		at := r.earliest(s.Operators[:i], j.Keys)
		if at > n || rows < leastFiltered {
			continue
		}
		buildRows := float64(build.shuffle.Summary().Rows)
		if buildRows > 2*rows {
			continue
		}

		if build.filters == nil {
			build.filters, err = join.NewFilters(r.buildSide(build), rows, r.env.Memory.Limit()/16)
			if err != nil {
				return nil, err
			}
		}
		for _, filter := range build.filters {
			keys := j.Keys[filter.First:filter.End]
			filters = append(filters, joinFilter{Filter: filter, at: r.earliest(s.Operators[:i], keys), keys: keys})
		}
	}
	slices.SortStableFunc(filters, func(a, b joinFilter) int { return cmp.Compare(a.Cost(), b.Cost()) })
	return filters, nil
}

// earliest returns the first place in a chain at which rows can be dropped by the given columns.
func (r *runner) earliest(chain []stage.Operator, keys []expr.ColumnID) int {
	isKey := func(id expr.ColumnID) bool { return slices.Contains(keys, id) }
	for i, op := range slices.Backward(chain) {
		_, window := op.(*stage.Window)
		j, _ := op.(*stage.Join)
		definesKey := slices.ContainsFunc(op.Defines(r.plan), isKey)
		keepsBuildRows := j != nil && join.KeepsBuildRows(j.Kind)
		if definesKey || window || keepsBuildRows {
			return i + 1
		}
	}
	return 0
}

// A filter that drops less than a quarter of trialRows rests for restRows.
const (
	trialRows = 1 << 13
	restRows  = 1 << 18
)

// filterer is one worker's use of a joinFilter.
type filterer struct {
	filter    *join.Filter
	positions []int
	keys      []*vector.Vector
	rows      []int32
	hashes    []uint64

	tried, kept, resting int
	dropped              int64
}

func (f joinFilter) newFilterer(input []expr.ColumnID) *filterer {
	return &filterer{filter: f.Filter, positions: stage.Positions(f.keys, input), keys: make([]*vector.Vector, len(f.keys))}
}

func (f *filterer) choose(b *vector.Batch) ([]int32, error) {
	if f.resting > 0 {
		f.resting -= b.Len
		return vector.All(b.Len), nil
	}
	for k, position := range f.positions {
		f.keys[k] = b.Columns[position]
	}
	f.rows = vector.Resize(f.rows, b.Len)
	f.hashes = vector.Resize(f.hashes, b.Len)
	rows := f.filter.Select(f.keys, f.rows, f.hashes)
	f.dropped += int64(b.Len - len(rows))

	f.tried += b.Len
	f.kept += len(rows)
	if f.tried >= trialRows {
		if 4*f.kept > 3*f.tried {
			f.resting = restRows
		}
		f.tried, f.kept = 0, 0
	}
	return rows, nil
}

func (f joinFilter) note(p *stage.Plan, dropped int64) string {
	return fmt.Sprintf("a join's %v on %s dropped %d rows early", f.Filter, p.Columns.Fields[f.keys[0]].Name, dropped)
}
