package join

import (
	"mrsql/exec/shuffle"
	"mrsql/internal/expr"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// pairs is rows of a probe batch, each beside a record of the build side.
type pairs struct {
	rows    []int32
	entries []uint32
	records []shuffle.Record
}

func (p *pairs) reset() { p.rows, p.entries, p.records = p.rows[:0], p.entries[:0], p.records[:0] }

// keep leaves only the pairs at the given places, which ascend.
func (p *pairs) keep(places []int32) {
	if len(places) == len(p.rows) {
		return
	}
	for to, from := range places {
		p.rows[to] = p.rows[from]
		p.entries[to] = p.entries[from]
		p.records[to] = p.records[from]
	}
	p.rows = p.rows[:len(places)]
	p.entries = p.entries[:len(places)]
	p.records = p.records[:len(places)]
}

// view shows some columns of pairs as a batch.
type view struct {
	layout *shuffle.Layout
	// probe and build hold each column's position on that side, or -1.
	probe, build []int
	own          []*vector.Vector
	batch        vector.Batch
}

func newView(ids []expr.ColumnID, spec *Spec) *view {
	return &view{
		layout: spec.Build.Layout(),
		probe:  stage.Positions(ids, spec.Input),
		build:  stage.Positions(ids, spec.BuildColumns),
		own:    vector.NewBatch(spec.Columns.Types(ids)).Columns,
		batch:  vector.Batch{Columns: make([]*vector.Vector, len(ids))},
	}
}

// of fills the view with n pairs. Without a probe batch its columns are NULL. A column of neither
// side, the mark, is left to the caller.
func (v *view) of(n int, probe *vector.Batch, rows []int32, records []shuffle.Record) *vector.Batch {
	whole := probe != nil && n == probe.Len && isIdentity(rows)
	v.batch.Len = n
	for c, column := range v.own {
		switch {
		case v.probe[c] >= 0 && whole:
			column = probe.Columns[v.probe[c]]
		case v.probe[c] >= 0 && probe != nil:
			column.Gather(probe.Columns[v.probe[c]], rows)
		case v.build[c] >= 0 && len(records) == n:
			v.layout.Decode(column, v.build[c], records)
		default:
			column.ResetNull(n)
		}
		v.batch.Columns[c] = column
	}
	return &v.batch
}

func isIdentity(rows []int32) bool {
	var differ int32
	for i, row := range rows {
		differ |= row ^ int32(i)
	}
	return differ == 0
}

// KeepsBuildRows reports whether a join gives build rows only after all probe rows have passed.
func KeepsBuildRows(kind logical.JoinKind) bool {
	return kind == logical.Right || kind == logical.Full || kind == logical.RightSemi || kind == logical.RightAnti
}

// DropsUnmatched reports whether a probe row without a match has no effect on a join's result.
func DropsUnmatched(kind logical.JoinKind) bool {
	return kind == logical.Inner || kind == logical.Semi || kind != logical.Full && KeepsBuildRows(kind)
}

// padsUnmatched reports whether a join gives a probe row without a match beside NULLs.
func padsUnmatched(kind logical.JoinKind) bool {
	return kind == logical.Left || kind == logical.Full || kind == logical.Single
}

// testsExistence reports whether a probe row's first match is all that a join needs of it.
func testsExistence(kind logical.JoinKind) bool {
	return kind == logical.Semi || kind == logical.Anti || kind == logical.Mark
}
