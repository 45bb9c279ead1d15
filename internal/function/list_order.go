package function

import (
	"cmp"
	"slices"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func listOrderFunctions() []Function {
	inOrder := takes(tList, tText, tText).optional(2)
	return []Function{
		{
			Names:     "list_sort array_sort",
			Args:      "list[, order[, nulls]]",
			Doc:       "The list sorted, NULLs last. The order is 'asc' or 'desc'; 'nulls first' may end it, or follow it.",
			Example:   "list_sort([2, null, 3], 'desc')",
			Result:    "[3, 2, NULL]",
			overloads: one(inOrder.typed(likeFirst).gives(tList, specialized(sortList).safe())),
		},
		{
			Names:     "list_reverse_sort array_reverse_sort",
			Args:      "list[, nulls]",
			Doc:       "The list sorted from the greatest down.",
			Example:   "list_reverse_sort([2, null, 3], 'nulls first')",
			Result:    "[NULL, 3, 2]",
			overloads: one(takes(tList, tText).optional(1).typed(likeFirst).gives(tList, specialized(sortListDown).safe())),
		},
		{
			Names:     "list_grade_up array_grade_up grade_up",
			Args:      "list[, order[, nulls]]",
			Doc:       "The places of the elements, in the order in which list_sort would put them.",
			Example:   "list_grade_up([30, 10, 20])",
			Result:    "[2, 3, 1]",
			overloads: one(inOrder.typed(givesIntegers).gives(tList, specialized(gradeList).safe())),
		},
		{
			Names:     "list_reverse array_reverse",
			Args:      "list",
			Doc:       "The list in reverse order.",
			Example:   "list_reverse([1, 2])",
			Result:    "[2, 1]",
			overloads: one(takes(tList).typed(likeFirst).gives(tList, rearranged(reverseElements))),
		},
	}
}

func reverseElements(_ row, _ *vector.Vector, order []int) []int {
	slices.Reverse(order)
	return order
}

// withNulls returns order with the place of NULLs that an argument names, if there is one.
func (c call) withNulls(order vector.Order, arg int) (vector.Order, error) {
	text, err := c.setting(arg, "place of NULLs")
	switch strings.Join(strings.Fields(text), " ") {
	case "":
	case "nulls first":
		order.NullsFirst = true
	case "nulls last":
		order.NullsFirst = false
	default:
		err = fault.New(fault.Query, "unknown place of NULLs %s; write 'nulls first' or 'nulls last'", quote(text))
	}
	return order, err
}

func (c call) listOrder() (vector.Order, error) {
	order, err := c.order(1)
	if err != nil {
		return order, err
	}
	return c.withNulls(order, 2)
}

func sortList(c call) (body, error) {
	order, err := c.listOrder()
	return rearranged(sorting(order)), err
}

func sortListDown(c call) (body, error) {
	order, err := c.withNulls(vector.Order{Descending: true}, 1)
	return rearranged(sorting(order)), err
}

func gradeList(c call) (body, error) {
	order, err := c.listOrder()
	return withPlaces(sorting(order), func(_ *vector.Vector, list []byte, place int) []byte {
		return tInt.Type().AppendElement(list, types.Datum{Word: int64(place + 1)})
	}), err
}

// sorting returns an arrangement in which equal elements keep their order.
func sorting(order vector.Order) arrangement {
	var keys []byte
	var starts []int
	key := func(place int) string { return stringOf(keys[starts[place]:starts[place+1]]) }
	return func(_ row, elements *vector.Vector, places []int) []int {
		keys, starts = keys[:0], append(starts[:0], 0)
		for i := range places {
			keys = elements.AppendKey(keys, i, order)
			starts = append(starts, len(keys))
		}
		slices.SortFunc(places, func(a, b int) int { return cmp.Or(strings.Compare(key(a), key(b)), a-b) })
		return places
	}
}
