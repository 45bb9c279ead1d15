package function

import (
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func listSummaryFunctions() []Function {
	anElement, twoLists := takes(tList).typed(givesElement), takes(tList, tList).typed(comparedLists)
	return []Function{
		{
			Names:     "list_first",
			Args:      "list",
			Doc:       "The first element, even if it is NULL.",
			Example:   "list_first([3, 1])",
			Result:    "3",
			overloads: one(anElement.gives(tAny, picked(firstPlace))),
		},
		{
			Names:     "list_last",
			Args:      "list",
			Doc:       "The last element, even if it is NULL.",
			Example:   "list_last([3, 1])",
			Result:    "1",
			overloads: one(anElement.gives(tAny, picked(lastPlace))),
		},
		{
			Names:     "list_min",
			Args:      "list",
			Doc:       "The least element that is not NULL.",
			Example:   "list_min([3, null, 1])",
			Result:    "1",
			overloads: one(anElement.gives(tAny, extremeElement(-1))),
		},
		{
			Names:     "list_max",
			Args:      "list",
			Doc:       "The greatest element that is not NULL.",
			Example:   "list_max([3, null, 1])",
			Result:    "3",
			overloads: one(anElement.gives(tAny, extremeElement(1))),
		},
		{
			Names:     "list_has_any array_has_any",
			Args:      "a, b",
			Doc:       "Whether the lists share an element that is not NULL.",
			Example:   "list_has_any([1, 2], [2, 3])",
			Result:    "true",
			overloads: one(twoLists.gives(tBool, someElement(true))),
		},
		{
			Names:     "list_has_all array_has_all",
			Args:      "a, b",
			Doc:       "Whether a has each element of b that is not NULL.",
			Example:   "list_has_all([1, 2], [2, 3])",
			Result:    "false",
			overloads: one(twoLists.gives(tBool, someElement(false))),
		},
	}
}

func firstPlace(*vector.Vector) int { return 0 }

func lastPlace(elements *vector.Vector) int { return elements.Len() - 1 }

func comparedLists(s *Signature, args []Arg) error {
	err := sameLists(s, args)
	s.Result = tBool.Type()
	return err
}

// picked makes a body that gives the element at the place that f picks in a list that is not empty.
func picked(f func(elements *vector.Vector) int) body {
	return withElements(func(out *vector.Vector, r row, elements *vector.Vector) error {
		if elements.Len() == 0 {
			return errNull
		}
		out.CopyRow(r.i, elements, f(elements))
		return nil
	})
}

// extremeElement picks the element that compares to the others with the given sign.
func extremeElement(sign int) body {
	return picked(func(elements *vector.Vector) (best int) {
		for i := range elements.Len() {
			if !elements.IsNull(i) && (elements.IsNull(best) || vector.Compare(elements, i, elements, best) == sign) {
				best = i
			}
		}
		return best
	})
}

// someElement makes a body that gives found if an element of the second list is in the first or, for false, is not.
func someElement(found bool) body {
	return specialized(func(c call) (body, error) {
		wanted := vector.New(c.args[1].Type.Element())
		return withElements(func(out *vector.Vector, r row, elements *vector.Vector) error {
			wanted.Reset(0)
			wanted.AppendElements(r.bytes(1))
			out.Words[r.i] = types.BoolWord(!found)
			for i := range wanted.Len() {
				if !wanted.IsNull(i) && (findElement(elements, wanted, i) > 0) == found {
					out.Words[r.i] = types.BoolWord(found)
					break
				}
			}
			return nil
		}), nil
	}).safe()
}
