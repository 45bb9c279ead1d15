package function

import (
	"encoding/binary"

	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/internal/wordloop"
)

func comparisonOperators() []Function {
	pair := takes(tAny, tAny).typed(compared)
	return []Function{
		{
			Names:     "= ==",
			Args:      "a = b",
			Doc:       "Whether a equals b. NaN equals NaN.",
			Example:   "0.1 + 0.2 = 0.3",
			Result:    "true",
			overloads: one(pair.gives(tBool, equality(false))),
		},
		{
			Names:     "<> !=",
			Args:      "a <> b",
			Doc:       "Whether a differs from b.",
			Example:   "'a' <> 'A'",
			Result:    "true",
			overloads: one(pair.gives(tBool, equality(true))),
		},
		{
			Names:     "<",
			Args:      "a < b",
			Doc:       "Whether a sorts before b. Text sorts by code point.",
			Example:   "'Z' < 'a'",
			Result:    "true",
			overloads: one(pair.gives(tBool, infallible(less))),
		},
		{
			Names:     "<=",
			Args:      "a <= b",
			Doc:       "Whether a does not sort after b.",
			Example:   "2 <= 2.0",
			Result:    "true",
			overloads: one(pair.gives(tBool, infallible(inverted(greater)))),
		},
		{
			Names:     ">",
			Args:      "a > b",
			Doc:       "Whether a sorts after b.",
			Example:   "date '2024-02-01' > '2024-01-31'",
			Result:    "true",
			overloads: one(pair.gives(tBool, infallible(greater))),
		},
		{
			Names:     ">=",
			Args:      "a >= b",
			Doc:       "Whether a does not sort before b.",
			Example:   "1 >= 2",
			Result:    "false",
			overloads: one(pair.gives(tBool, infallible(inverted(less)))),
		},
		{
			Names:     "is distinct from,",
			Args:      "a IS DISTINCT FROM b",
			Doc:       "As `<>`, with NULL as a value like any other.",
			Example:   "1 is distinct from null",
			Result:    "true",
			seesNulls: true,
			overloads: one(pair.gives(tBool, infallible(inverted(same)))),
		},
		{
			Names:     "is not distinct from,",
			Args:      "a IS NOT DISTINCT FROM b",
			Doc:       "As `=`, with NULL as a value like any other.",
			Example:   "null is not distinct from null",
			Result:    "true",
			seesNulls: true,
			overloads: one(pair.gives(tBool, infallible(same))),
		},
		{
			Names:     "is null,",
			Args:      "a IS NULL",
			Doc:       "Whether a is NULL.",
			Example:   "1 / 0 is null",
			Result:    "true",
			seesNulls: true,
			overloads: one(takes(tAny).gives(tBool, infallible(isNull))),
		},
		{
			Names:     "is not null,",
			Args:      "a IS NOT NULL",
			Doc:       "Whether a has a value.",
			Example:   "'' is not null",
			Result:    "true",
			seesNulls: true,
			overloads: one(takes(tAny).gives(tBool, infallible(inverted(isNull)))),
		},
		{
			Names:     "not",
			Args:      "NOT a",
			Doc:       "The opposite of a; NULL stays NULL.",
			Example:   "not 1 > 2",
			Result:    "true",
			overloads: one(takes(tBool).gives(tBool, infallible(inverted(copyWords)))),
		},
	}
}

func copyWords(out *vector.Vector, args []*vector.Vector) { copy(out.Words, args[0].Words) }

func inverted(test func(*vector.Vector, []*vector.Vector)) func(*vector.Vector, []*vector.Vector) {
	return func(out *vector.Vector, args []*vector.Vector) {
		test(out, args)
		result := out.Words
		for i := range result {
			result[i] ^= 1
		}
	}
}

func isNull(out *vector.Vector, args []*vector.Vector) {
	clear(out.Words)
	for i, null := range args[0].Nulls {
		out.Words[i] = types.BoolWord(null)
	}
}

