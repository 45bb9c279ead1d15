package function

import (
	"fmt"
	"math/bits"

	"mrsql/internal/fault"
)

func bitOperators() []Function {
	pair := takes(tInt, tInt)
	return []Function{
		{
			Names:     "&",
			Args:      "a & b",
			Doc:       "The bits set in both.",
			Example:   "6 & 3",
			Result:    "2",
			overloads: one(pair.gives(tInt, words(bitAnd))),
		},
		{
			Names:     "|",
			Args:      "a | b",
			Doc:       "The bits set in either.",
			Example:   "6 | 3",
			Result:    "7",
			overloads: one(pair.gives(tInt, words(bitOr))),
		},
		{
			Names:     "~",
			Args:      "~a",
			Doc:       "The bits that are not set.",
			Example:   "~5",
			Result:    "-6",
			overloads: one(takes(tInt).gives(tInt, words(bitNot))),
		},
		{
			Names:     "<<",
			Args:      "a << n",
			Doc:       "a shifted n bits to the left.",
			Example:   "1 << 4",
			Result:    "16",
			overloads: one(pair.gives(tInt, tryWords(shiftLeft))),
		},
		{
			Names:     ">>",
			Args:      "a >> n",
			Doc:       "a shifted n bits to the right; 0 unless n is from 0 to 63.",
			Example:   "-8 >> 1",
			Result:    "-4",
			overloads: one(pair.gives(tInt, words(shiftRight))),
		},
		{
			Names:     "xor",
			Args:      "a, b",
			Doc:       "The bits set in just one.",
			Example:   "xor(6, 3)",
			Result:    "5",
			overloads: one(pair.gives(tInt, words(bitXor))),
		},
		{
			Names:     "bit_count",
			Args:      "a",
			Doc:       "How many of the 64 bits are set.",
			Example:   "bit_count(7)",
			Result:    "3",
			overloads: one(takes(tInt).gives(tInt, words(bitCount))),
		},
	}
}

func bitAnd(r row) int64 { return r.int(0) & r.int(1) }

func bitOr(r row) int64 { return r.int(0) | r.int(1) }

func bitNot(r row) int64 { return ^r.int(0) }

func bitXor(r row) int64 { return r.int(0) ^ r.int(1) }

func bitCount(r row) int64 { return int64(bits.OnesCount64(uint64(r.int(0)))) }

func shiftLeft(r row) (int64, error) {
	x, n := r.int(0), r.int(1)
	switch {
	case x < 0 || n < 0:
		return 0, fault.New(fault.Data, "cannot compute %d << %d: neither may be negative", x, n)
	case x<<n>>n != x:
		return 0, errOverflow(tInt.Type(), fmt.Sprintf("%d << %d", x, n))
	default:
		return x << n, nil
	}
}

func shiftRight(r row) int64 {
	if n := uint64(r.int(1)); n < 64 {
		return r.int(0) >> n
	}
	return 0
}
