package plan

import (
	"math/bits"
	"slices"

	"mrsql/internal/expr"
)

// columnSet is a set of columns, as a bitmap. Copies share their words, so clone one before adding to it.
type columnSet []uint64

func setOf(ids ...expr.ColumnID) columnSet {
	var s columnSet
	s.add(ids...)
	return s
}

func (s *columnSet) add(ids ...expr.ColumnID) {
	for _, id := range ids {
		s.reach(int(id)/64 + 1)
		(*s)[id/64] |= 1 << (id % 64)
	}
}

func (s *columnSet) reach(words int) {
	if words > len(*s) {
		*s = append(*s, make(columnSet, words-len(*s))...)
	}
}

func (s *columnSet) addSet(other columnSet) {
	s.reach(len(other))
	for i, word := range other {
		(*s)[i] |= word
	}
}

// addUsed adds the columns that e, which may be nil, uses.
func (s *columnSet) addUsed(e *expr.Expr) {
	if e == nil {
		return
	}
	if e.Op == expr.Column {
		s.add(e.Column)
	}
	for _, arg := range e.Args {
		s.addUsed(arg)
	}
}

func (s columnSet) has(id expr.ColumnID) bool {
	return int(id)/64 < len(s) && s[id/64]&(1<<(id%64)) != 0
}

func (s columnSet) hasAny(ids []expr.ColumnID) bool { return slices.ContainsFunc(ids, s.has) }

// touches reports whether e, which may be nil, uses a column of s.
func (s columnSet) touches(e *expr.Expr) bool {
	return e != nil && (e.Op == expr.Column && s.has(e.Column) || slices.ContainsFunc(e.Args, s.touches))
}

// covers reports whether e uses only columns of s.
func (s columnSet) covers(e *expr.Expr) bool {
	if e.Op == expr.Column {
		return s.has(e.Column)
	}
	return all(e.Args, s.covers)
}

func (s columnSet) intersect(other columnSet) columnSet {
	both := slices.Clone(s[:min(len(s), len(other))])
	for i := range both {
		both[i] &= other[i]
	}
	return both
}

func (s columnSet) without(other columnSet) columnSet {
	rest := slices.Clone(s)
	for i := range min(len(s), len(other)) {
		rest[i] &^= other[i]
	}
	return rest
}

func (s columnSet) empty() bool { return all(s, func(word uint64) bool { return word == 0 }) }

func (s columnSet) list() []expr.ColumnID {
	var ids []expr.ColumnID
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			ids = append(ids, expr.ColumnID(i*64+bits.TrailingZeros64(word)))
		}
	}
	return ids
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}
