package join

import (
	"context"
	"slices"

	"mrsql/exec/shuffle"
	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// Spec is a join with its surroundings.
type Spec struct {
	*stage.Join
	Context context.Context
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
	// exact is set if the rows of a group have one key, and none is NULL.
	exact    bool
	residual *expr.Filter
	// residualIsSafe is set if there is one that no pair can make fail.
	residualIsSafe bool
	test           *expr.Program
	conditions     *view
	output         *view
	maxPairs       int
	bounds         []*bound

	// The batch being probed, and for each of its rows the state and the entries still to look at.
	batch    *vector.Batch
	keys     []*vector.Vector
	found    search
	from, to []int32
	states   []byte
	// words are the rows' values for the bounds, when it searches by range.
	words []int64
	// final is set in the last pass over the batch; settled rows have been given out if unmatched.
	final   bool
	settled int32

	// aligned is set if the result is the batch itself, each row beside its entry in partners or beside NULLs.
	aligned  bool
	partners []int32

	// candidates are mostly in pairedRows and pairedEntries. result collects pairs one by one, and shown
	// borrows those that are at hand.
	candidates, result, shown pairs
	pairedRows, pairedEntries []int32
	distinct                  []bool
	places                    []int32
}

// NewProber returns a prober that gives its rows to next. It also gives empty batches while it
// works without result, so that next can stop it.
func NewProber(spec Spec, next func(*vector.Batch) error) (*Prober, error) {
	summary := spec.Build.Summary()
	p := &Prober{
		spec: spec, summary: summary, next: next,
		keyPositions: stage.Positions(spec.Keys, spec.Input),
		buildKeys:    newView(spec.BuildKeys, &spec),
		exact:        vector.HashIsExact(spec.Columns.Types(spec.Keys)) && !summary.NullKeys,
		output:       newView(spec.Output, &spec),
		maxPairs:     min(max(pairBytes/max(summary.Longest, 1), 1), vector.RowsFor(len(spec.Output)*vector.WordBytes)),
	}
	used := spec.Test.Columns(spec.Residual.Columns(nil))
	slices.Sort(used)
	used = slices.Compact(used)
	p.conditions = newView(used, &spec)
	var err error
	p.bounds, err = newBounds(&spec)
	if spec.Residual != nil && err == nil {
		p.residualIsSafe = !spec.Residual.CanFail()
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
	for _, b := range p.bounds {
		b.probe.Within(budget)
		b.build.Within(budget)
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
	p.from, p.to = vector.Resize(p.from, b.Len), vector.Resize(p.to, b.Len)
	p.aligned = padsUnmatched(p.spec.Kind) && p.table.unique && final && len(states) == 0 && b.Len <= p.maxPairs
	if p.aligned {
		p.partners = vector.Resize(p.partners, b.Len)
		clear(p.partners)
	}

	p.locate()
	if err := p.tryCandidates(); err != nil {
		return err
	}
	return p.finishBatch()
}

// locate finds each row's group.
func (p *Prober) locate() {
	p.keys = p.keys[:0]
	for _, position := range p.keyPositions {
		p.keys = append(p.keys, p.batch.Columns[position])
	}
	p.table.find(&p.found, p.keys, p.batch.Len)
	for k, key := range p.keys {
		nullMayMatch := p.spec.NullsMatch != nil && p.spec.NullsMatch[k] && p.summary.NullKeys
		if key.Nulls != nil && !nullMayMatch {
			p.found.drop(key.Nulls)
		}
	}
}

// drop forgets the rows that are marked.
func (s *search) drop(marked []bool) {
	n := 0
	for i, row := range s.rows {
		s.rows[n], s.groups[n] = row, s.groups[i]
		n += int(types.BoolWord(!marked[row]))
	}
	s.rows, s.groups, s.records = s.rows[:n], s.groups[:n], s.records[:0]
}

// tryCandidates resolves the pairs of each row that was found with the entries of its group.
func (p *Prober) tryCandidates() error {
	kind, rows, groups := p.spec.Kind, p.found.rows, p.found.groups
	if testsExistence(kind) && p.exact && p.residual == nil && p.test == nil {
		for _, row := range rows {
			p.states[row] = matched
		}
		return nil
	}
	if p.table.unique {
		return p.resolveEach(rows, groups)
	}

	starts := p.table.starts
	for i, row := range rows {
		p.from[row], p.to[row] = starts[groups[i]], starts[groups[i]+1]
	}
	if p.shouldSearch() {
		return p.searchRanges()
	}
	// Most rows of such joins are settled by their first candidate, however many they have.
	if testsExistence(kind) || kind == logical.RightSemi || kind == logical.RightAnti {
		for i, row := range rows {
			groups[i] = p.from[row]
			p.from[row]++
		}
		p.pairedRows = append(p.pairedRows[:0], rows...)
		if err := p.resolveEach(p.pairedRows, groups); err != nil {
			return err
		}
	}
	return p.enumerate()
}

// resolveEach resolves the rows that were found, each with its first entry. It spoils both slices.
func (p *Prober) resolveEach(rows, entries []int32) error {
	for from := 0; from < len(rows); from += p.maxPairs {
		to := min(from+p.maxPairs, len(rows))
		p.candidates.set(rows[from:to], entries[from:to])
		if len(p.found.records) > 0 {
			p.candidates.records = append(p.candidates.records, p.found.records[from:to]...)
		}
		if err := p.resolve(true); err != nil {
			return err
		}
	}
	return nil
}

// enumerate pairs each row that was found with the remaining entries of its group.
func (p *Prober) enumerate() error {
	p.pairedRows = vector.Resize(p.pairedRows, p.maxPairs)
	p.pairedEntries = vector.Resize(p.pairedEntries, p.maxPairs)
	rows, entries := p.pairedRows, p.pairedEntries
	from, to, n := p.from, p.to, 0
	for _, row := range p.found.rows {
		for e := from[row]; e < to[row]; e++ {
			rows[n], entries[n] = row, e
			n++
			if n < len(rows) {
				continue
			}
			if err := p.resolveLater(rows, entries); err != nil {
				return err
			}
			n = 0
		}
	}
	if n == 0 {
		return nil
	}
	return p.resolveLater(rows[:n], entries[:n])
}

// resolveLater resolves pairs whose entries need not be the first of their groups.
func (p *Prober) resolveLater(rows, entries []int32) error {
	p.candidates.set(rows, entries)
	return p.resolve(false)
}

// resolve narrows the candidates to the true matches, and acts on them.
func (p *Prober) resolve(first bool) error {
	c := &p.candidates
	// Keys with equal hashes are all but certain to be equal, so only the pairs that pass the residual need be compared.
	keysLast := p.residualIsSafe && p.table.ranks == nil
	if !keysLast {
		p.keepEqualKeys()
	}
	if p.residual != nil && len(c.rows) > 0 {
		places, err := p.residual.Select(p.conditions.of(c, p.batch, p.table))
		if err != nil {
			return err
		}
		c.keep(places)
	}
	if keysLast {
		p.keepEqualKeys()
	}
	if err := p.match(first); err != nil {
		return err
	}
	return p.next(&vector.Batch{})
}

func (p *Prober) keepEqualKeys() {
	c := &p.candidates
	n := len(c.rows)
	if p.exact || n == 0 {
		return
	}
	p.distinct = vector.Resize(p.distinct, n)
	clear(p.distinct)
	found := false
	for k, key := range p.buildKeys.of(c, nil, p.table).Columns {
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
