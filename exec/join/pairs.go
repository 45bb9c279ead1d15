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
	// records is empty until a column is decoded, and then holds those of the entries.
	records []shuffle.Record
	refs    []shuffle.Ref
}

func (p *pairs) set(rows, entries []int32) {
	p.rows, p.entries, p.padded, p.records = rows, entries, p.padded[:0], p.records[:0]
}

// keep leaves only the pairs at the given places, which ascend. None is padded.
func (p *pairs) keep(places []int32) {
	if len(places) == len(p.rows) {
		return
	}
	for to, from := range places {
		p.rows[to] = p.rows[from]
		p.entries[to] = p.entries[from]
	}
	if len(p.records) > 0 {
		for to, from := range places {
			p.records[to] = p.records[from]
		}
		p.records = p.records[:len(places)]
	}
	p.rows = p.rows[:len(places)]
	p.entries = p.entries[:len(places)]
}

// read resets v to one column of the pairs' build rows.
func (p *pairs) read(v *vector.Vector, t *Table, position int) {
	n := len(p.entries)
	if len(p.padded) == n {
		v.ResetNull(n)
		return
	}
	if values := t.column(position, n); values != nil {
		v.Gather(values, p.entries)
	} else {
		t.layout.Decode(v, position, p.fetch(t))
	}
	for _, i := range p.padded {
		v.SetNull(int(i))
	}
}

// fetch returns the records. It has a loop for each of the two cache misses of a row, so that those of many overlap.
func (p *pairs) fetch(t *Table) []shuffle.Record {
	if len(p.records) > 0 {
		return p.records
	}
	refs, records := vector.Resize(p.refs, len(p.entries)), vector.Resize(p.records, len(p.entries))
	for i, e := range p.entries {
		refs[i] = t.refs[e]
	}
	for i, ref := range refs {
		records[i] = t.pages.At(ref)
	}
	p.refs, p.records = refs, records
	return records
}

// view shows some columns of pairs as a batch.
type view struct {
	// probe and build hold each column's position on that side, or -1.
	probe, build []int
	// twins holds, for a key of the build side, the position of the probe side's that a match makes identical, or -1.
	twins []int
	own   []*vector.Vector
	batch vector.Batch
}

func newView(ids []expr.ColumnID, spec *Spec) *view {
	v := &view{
		probe: stage.Positions(ids, spec.Input),
		build: stage.Positions(ids, spec.BuildColumns),
		twins: slices.Repeat([]int{-1}, len(ids)),
		own:   vector.NewBatch(spec.Columns.Types(ids)).Columns,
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

// of fills the view with pairs whose keys match. The columns of a side that is nil are NULL. A column of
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
			p.read(column, t, v.build[c])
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
