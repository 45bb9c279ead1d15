package aggregate

import (
	"slices"

	"mrsql/internal/vector"
)

// Subtotals updates the exact sums, averages and counts of a batch with few groups together. It counts
// the rows once, adds up each column once however many calls take it, and does so in single words.
type Subtotals struct {
	counts []*count
	sums   []sharedSum
	// columns are the different arguments of sums.
	columns []*vector.Vector

	rows   subtotal
	totals []subtotal
}

type sharedSum struct {
	*exactSum
	column int
}

// subtotal has a number for each group.
type subtotal [laneGroups]int64

// WorthSubtotals reports whether Subtotals serves a batch.
func WorthSubtotals(groups, rows int) bool { return groups > 1 && worthLanes(groups, rows) }

// Take reports whether the next Update will update a with args, all of whose rows count.
func (s *Subtotals) Take(a Accumulator, args []*vector.Vector) bool {
	for _, arg := range args {
		if arg.Nulls != nil || arg.High != nil {
			return false
		}
	}
	switch a := a.(type) {
	case *count:
		s.counts = append(s.counts, a)
	case *exactSum:
		if !slices.Contains(s.columns, args[0]) {
			s.columns = append(s.columns, args[0])
		}
		s.sums = append(s.sums, sharedSum{a, slices.Index(s.columns, args[0])})
	default:
		return false
	}
	return true
}

// Update adds a batch to the accumulators that were taken, and lets go of them.
func (s *Subtotals) Update(groups []int32) {
	if len(s.sums) > 0 && s.addUp(groups, len(s.sums[0].states)) {
		s.share()
	} else {
		for _, c := range s.counts {
			c.countAll(groups)
		}
		for _, sum := range s.sums {
			sum.addWords(groups, s.columns[sum.column].Words)
		}
	}
	s.counts, s.sums, s.columns = s.counts[:0], s.sums[:0], s.columns[:0]
}

func (s *Subtotals) share() {
	for _, c := range s.counts {
		for g := range c.states {
			c.states[g] += s.rows[g]
		}
	}
	for _, sum := range s.sums {
		for g := range sum.states {
			sum.states[g].add(s.totals[sum.column][g], s.rows[g])
		}
	}
}

// addUp sets rows and totals for n groups, unless a value is too large.
func (s *Subtotals) addUp(groups []int32, n int) bool {
	s.totals = vector.Resize(s.totals, len(s.columns))
	for c := 0; c < len(s.columns); {
		add, taken := s.addOne, 1
		if c > 0 && c+fusedColumns <= len(s.columns) {
			add, taken = s.addFused, fusedColumns
		}
		if !add(groups, n, c) {
			return false
		}
		c += taken
	}
	return true
}

// A lane takes at most 512 rows of a batch, so one word holds both their count, in its low bits, and
// their sum, if each is a signed number of laneValueBits.
const (
	laneCountBits = 10
	laneValueBits = 44
	laneBias      = 1 << (laneValueBits - 1)
)

// addOne adds up a column, and counts the rows.
func (s *Subtotals) addOne(groups []int32, n, column int) bool {
	var partial [laneSlots]int64
	var sizes int64
	words := s.columns[column].Words[:len(groups)]
	whole := len(groups) &^ (lanes - 1)
	for i := 0; i < whole; i += lanes {
		g, w := (*[lanes]int32)(groups[i:i+lanes]), (*[lanes]int64)(words[i:i+lanes])
		partial[lane(g[0], 0)] += w[0]<<laneCountBits + 1
		partial[lane(g[1], 1)] += w[1]<<laneCountBits + 1
		partial[lane(g[2], 2)] += w[2]<<laneCountBits + 1
		partial[lane(g[3], 3)] += w[3]<<laneCountBits + 1
		sizes |= (w[0] + laneBias) | (w[1] + laneBias) | (w[2] + laneBias) | (w[3] + laneBias)
	}
	for k, word := range words[whole:] {
		partial[lane(groups[whole+k], uint8(k))] += word<<laneCountBits + 1
		sizes |= word + laneBias
	}
	clear(s.rows[:n])
	clear(s.totals[column][:n])
	for slot, packed := range partial[:lanes*n] {
		s.rows[slot/lanes] += packed & (1<<laneCountBits - 1)
		s.totals[column][slot/lanes] += packed >> laneCountBits
	}
	return sizes>>laneValueBits == 0
}

// fusedColumns is how many columns one loop adds up, which is what fits in registers.
const fusedColumns = 4

func (s *Subtotals) addFused(groups []int32, n, first int) bool {
	var partial [laneSlots][fusedColumns]int64
	var sizes int64
	a, b := s.columns[first].Words[:len(groups)], s.columns[first+1].Words[:len(groups)]
	c, d := s.columns[first+2].Words[:len(groups)], s.columns[first+3].Words[:len(groups)]
	for i, g := range groups {
		sums := &partial[lane(g, uint8(i)%lanes)]
		w, x, y, z := a[i], b[i], c[i], d[i]
		sums[0] += w
		sums[1] += x
		sums[2] += y
		sums[3] += z
		sizes |= w | x | y | z
	}
	if sizes>>laneValueBits != 0 { // a value is large, or negative: addOne tells which
		return s.addOne(groups, n, first) && s.addOne(groups, n, first+1) && s.addOne(groups, n, first+2) && s.addOne(groups, n, first+3)
	}
	for k := range fusedColumns {
		totals := s.totals[first+k][:n]
		clear(totals)
		for slot := range lanes * n {
			totals[slot/lanes] += partial[slot][k]
		}
	}
	return true
}
