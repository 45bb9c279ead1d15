package function

import (
	"slices"
	"strings"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// listSetFunctions take lists for sets of their values that are not NULL.
func listSetFunctions() []Function {
	twoLists := takes(tList, tList).typed(comparedLists)
	return []Function{
		{
			Names:     "list_distinct array_distinct",
			Args:      "list",
			Doc:       "The first of each value in the list, without NULLs.",
			Example:   "list_distinct([2, 1, 2, null])",
			Result:    "[2, 1]",
			overloads: one(takes(tList).typed(likeFirst).gives(tList, withSet(0, distinctElements))),
		},
		{
			Names:     "list_unique array_unique",
			Args:      "list",
			Doc:       "The number of distinct values that are not NULL.",
			Example:   "list_unique([2, 1, 2, null])",
			Result:    "2",
			overloads: one(takes(tList).gives(tInt, withSet(0, countDistinctElements))),
		},
		{
			Names:     "list_intersect array_intersect",
			Args:      "a, b",
			Doc:       "The distinct elements of a that b has too, without NULLs.",
			Example:   "list_intersect([1, 2, 2, 3], [3, 2])",
			Result:    "[2, 3]",
			overloads: one(takes(tList, tList).typed(sameLists).gives(tList, withSet(1, distinctElements))),
		},
		{
			Names:     "list_has_any array_has_any",
			Args:      "a, b",
			Doc:       "Whether the lists share an element that is not NULL; also `a && b`.",
			Example:   "list_has_any([1, 2], [2, 3])",
			Result:    "true",
			overloads: one(twoLists.gives(tBool, someElement(true))),
		},
		{
			Names:     "list_has_all array_has_all",
			Args:      "a, b",
			Doc:       "Whether a has each element of b that is not NULL; also `a @> b` and `b <@ a`.",
			Example:   "list_has_all([1, 2], [2, 3])",
			Result:    "false",
			overloads: one(twoLists.gives(tBool, someElement(false))),
		},
		{
			Names:   "<@",
			Class:   Macro,
			Args:    "a <@ b",
			Doc:     "Whether b has each element of a that is not NULL.",
			Example: "[1] <@ [1, 2]",
			Result:  "true",
			Arity:   exactly(2),
			expand:  func(args ...Term) Term { return callOf("list_has_all", args[1], args[0]) },
		},
	}
}

func comparedLists(s *Signature, args []Arg) error {
	err := sameLists(s, args)
	s.Result = tBool.Type()
	return err
}

// elementSet holds distinct values, which are not NULL, under their canonical keys.
type elementSet struct {
	of types.Type
	// keys are spans of data, in order.
	keys []int64
	data []byte
	// taken tells for each key whether take has found it.
	taken []bool
	probe []byte
}

func (s *elementSet) key(span int64) string {
	return stringOf(s.data[vector.SpanOffset(span):][:vector.SpanLength(span)])
}

// fill makes s the set of a list's elements.
func (s *elementSet) fill(list types.Type, elements []byte, room int) error {
	s.keys, s.data = s.keys[:0], s.data[:0]
	for element := range list.Elements(elements) {
		if element.Null {
			continue
		}
		start := len(s.data)
		s.data = s.of.AppendCanonicalKey(s.data, element)
		s.keys = append(s.keys, vector.Span(start, len(s.data)-start))
		if err := checkSize(len(s.data)+8*len(s.keys), room); err != nil {
			return err
		}
	}
	slices.SortFunc(s.keys, func(a, b int64) int { return s.compare(a, s.key(b)) })
	s.keys = slices.CompactFunc(s.keys, func(a, b int64) bool { return s.key(a) == s.key(b) })
	s.taken = vector.Resize(s.taken, len(s.keys))
	clear(s.taken)
	return nil
}

func (s *elementSet) compare(span int64, key string) int { return strings.Compare(s.key(span), key) }

func (s *elementSet) find(element types.Datum) (at int, found bool) {
	s.probe = s.of.AppendCanonicalKey(s.probe[:0], element)
	return slices.BinarySearchFunc(s.keys, stringOf(s.probe), s.compare)
}

// take reports whether s has an element that has not been taken before.
func (s *elementSet) take(element types.Datum) bool {
	at, found := s.find(element)
	if !found || s.taken[at] {
		return false
	}
	s.taken[at] = true
	return true
}

// withSet makes a body of a function that gets the elements of one argument as a set.
func withSet(arg int, f func(out *vector.Vector, r row, set *elementSet) error) body {
	return specialized(func(c call) (body, error) {
		list := c.args[arg].Type
		set := &elementSet{of: list.Element()}
		return rows(func(out *vector.Vector, r row) error {
			if err := set.fill(list, r.bytes(arg), r.room); err != nil {
				return err
			}
			return f(out, r, set)
		}), nil
	}).safe()
}

// distinctElements gives the first of each value in the first argument that the set has.
func distinctElements(out *vector.Vector, r row, set *elementSet) error {
	list := out.Data
	for element := range r.elements(0) {
		if !element.Null && set.take(element) {
			list = set.of.AppendElement(list, element)
		}
	}
	return setAppended(out, r.i, list)
}

func countDistinctElements(out *vector.Vector, r row, set *elementSet) error {
	out.Words[r.i] = int64(len(set.keys))
	return nil
}

// someElement makes a body that gives wanted if an element of the second list is in the first or, for false, is not.
func someElement(wanted bool) body {
	return withSet(0, func(out *vector.Vector, r row, set *elementSet) error {
		out.Words[r.i] = types.BoolWord(!wanted)
		for element := range r.elements(1) {
			if element.Null {
				continue
			}
			if _, found := set.find(element); found == wanted {
				out.Words[r.i] = types.BoolWord(wanted)
				break
			}
		}
		return nil
	})
}
