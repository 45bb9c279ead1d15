package join

import (
	"slices"

	"mrsql/exec/shuffle"
	"mrsql/internal/expr"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// Spec is a join with its surroundings.
type Spec struct {
	*stage.Join
	Columns *logical.Columns
	// Input and Output are the columns of the probe side's batches and of the result's.
	Input, Output []expr.ColumnID
	// Build holds BuildColumns, among them BuildKeys.
	Build                   *shuffle.Shuffle
	BuildColumns, BuildKeys []expr.ColumnID
}

// What is known of a probe row so far. A match overrides unknown, which is a Test that was NULL.
const (
	unmatched byte = iota
	unknown
	matched
)

// pairBytes bounds the build side's text in one batch of pairs.
const pairBytes = 2 << 20

// Prober is one worker's part in a join. It gives rows in the order of the probe side.
type Prober struct {
	spec    Spec
	summary shuffle.Summary
	next    func(*vector.Batch) error
	table   *Table
	matches Matches

	keyPositions []int
	buildKeys    *view
	// exactTypes is set if equal hashes mean equal keys unless one is NULL; exact, if for this batch they do.
	exactTypes, exact bool
	residual          *expr.Filter
	test              *expr.Program
	conditions        *view
	output            *view
	nullRecord        shuffle.Record
	maxPairs          int

	// The batch being probed, and for each of its rows the state and the entries still to look at.
	batch    *vector.Batch
	keys     []*vector.Vector
	hashes   []uint64
	from, to []uint32
	states   []byte
	// final is set in the last pass over the batch; settled rows have been given out if unmatched.
	final   bool
	settled int32

	candidates, result pairs
	distinct           []bool
	places             []int32
	touched            uint64
}

// NewProber returns a prober that gives its rows to next. It also gives empty batches while it
// works without result, so that next can stop it.
func NewProber(spec Spec, next func(*vector.Batch) error) (*Prober, error) {
	summary := spec.Build.Summary()
	p := &Prober{
		spec: spec, summary: summary, next: next,
		keyPositions: stage.Positions(spec.Keys, spec.Input),
		buildKeys:    newView(spec.BuildKeys, &spec),
		exactTypes:   vector.HashIsExact(spec.Columns.Types(spec.Keys)) && !summary.NullKeys,
		output:       newView(spec.Output, &spec),
		nullRecord:   spec.Build.Layout().NullRecord(),
		maxPairs:     min(max(pairBytes/max(summary.Longest, 1), 1), vector.RowsFor(len(spec.Output)*vector.WordBytes)),
	}
	used := spec.Test.Columns(spec.Residual.Columns(nil))
	slices.Sort(used)
	used = slices.Compact(used)
	p.conditions = newView(used, &spec)
	var err error
	if spec.Residual != nil {
		p.residual, err = expr.CompileFilter(spec.Residual, used)
	}
	if spec.Test != nil && err == nil {
		p.test, err = expr.Compile([]*expr.Expr{spec.Test}, used)
	}
	return p, err
}

// Within puts the join's conditions under a budget.
func (p *Prober) Within(budget *expr.Budget) {
	if p.residual != nil {
		p.residual.Within(budget)
	}
	if p.test != nil {
		p.test.Within(budget)
	}
}

// Use sets the table to probe. matches is needed if the join KeepsBuildRows.
func (p *Prober) Use(table *Table, matches Matches) { p.table, p.matches = table, matches }

// Push joins a batch to a table that holds all its possible matches.
func (p *Prober) Push(b *vector.Batch) error { return p.pass(b, nil, true) }

// pass joins a batch to one piece of its possible matches, given the states after the pass before.
func (p *Prober) pass(b *vector.Batch, states []byte, final bool) error {
	p.batch, p.final, p.settled = b, final, 0
	p.states = vector.Resize(p.states, b.Len)
	clear(p.states[copy(p.states, states):])
	p.locate()
	// Most rows of such joins are settled by their first candidate, however many they have.
	if kind := p.spec.Kind; testsExistence(kind) || kind == logical.RightSemi || kind == logical.RightAnti {
		if err := p.enumerate(true); err != nil {
			return err
		}
	}
	if err := p.enumerate(false); err != nil {
		return err
	}
	return p.finishBatch()
}

// cachedEntries is the size of table up to which loading entries ahead gains nothing.
const cachedEntries = 1 << 14

// locate finds each row's bucket.
func (p *Prober) locate() {
	n := p.batch.Len
	p.keys = p.keys[:0]
	for _, position := range p.keyPositions {
		p.keys = append(p.keys, p.batch.Columns[position])
	}
	p.hashes = vector.Resize(p.hashes, n)
	p.from = vector.Resize(p.from, n)
	p.to = vector.Resize(p.to, n)
	vector.Hash(p.hashes, p.keys)
	p.table.buckets(p.from, p.to, p.hashes)
	p.exact = p.exactTypes
	for k, key := range p.keys {
		if p.spec.NullsMatch != nil && p.spec.NullsMatch[k] {
			p.exact = p.exact && key.Nulls == nil
			continue
		}
		for row, null := range key.Nulls {
			if null {
				p.to[row] = p.from[row]
			}
		}
	}
	if entries := p.table.entries; len(entries) > cachedEntries {
		var touched uint64
		for _, first := range p.from {
			touched += entries[min(int(first), len(entries)-1)].hash
		}
		p.touched = touched
	}
}

// enumerate pairs each row with the remaining entries of its hash, or only with the first of them.
func (p *Prober) enumerate(firstOnly bool) error {
	entries, c := p.table.entries, &p.candidates
	rows := vector.Resize(c.rows, p.maxPairs)
	found := vector.Resize(c.entries, p.maxPairs)
	from, to, n := p.from, p.to, 0
	for row, hash := range p.hashes {
		for e := from[row]; e < to[row]; e++ {
			if entries[e].hash != hash {
				continue
			}
			rows[n], found[n] = int32(row), e
			n++
			if n == len(rows) {
				c.rows, c.entries, n = rows, found, 0
				if err := p.resolve(firstOnly); err != nil {
					return err
				}
			}
			if firstOnly {
				from[row] = e + 1
				break
			}
		}
	}
	c.rows, c.entries = rows[:n], found[:n]
	if n == 0 {
		return nil
	}
	return p.resolve(firstOnly)
}

// resolve narrows the candidates to the true matches, and acts on them.
func (p *Prober) resolve(first bool) error {
	c := &p.candidates
	c.records = vector.Resize(c.records, len(c.rows))
	if !p.exact || len(p.conditions.own) > 0 || p.givesPairs() {
		for i, e := range c.entries {
			c.records[i] = p.table.pages.At(p.table.entries[e].ref)
		}
	}
	if !p.exact {
		p.keepEqualKeys()
	}
	if p.residual != nil && len(c.rows) > 0 {
		places, err := p.residual.Select(p.conditions.of(len(c.rows), p.batch, c.rows, c.records))
		if err != nil {
			return err
		}
		c.keep(places)
	}
	if err := p.match(first); err != nil {
		return err
	}
	return p.next(&vector.Batch{})
}

func (p *Prober) givesPairs() bool {
	return p.spec.Kind == logical.Inner || p.spec.Kind == logical.Right || padsUnmatched(p.spec.Kind)
}

func (p *Prober) keepEqualKeys() {
	c := &p.candidates
	n := len(c.rows)
	p.distinct = vector.Resize(p.distinct, n)
	clear(p.distinct)
	found := false
	for k, key := range p.buildKeys.of(n, nil, nil, c.records).Columns {
		found = vector.MarkDistinct(p.distinct, p.keys[k], c.rows, key, vector.All(n)) || found
	}
	if !found {
		return
	}
	p.places = p.places[:0]
	for i, distinct := range p.distinct {
		if !distinct {
			p.places = append(p.places, int32(i))
		}
	}
	c.keep(p.places)
}
