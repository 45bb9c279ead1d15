package join

import (
	"slices"

	"mrsql/exec/shuffle"
	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// pairs is rows of a probe batch, each beside an entry of the table.
type pairs struct {
	rows, entries []int32
	// padded lists the pairs that have NULLs for a build row. Their entries are 0.
	padded []int32
	// records is empty until a column is decoded, and then holds those of the entries. If many pairs have
	// the entry of the one before, as when keys come in order, it holds one for each run of them, and runs
	// has each pair's run.
	records []shuffle.Record
	runs    []int32

	// The rest is scratch.
	heads []int32
	refs  []shuffle.Ref
	ahead prefetcher
}

func (p *pairs) set(rows, entries []int32) {
	p.rows, p.entries, p.padded, p.records = rows, entries, p.padded[:0], p.records[:0]
}

// keep leaves only the pairs at the given places, which ascend. None is padded.
func (p *pairs) keep(places []int32) {
	if len(places) == len(p.rows) {
		return
	}
	if len(p.records) == len(p.rows) {
		p.records = keep(p.records, places)
	} else {
		p.records = p.records[:0]
	}
	p.rows, p.entries = keep(p.rows, places), keep(p.entries, places)
}

func keep[T any](s []T, places []int32) []T {
	for to, from := range places {
		s[to] = s[from]
	}
	return s[:len(places)]
}

// read resets v to one column of the pairs' build rows. v may borrow the text of spare.
func (p *pairs) read(v, spare *vector.Vector, t *Table, position int) {
	n := len(p.entries)
	if len(p.padded) == n {
		v.ResetNull(n)
		return
	}
	if values := t.column(position, n); values != nil {
		v.Gather(values, p.entries)
	} else if records := p.fetch(t); len(records) < n {
		t.layout.Decode(spare, position, records)
		v.Gather(spare, p.runs)
	} else {
		t.layout.Decode(v, position, records)
	}
	for _, i := range p.padded {
		v.SetNull(int(i))
	}
}

func (p *pairs) fetch(t *Table) []shuffle.Record {
	if len(p.records) > 0 {
		return p.records
	}
	entries := p.entries
	if heads := p.findRuns(); 2*len(heads) <= len(entries) {
		entries = heads
	}
	p.refs = p.ahead.refsOf(t, p.refs, entries)
	records := vector.Resize(p.records, len(entries))
	for i, ref := range p.refs {
		records[i] = t.pages.At(ref)
	}
	p.records = records
	return records
}

// findRuns fills runs, and returns the entry of each.
func (p *pairs) findRuns() []int32 {
	heads, runs := vector.Resize(p.heads, len(p.entries)), vector.Resize(p.runs, len(p.entries))
	run, previous := int32(0), p.entries[0]
	for i, e := range p.entries {
		run += int32(types.BoolWord(e != previous))
		heads[run], runs[i], previous = e, run, e
	}
	p.heads, p.runs = heads, runs
	return heads[:run+1]
}

// view shows some columns of pairs as a batch.
type view struct {
	// probe and build hold each column's position on that side, or -1.
	probe, build []int
	// twins holds, for a key of the build side, the position of the probe side's that a match makes identical, or -1.
	twins      []int
	own, spare []*vector.Vector
	batch      vector.Batch
}

func newView(ids []expr.ColumnID, spec *Spec) *view {
	v := &view{
		probe: stage.Positions(ids, spec.Input),
		build: stage.Positions(ids, spec.BuildColumns),
		twins: slices.Repeat([]int{-1}, len(ids)),
		own:   vector.NewBatch(spec.Columns.Types(ids)).Columns,
		spare: vector.NewBatch(spec.Columns.Types(ids)).Columns,
		batch: vector.Batch{Columns: make([]*vector.Vector, len(ids))},
	}
	for c, id := range ids {
		k, ordering := slices.Index(spec.BuildKeys, id), v.own[c].Type.Ordering()
		if k >= 0 && (ordering == types.ByWord || ordering == types.ByBytes) && spec.Columns.Fields[spec.Keys[k]].Type == v.own[c].Type {
			v.twins[c] = slices.Index(spec.Input, spec.Keys[k])
		}
	}
	return v
}

// of fills the view with pairs, which are right only if their keys match. The columns of a side that is nil are NULL. A column of
// neither side, the mark, is left to the caller.
func (v *view) of(p *pairs, probe *vector.Batch, t *Table) *vector.Batch {
	n := len(p.rows)
	whole := probe != nil && n == probe.Len && isIdentity(p.rows)
	v.batch.Len = n
	for c, column := range v.own {
		from := v.probe[c]
		if from < 0 && t != nil && len(p.padded) == 0 {
			from = v.twins[c]
		}
		switch {
		case from >= 0 && whole:
			column = probe.Columns[from]
		case from >= 0 && probe != nil:
			column.Gather(probe.Columns[from], p.rows)
		case v.build[c] >= 0 && t != nil:
			p.read(column, v.spare[c], t, v.build[c])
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
