package join

import (
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// match does what the kind of join asks for with the candidates, which all match.
func (p *Prober) match(first bool) error {
	c, kind := &p.candidates, p.spec.Kind
	if len(c.rows) == 0 {
		return nil
	}
	if KeepsBuildRows(kind) {
		for i, e := range c.entries {
			// Whoever matched a key's first entry goes on to the others.
			if p.matches.set(e) && first && p.residual == nil {
				p.to[c.rows[i]] = 0
			}
		}
	}
	switch {
	case kind == logical.Inner || kind == logical.Right:
		return p.next(p.output.of(c, p.batch, p.table))
	case p.aligned:
		for i, row := range c.rows {
			p.states[row], p.partners[row] = matched, c.entries[i]
		}
	case padsUnmatched(kind):
		return p.matchOuter()
	case p.test != nil:
		return p.matchTest()
	case testsExistence(kind):
		for _, row := range c.rows {
			p.states[row], p.to[row] = matched, 0
		}
	}
	return nil
}

// matchOuter gives the pairs, and in their places the rows between them that have no match.
func (p *Prober) matchOuter() error {
	for i, row := range p.candidates.rows {
		if p.spec.Kind == logical.Single && p.states[row] == matched {
			return fault.New(fault.Data, "a subquery used as a value gave more than one row; aggregate it, or add LIMIT 1")
		}
		p.states[row] = matched
		if err := p.padUpTo(row); err != nil {
			return err
		}
		if err := p.add(p.batch, row, p.candidates.entries[i]); err != nil {
			return err
		}
	}
	return nil
}

func (p *Prober) padUpTo(row int32) error {
	for ; p.final && p.settled < row; p.settled++ {
		if p.states[p.settled] != matched {
			p.result.padded = append(p.result.padded, int32(len(p.result.rows)))
			if err := p.add(p.batch, p.settled, 0); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Prober) add(probe *vector.Batch, row, entry int32) error {
	p.result.rows = append(p.result.rows, row)
	p.result.entries = append(p.result.entries, entry)
	if len(p.result.rows) < p.maxPairs {
		return nil
	}
	return p.flush(probe)
}

func (p *Prober) flush(probe *vector.Batch) error {
	defer p.result.set(p.result.rows[:0], p.result.entries[:0])
	return p.next(p.output.of(&p.result, probe, p.table))
}

// giveAligned gives the whole batch, uncopied, beside its partners.
func (p *Prober) giveAligned() error {
	p.shown.set(vector.All(p.batch.Len), p.partners)
	p.shown.padded = p.rowsIn(p.shown.padded, unmatched)
	return p.next(p.output.of(&p.shown, p.batch, p.table))
}

// rowsIn returns the rows that have a state, in the array of rows if they fit.
func (p *Prober) rowsIn(rows []int32, wanted byte) []int32 {
	rows, n := vector.Resize(rows, len(p.states)), 0
	for row, state := range p.states {
		rows[n] = int32(row)
		n += int(types.BoolWord(state == wanted))
	}
	return rows[:n]
}

// show returns the result's columns for some rows of the probe side alone.
func (p *Prober) show(rows []int32) *vector.Batch {
	p.shown.set(rows, nil)
	return p.output.of(&p.shown, p.batch, nil)
}

func (p *Prober) matchTest() error {
	c := &p.candidates
	results, err := p.test.Eval(p.conditions.of(c, p.batch, p.table))
	if err != nil {
		return err
	}
	for i, row := range c.rows {
		if results[0].Words[i] != 0 {
			p.states[row], p.to[row] = matched, 0
		} else if results[0].IsNull(i) {
			p.states[row] = max(p.states[row], unknown)
		}
	}
	return nil
}

// finishBatch gives what is left of the batch's result.
func (p *Prober) finishBatch() error {
	switch kind := p.spec.Kind; {
	case p.aligned:
		return p.giveAligned()
	case padsUnmatched(kind):
		if err := p.padUpTo(int32(p.batch.Len)); err != nil {
			return err
		}
		return p.flush(p.batch)
	case !p.final || !testsExistence(kind):
		return nil
	}
	if p.spec.NullAware && p.summary.Rows > 0 {
		for row, state := range p.states {
			if state == unmatched && (p.summary.NullKeys || p.keys[0].IsNull(row)) {
				p.states[row] = unknown
			}
		}
	}
	switch p.spec.Kind {
	case logical.Semi:
		return p.giveRows(matched)
	case logical.Anti:
		return p.giveRows(unmatched)
	default:
		return p.giveMarks()
	}
}

func (p *Prober) giveRows(wanted byte) error {
	p.places = p.rowsIn(p.places, wanted)
	return p.next(p.show(p.places))
}

func (p *Prober) giveMarks() error {
	out := p.show(vector.All(p.batch.Len))
	if c := slices.Index(p.spec.Output, p.spec.Mark); c >= 0 {
		marks := out.Columns[c]
		marks.Reset(out.Len)
		for row, state := range p.states {
			marks.Words[row] = types.BoolWord(state == matched)
			if state == unknown {
				marks.SetNull(row)
			}
		}
	}
	return p.next(out)
}

// GiveBuildRows gives, once all probing is over, those of the table's rows from to to that the join
// keeps: the matched ones for a RightSemi join, and else the unmatched ones.
func (p *Prober) GiveBuildRows(from, to int) error {
	wanted := p.spec.Kind == logical.RightSemi
	for e := from; e < to; e++ {
		if p.matches.has(int32(e)) == wanted {
			if err := p.add(nil, 0, int32(e)); err != nil {
				return err
			}
		}
	}
	return p.flush(nil)
}
