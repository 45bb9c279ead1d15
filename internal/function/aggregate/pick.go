package aggregate

import (
	"bytes"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// pickRule says which of its rows a group keeps.
type pickRule struct {
	// wins is least or greatest, of the keys. A row whose key is NULL never wins.
	wins operation
	// laterWins settles ties, and the choice where there is no key.
	laterWins bool
	// byValue makes the value its own key.
	byValue bool
	// skipsNulls passes over rows whose value is NULL.
	skipsNulls bool
}

// pick keeps one row of each group: its value, and its key if it has one. The last of its columns is
// NULL for a group that has no row yet; so where the value may be NULL and there is no key, a BOOLEAN follows it.
type pick struct {
	pickRule
	columns []*cells
	keyed   bool
	present *vector.Vector
}

func newPick(rule pickRule) func(Function) accumulator {
	return func(f Function) accumulator {
		p := &pick{pickRule: rule, keyed: rule.byValue || len(f.Args) == 2}
		for _, t := range f.Args {
			p.columns = append(p.columns, newCells(t))
		}
		if !p.keyed && !rule.skipsNulls {
			p.columns, p.present = append(p.columns, newCells(boolType)), vector.New(boolType)
		}
		return p
	}
}

func (p *pick) stateTypes() []types.Type {
	states := make([]types.Type, len(p.columns))
	for i, c := range p.columns {
		states[i] = c.Type
	}
	return states
}

func (p *pick) Grow(n int) {
	for _, c := range p.columns {
		c.grow(n)
	}
}

// beats reports whether row i of keys, which is not NULL, replaces the earlier row that group g keeps.
func (p *pick) beats(keys *vector.Vector, i int, kept *vector.Vector, g int) bool {
	if kept.Nulls[g] {
		return true
	}
	if p.keyed {
		if order := vector.Compare(keys, i, kept, g); order != 0 {
			return order < 0 == (p.wins == least)
		}
	}
	return p.laterWins
}

// skipLosers returns the first row from i on that may win. Most rows lose, and here they do so cheaply.
func (p *pick) skipLosers(i int, groups []int32, keys, kept *vector.Vector) int {
	// Inverting the bits of two numbers reverses their order.
	flip, empty := -types.BoolWord(p.wins == least), kept.Nulls
	switch {
	case !p.keyed || keys.High != nil || kept.High != nil || keys.Type.Ordering() == types.ByCanonicalKey:
	case keys.Type.HasSpans():
		for loses := -int(flip | 1); i < len(groups) && !empty[groups[i]]; i++ {
			if bytes.Compare(keys.Bytes(i), kept.Bytes(int(groups[i]))) != loses {
				break
			}
		}
	case keys.Type == doubleType:
		values, best, sign := keys.Floats(), kept.Floats(), float64(flip|1)
		for i < len(groups) && sign*values[i] < sign*best[groups[i]] && !empty[groups[i]] {
			i++
		}
	default:
		for i < len(groups) && keys.Words[i]^flip < kept.Words[groups[i]]^flip && !empty[groups[i]] {
			i++
		}
	}
	return i
}

func (p *pick) Update(groups []int32, args []*vector.Vector) error {
	if p.present != nil {
		p.present.Fill(types.BoolValue(true), len(groups))
		return p.Merge(groups, []*vector.Vector{args[0], p.present})
	}
	return p.Merge(groups, args)
}

func (p *pick) Merge(groups []int32, rows []*vector.Vector) error {
	last := len(p.columns) - 1
	keys, kept := rows[last], p.columns[last].Vector
	for i := p.skipLosers(0, groups, keys, kept); i < len(groups); i = p.skipLosers(i+1, groups, keys, kept) {
		g := groups[i]
		if keys.IsNull(i) || p.skipsNulls && rows[0].IsNull(i) || !p.beats(keys, i, kept, int(g)) {
			continue
		}
		for j, c := range p.columns {
			c.CopyRow(int(g), rows[j], i)
		}
	}
	for _, c := range p.columns {
		c.compact()
	}
	return nil
}

func (p *pick) Combine(to, left, right []int32) error {
	keys := p.columns[len(p.columns)-1].Vector
	for k, g := range to {
		winner := left[k]
		if later := right[k]; !keys.Nulls[later] && p.beats(keys, int(later), keys, int(winner)) {
			winner = later
		}
		for _, c := range p.columns {
			c.share(g, winner)
		}
	}
	return nil
}

func (p *pick) States(states []*vector.Vector, from, to int) {
	for i, c := range p.columns {
		c.read(states[i], from, to)
	}
}

func (p *pick) Results(result *vector.Vector, from, to int) error {
	p.columns[0].read(result, from, to)
	return nil
}

func (p *pick) Reset() {
	for _, c := range p.columns {
		c.reset()
	}
}

func (p *pick) Size() int {
	size := 0
	for _, c := range p.columns {
		size += c.size()
	}
	return size
}
