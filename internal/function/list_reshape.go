package function

import (
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// listReshapeFunctions make lists of other lengths and depths.
func listReshapeFunctions() []Function {
	return []Function{
		{
			Names:     "flatten",
			Args:      "list of lists",
			Doc:       "The inner lists joined, leaving out those that are NULL.",
			Example:   "flatten([[1, 2], null, [3]])",
			Result:    "[1, 2, 3]",
			overloads: one(takes(tList).typed(givesInnerList).gives(tList, texts(flatten))),
		},
		{
			Names:     "list_select array_select",
			Args:      "list, places",
			Doc:       "The elements at the places, from 1; NULL where the list has none.",
			Example:   "list_select([10, 20], [2, 2, 3])",
			Result:    "[20, 20, NULL]",
			overloads: one(takes(tList, tList).typed(listAndListOf(tInt)).gives(tList, selecting(selectedPlace))),
		},
		{
			Names:     "list_where array_where",
			Args:      "list, mask",
			Doc:       "The elements at whose places the mask is true.",
			Example:   "list_where([10, 20], [false, true])",
			Result:    "[20]",
			overloads: one(takes(tList, tList).typed(listAndListOf(tBool)).gives(tList, selecting(maskedPlace))),
		},
		{
			Names:     "list_resize array_resize",
			Args:      "list, length[, value]",
			Doc:       "The list cut to a length, or filled up to it with the value or NULL.",
			Example:   "list_resize([1], 3, 0)",
			Result:    "[1, 0, 0]",
			seesNulls: true,
			overloads: one(takes(tList, tInt, tAny).optional(1).typed(listAndFiller).gives(tList, tryTexts(resize))),
		},
		{
			Names:     "list_zip array_zip",
			Args:      "list, …[, truncate]",
			Doc:       "A row of the lists' elements at each place, as far as the longest goes, or with truncate the shortest.",
			Example:   "list_zip([1, 2], ['a'])[2][1]",
			Result:    "2",
			seesNulls: true,
			overloads: one(takes(tAny).repeated().typed(givesZipped).gives(tList, specialized(zipLists).safe())),
		},
		{
			Names:   "array_pop_back",
			Class:   Macro,
			Args:    "list",
			Doc:     "The list without its last element.",
			Example: "array_pop_back([1, 2])",
			Result:  "[1]",
			Arity:   exactly(1),
			expand:  slicing(1, -2),
		},
		{
			Names:   "array_pop_front",
			Class:   Macro,
			Args:    "list",
			Doc:     "The list without its first element.",
			Example: "array_pop_front([1, 2])",
			Result:  "[2]",
			Arity:   exactly(1),
			expand:  slicing(2, -1),
		},
		{
			Names:   "array_push_front",
			Class:   Macro,
			Args:    "list, value",
			Doc:     "The same as list_prepend(value, list).",
			Example: "array_push_front([2], 1)",
			Result:  "[1, 2]",
			Arity:   exactly(2),
			expand:  func(args ...Term) Term { return callOf("list_prepend", args[1], args[0]) },
		},
	}
}

func slicing(first, last int64) func(...Term) Term {
	return func(args ...Term) Term {
		return callOf("list_slice", args[0], constantOf(types.IntValue(first)), constantOf(types.IntValue(last)))
	}
}

func givesInnerList(s *Signature, _ []Arg) error {
	inner := s.Params[0].Element()
	if inner.Kind != types.Null && inner.Opened().Kind != tList && !isShapeless(inner) {
		return fault.New(fault.Query, "flatten takes a list of lists, not %s", s.Params[0])
	}
	s.Result = paramType(Arg{Type: inner}, tList)
	if s.Result != inner {
		s.Params[0] = types.ListOf(s.Result)
	}
	return nil
}

func flatten(dst []byte, r row) []byte {
	for inner := range r.elements(0) {
		dst = append(dst, inner.Bytes...)
	}
	return dst
}

func listAndListOf(kind types.Kind) func(*Signature, []Arg) error {
	return func(s *Signature, _ []Arg) error {
		s.Params[1] = types.ListOf(kind.Type())
		s.Result = s.Params[0]
		return nil
	}
}

func selectedPlace(_, selector int64) (place int64, selected bool) { return selector, true }

func maskedPlace(at, selector int64) (place int64, selected bool) { return at, selector != 0 }

// selecting makes a body that gives the elements whose places, from 1, the elements of a second list stand for.
func selecting(placeOf func(at, selector int64) (place int64, selected bool)) body {
	return withElements(func(out *vector.Vector, r row, elements *vector.Vector) error {
		list, at := out.Data, int64(0)
		for selector := range r.elements(1) {
			at++
			place, selected := placeOf(at, selector.Word)
			switch {
			case selector.Null:
				return fault.New(fault.Data, "the list that selects elements must not hold NULL")
			case len(list) > r.room:
				return ErrNoRoom
			case !selected:
			case place < 1 || place > int64(elements.Len()):
				list = appendNullElement(list)
			default:
				list = elements.AppendElement(list, int(place-1))
			}
		}
		return setAppended(out, r.i, list)
	}).failing()
}

func listAndFiller(s *Signature, args []Arg) (err error) {
	s.Result = s.Params[0]
	if len(args) < 3 {
		return nil
	}
	pair := Signature{Params: []types.Type{s.Params[0], s.Params[2]}, Result: s.Result}
	err = listAndElement(&pair, []Arg{args[0], args[2]})
	s.Params[0], s.Params[2], s.Result = pair.Params[0], pair.Params[1], pair.Result
	return err
}

func resize(dst []byte, r row) ([]byte, error) {
	list, missing := r.bytes(0), r.int(1)
	if r.null(0) {
		return nil, errNull
	}
	if missing < 0 {
		return nil, fault.New(fault.Data, "a list cannot have the length %d", missing)
	}
	if missing > int64(r.room) { // each element takes at least a byte
		return nil, ErrNoRoom
	}

	element, rest := r.args[0].Type.Element(), list
	for ; missing > 0 && len(rest) > 0; missing-- {
		rest = element.SkipElement(rest)
	}
	dst = append(dst, list[:len(list)-len(rest)]...)
	for ; missing > 0 && len(dst) <= r.room; missing-- {
		if r.has(2) {
			dst = r.args[2].AppendElement(dst, r.i)
		} else {
			dst = appendNullElement(dst)
		}
	}
	return dst, nil
}

func givesZipped(s *Signature, args []Arg) (err error) {
	if last := len(args) - 1; last > 0 && args[last].Type.Kind == tBool {
		args = args[:last]
	}
	fields := make([]types.Field, len(args))
	for i, arg := range args {
		if castCost(arg, tList) == impossible {
			return fault.New(fault.Query, "list_zip takes lists, not %s", arg.Type)
		}
		s.Params[i] = paramType(arg, tList)
		fields[i].Type = s.Params[i].Element()
	}
	s.Result, err = listOf(types.StructOf(fields))
	return err
}

func zipLists(c call) (body, error) {
	fields := c.result.Element().Fields()
	rests := make([][]byte, len(fields))
	isUsedUp := func(rest []byte) bool { return len(rest) == 0 }
	hasMore := func(rest []byte) bool { return len(rest) > 0 }

	return texts(func(dst []byte, r row) []byte {
		for i := range rests {
			rests[i] = r.bytes(i)
		}
		truncates := r.has(len(fields)) && r.int(len(fields)) != 0
		for slices.ContainsFunc(rests, hasMore) && len(dst) <= r.room {
			if truncates && slices.ContainsFunc(rests, isUsedUp) {
				break
			}
			dst = append(dst, types.MarkValue)
			for i, field := range fields {
				dst, rests[i] = zipElement(dst, rests[i], field.Type)
			}
		}
		return dst
	}), nil
}

// zipElement appends the first element of a list to dst, or NULL if there is none.
func zipElement(dst, list []byte, t types.Type) (longer, rest []byte) {
	if len(list) == 0 {
		return appendNullElement(dst), nil
	}
	rest = t.SkipElement(list)
	return append(dst, list[:len(list)-len(rest)]...), rest
}

// sliceWithStep takes every nth element. A negative step goes down from first to last.
func sliceWithStep(out *vector.Vector, r row, elements *vector.Vector) error {
	first, last, step := r.int(1), r.int(2), bounded(r.int(3))
	if step == 0 {
		return fault.New(fault.Data, "the step of a slice must not be zero")
	}
	if step < 0 {
		first, last = last, first
	}
	from, to := boundsOf(first, last, int64(elements.Len()))
	at := from
	if step < 0 {
		at = to - 1
	}
	list := out.Data
	for ; from <= at && at < to; at += step {
		list = elements.AppendElement(list, int(at))
	}
	return setAppended(out, r.i, list)
}
