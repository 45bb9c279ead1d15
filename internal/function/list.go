package function

import (
	"bytes"
	"iter"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func listFunctions() []Function {
	return []Function{
		{
			Names:     "list_value list_pack array array_value unpivot_list",
			Args:      "value, …",
			Doc:       "A list of the values; also `[a, b]`.",
			Example:   "[1, 2.5, null]",
			Result:    "[1.0, 2.5, NULL]",
			seesNulls: true,
			overloads: one(takes(tAny).optional(1).repeated().typed(listOfArgs).gives(tList, texts(listValue))),
		},
		{
			Names:     "string_split split str_split string_to_array",
			Args:      "text, separator",
			Doc:       "The parts between the separators, which are literal text.",
			Example:   "string_split('a b c', ' ')",
			Result:    "[a, b, c]",
			overloads: one(takes(tText, tText).typed(givesTexts).gives(tList, texts(split))),
		},
		{
			Names:     "array_length",
			Args:      "list[, 1]",
			Doc:       "The number of elements.",
			Example:   "array_length([5, 6], 1)",
			Result:    "2",
			overloads: one(takes(tList, tInt).optional(1).typed(oneDimension).gives(tInt, listLength())),
		},
		{
			Names:   "list_extract list_element array_extract",
			Args:    "list or text, n",
			Doc:     "The nth element, from the end if n is negative, or NULL; also `list[n]`. Of a text, the nth character.",
			Example: "string_split('a b c', ' ')[-1]",
			Result:  "c",
			overloads: []overload{
				takes(tList, tInt).typed(givesElement).gives(tAny, rows(extractElement).safe()),
				takes(tText, tInt).gives(tText, pieces(extractCharacter)),
				takes(tStruct, tText).typed(givesField).gives(tAny, specialized(extractField).safe()),
			},
		},
		{
			Names:   "list_slice array_slice",
			Args:    "list or text, first, last[, step]",
			Doc:     "The elements or characters from first to last; negative ones count from the end. A list takes a step too.",
			Example: "list_slice([1, 2, 3, 4], 2, -2)",
			Result:  "[2, 3]",
			overloads: []overload{
				takes(tList, tInt, tInt).typed(likeFirst).gives(tList, rearranged(sliceElements)),
				takes(tList, tInt, tInt, tInt).typed(likeFirst).gives(tList, withElements(sliceWithStep).failing()),
				takes(tText, tInt, tInt).gives(tText, pieces(sliceCharacters)),
				takes(tBlob, tInt, tInt).sparingColumns().gives(tBlob, pieces(sliceBytes)),
			},
		},
		{
			Names:     "list_contains list_has array_contains array_has",
			Args:      "list, value",
			Doc:       "Whether an element equals the value.",
			Example:   "list_contains([1, 2], 2)",
			Result:    "true",
			overloads: one(listContains()),
		},
		{
			Names:     "list_position list_indexof array_position array_indexof",
			Args:      "list, value",
			Doc:       "The place of the first element that is not distinct from the value, or NULL.",
			Example:   "list_position(['a', 'b'], 'b')",
			Result:    "2",
			seesNulls: true,
			overloads: one(takes(tList, tAny).typed(listAndElement).gives(tInt, withElements(elementPosition))),
		},
		{
			Names:     "list_concat list_cat array_concat array_cat",
			Args:      "list, …",
			Doc:       "The lists joined, leaving out NULLs.",
			Example:   "list_concat([1], [2, 3])",
			Result:    "[1, 2, 3]",
			seesNulls: true,
			overloads: one(listConcatenation()),
		},
		{
			Names:     "list_append array_append array_push_back",
			Args:      "list, value",
			Doc:       "The list with one more element.",
			Example:   "list_append([1], 2)",
			Result:    "[1, 2]",
			seesNulls: true,
			overloads: one(takes(tList, tAny).typed(listAndElement).gives(tList, texts(appendToList))),
		},
		{
			Names:     "list_prepend array_prepend",
			Args:      "value, list",
			Doc:       "The list with one more element, at its start.",
			Example:   "list_prepend(1, [2])",
			Result:    "[1, 2]",
			seesNulls: true,
			overloads: one(takes(tAny, tList).typed(elementAndList).gives(tList, texts(prependToList))),
		},
		{
			Names:     "array_to_string list_to_string array_join",
			Args:      "list, separator",
			Doc:       "The elements that are not NULL, as text, with the separator between them.",
			Example:   "array_to_string([1, null, 2], '-')",
			Result:    "1-2",
			overloads: one(takes(tList, tText).gives(tText, withElements(joinElements))),
		},
	}
}

func listValue(dst []byte, r row) []byte {
	for arg := 0; arg < len(r.args) && len(dst) <= r.room; arg++ {
		dst = r.args[arg].AppendElement(dst, r.i)
	}
	return dst
}

func extractCharacter(r row) (int, int) { return oneCharacter(r.text(0), r.int(1)) }

func sliceElements(r row, _ *vector.Vector, order []int) []int {
	from, to := sliceBounds(r, int64(len(order)))
	return order[from:to]
}

func sliceCharacters(r row) (int, int) {
	from, to := sliceBounds(r, countCharacters(r.text(0)))
	return characterRange(r.text(0), from, to)
}

func elementPosition(out *vector.Vector, r row, elements *vector.Vector) error {
	out.Words[r.i] = findElement(elements, r.args[1], r.i)
	if out.Words[r.i] == 0 {
		return errNull
	}
	return nil
}

func appendToList(dst []byte, r row) []byte {
	return r.args[1].AppendElement(append(dst, r.bytes(0)...), r.i)
}

func prependToList(dst []byte, r row) []byte {
	return append(r.args[0].AppendElement(dst, r.i), r.bytes(1)...)
}

func appendNullElement(list []byte) []byte {
	return append(list, types.MarkNullLast)
}

// withElements makes a body of a function that gets its first argument's elements as a vector.
func withElements(f func(out *vector.Vector, r row, elements *vector.Vector) error) body {
	return specialized(func(c call) (body, error) {
		elements := vector.New(c.args[0].Type.Element())
		return rows(func(out *vector.Vector, r row) error {
			elements.Reset(0)
			elements.AppendElements(r.bytes(0))
			return f(out, r, elements)
		}), nil
	}).safe()
}

// placeBytes is about what it takes to sort or look up one element.
const placeBytes = 32

// arrangement picks from the places of a list's elements, which it gets in order and may overwrite.
type arrangement func(r row, elements *vector.Vector, places []int) []int

// rearranged makes a body that gives the elements that arrange picks.
func rearranged(arrange arrangement) body {
	return withPlaces(arrange, (*vector.Vector).AppendElement)
}

// withPlaces makes a body that gives a list of what add makes of each place that arrange picks.
func withPlaces(arrange arrangement, add func(elements *vector.Vector, list []byte, place int) []byte) body {
	return specialized(func(call) (body, error) {
		var places []int
		return withElements(func(out *vector.Vector, r row, elements *vector.Vector) error {
			if err := checkSize(elements.Len()*placeBytes, r.room); err != nil {
				return err
			}
			places = vector.Resize(places, elements.Len())
			for i := range places {
				places[i] = i
			}
			list := out.Data
			for _, place := range arrange(r, elements, places) {
				list = add(elements, list, place)
			}
			return setAppended(out, r.i, list)
		}), nil
	}).safe()
}

// elements yields the elements of an argument that is a list.
func (r row) elements(arg int) iter.Seq[types.Datum] { return r.args[arg].Type.Elements(r.bytes(arg)) }

// countElements returns the length of the list that is the first argument.
func countElements(r row) int64 {
	element, count := r.args[0].Type.Element(), int64(0)
	for rest := r.bytes(0); len(rest) > 0; rest = rest[types.ElementSize(&element, rest):] {
		count++
	}
	return count
}

func listLength() body { return words(countElements) }

func extractElement(out *vector.Vector, r row) error {
	n, rest := bounded(r.int(1)), r.bytes(0)
	if n < 0 {
		n += countElements(r) + 1
	}
	for ; n > 1 && len(rest) > 0; n-- {
		rest = out.Type.SkipElement(rest)
	}
	if n < 1 || len(rest) == 0 {
		return errNull
	}
	out.ReadElement(r.i, rest)
	return checkSize(len(out.Data), r.room)
}

func split(list []byte, r row) []byte {
	text, separator := r.bytes(0), r.bytes(1)
	if len(text) == 0 {
		return types.AppendTextElement(list, nil)
	}
	for field := range bytes.SplitSeq(text, separator) {
		if len(list) > r.room {
			break
		}
		list = types.AppendTextElement(list, field)
	}
	return list
}

func listConcatenation() overload {
	return takes(tList).repeated().typed(sameLists).gives(tList, texts(concatenate))
}

// sliceBounds turns the arguments first and last into places from 0, the second one past the end.
func sliceBounds(r row, length int64) (from, to int64) {
	return boundsOf(r.int(1), r.int(2), length)
}

func boundsOf(first, last, length int64) (from, to int64) {
	from, to = bounded(first)-1, bounded(last)
	if from < -1 {
		from += length + 1
	}
	if to < 0 {
		to += length + 1
	}
	from = max(0, min(from, length))
	return from, max(from, min(to, length))
}

func listContains() overload {
	return takes(tList, tAny).typed(listAndElement).gives(tBool, withElements(hasElement))
}

func hasElement(out *vector.Vector, r row, elements *vector.Vector) error {
	out.Words[r.i] = types.BoolWord(findElement(elements, r.args[1], r.i) > 0)
	return nil
}

// findElement returns the place among elements, from 1, of one row of values; or 0.
func findElement(elements, values *vector.Vector, at int) int64 {
	for i := range elements.Len() {
		if vector.Same(elements, i, values, at) {
			return int64(i + 1)
		}
	}
	return 0
}

func joinElements(out *vector.Vector, r row, elements *vector.Vector) error {
	dst := out.Data
	var separator []byte
	for i := 0; i < elements.Len() && len(dst) <= r.room; i++ {
		if !elements.IsNull(i) {
			dst, separator = elements.AppendText(append(dst, separator...), i), r.bytes(1)
		}
	}
	return setAppended(out, r.i, dst)
}