func same(out *vector.Vector, args []*vector.Vector) {
	equal(out, args)
	for i := range out.Words {
		if args[0].IsNull(i) != args[1].IsNull(i) {
			out.Words[i] = 0
		}
	}
}

// equality tests against a constant text as against a set of one.
func equality(invert bool) body {
	return specialized(func(c call) (body, error) {
		test := equal
		for i, arg := range c.args {
			if _, ok := arg.literal(); ok {
				constant := vector.New(arg.Type)
				constant.AppendValue(*arg.Const)
				isConstant := membership(constant)
				test = func(out *vector.Vector, args []*vector.Vector) { isConstant(out.Words, args[1-i]) }
			}
		}
		if invert {
			test = inverted(test)
		}
		return infallible(test), nil
	}).safe()
}

func equal(out *vector.Vector, args []*vector.Vector) {
	result, a, b := operands(out, args)
	switch args[0].Type.Ordering() {
	case types.ByBytes:
		equalSpans(result, args[0], args[1])
	case types.ByDouble:
		_, x, y := floatOperands(out, args)
		for i := range x {
			result[i] = types.BoolWord(x[i] == y[i]) | isNaN(x[i])&isNaN(y[i])
		}
	case types.ByWord, types.ByInt128, types.ByLength:
		if bothNarrow(args) {
			for i := range result {
				result[i] = types.BoolWord(a[i] == b[i])
			}
			return
		}
		fallthrough
	case types.ByCanonicalKey:
		for i := range result {
			result[i] = types.BoolWord(vector.Compare(args[0], i, args[1], i) == 0)
		}
	}
}

func isNaN(f float64) int64 { return types.BoolWord(f != f) }

// equalSpans compares the first eight bytes and the lengths without branching, which settles most rows.
func equalSpans(result []int64, a, b *vector.Vector) {
	aSpans, bSpans, aData, bData := a.Words[:len(result)], b.Words[:len(result)], a.Data, b.Data
	for i := range result {
		x, y := aSpans[i], bSpans[i]
		xAt, yAt, length := vector.SpanOffset(x), vector.SpanOffset(y), vector.SpanLength(x)
		if xAt+8 <= len(aData) && yAt+8 <= len(bData) {
			differ := (load(aData, xAt)^load(bData, yAt))&firstBytes(length) | uint64(x^y)>>32
			result[i] = types.BoolWord(differ == 0)
			if differ|uint64(types.BoolWord(length <= 8)) != 0 {
				continue
			}
		}
		result[i] = types.BoolWord(string(aData[xAt:xAt+length]) == string(bData[yAt:yAt+vector.SpanLength(y)]))
	}
}

func load(data []byte, at int) uint64 { return binary.LittleEndian.Uint64(data[at : at+8]) }

// firstBytes masks the first n bytes of a loaded word, or all of them. A table would cost a branch to bound n.
func firstBytes(n int) uint64 { return ^(^uint64(0) << (8 * uint(n))) }

func greater(out *vector.Vector, args []*vector.Vector) {
	less(out, []*vector.Vector{args[1], args[0]})
}

func less(out *vector.Vector, args []*vector.Vector) {
	result, a, b := operands(out, args)
	switch args[0].Type.Ordering() {
	case types.ByBytes:
		for i := range result {
			result[i] = types.BoolWord(args[0].Text(i) < args[1].Text(i))
		}
	case types.ByDouble:
		_, x, y := floatOperands(out, args)
		for i := range x {
			result[i] = types.BoolWord(x[i] < y[i]) | isNaN(y[i])&^isNaN(x[i])
		}
	case types.ByWord, types.ByInt128, types.ByLength:
		if bothNarrow(args) {
			wordloop.Less(result, a, b)
			return
		}
		fallthrough
	case types.ByCanonicalKey:
		for i := range result {
			result[i] = types.BoolWord(vector.Compare(args[0], i, args[1], i) < 0)
		}
	}
}
