package aggregate

import (
	"bytes"
	"math"
	"slices"
	"time"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// OtherBin returns, as an element, the key under which a histogram counts the values that fit none of its bins.
// It is nil for a type that has no such key.
func OtherBin(t types.Type) []byte {
	lastMoment := time.Date(9999, time.December, 31, 23, 59, 59, 999_999_000, time.UTC).UnixMicro()
	var other types.Datum
	switch t.Kind {
	case types.Int:
		other.Word = math.MaxInt64
	case types.Double:
		other = types.DoubleValue(math.Inf(1)).Datum()
	case types.Date:
		other.Word = lastMoment / types.MicrosPerDay
	case types.Time:
		other.Word = types.MicrosPerDay - 1
	case types.Timestamp:
		other.Word = lastMoment
	case types.Struct:
		other.Bytes = bytes.Repeat([]byte{types.MarkNullLast}, len(t.Fields()))
	case types.Text, types.Blob, types.List:
	case types.Null, types.Bool, types.Decimal, types.Interval, types.Map, types.JSON:
		return nil
	}
	return t.AppendElement(nil, other)
}

// binsSignature takes a value and a constant list of its type.
func binsSignature(f *Function, args []Arg) bool {
	if len(args) != 2 || args[1].Const == nil || args[1].Const.Null || !histogramSignature(f, args[:1]) {
		return false
	}
	t := args[0].Type
	if args[1].Type != types.ListOf(t) || OtherBin(t) == nil {
		return false
	}
	for bin := range args[1].Type.Elements([]byte(args[1].Const.Text)) {
		if bin.Null {
			return false
		}
	}
	f.Params = []types.Value{*args[1].Const}
	return true
}

func optionalBinsSignature(f *Function, args []Arg) bool {
	return histogramSignature(f, args) || binsSignature(f, args)
}

// binned is a tally of the numbers of the bins in which the values fall. The number after the last is for the others.
type binned struct {
	accumulator
	bins  []bin
	other []byte
	// exact bins hold only their own value; others, all from the bin before up to it.
	exact   bool
	key     []byte
	numbers *vector.Vector
}

type bin struct{ key, element []byte }

func newHistogram(exact bool) func(Function) accumulator {
	return func(f Function) accumulator {
		if len(f.Params) == 0 {
			return newTally((*tally).histogram)(f)
		}
		b := &binned{exact: exact, other: OtherBin(f.Args[0]), numbers: vector.New(intType)}
		b.accumulator = newTally(b.finish)(f)
		given := vector.New(f.Args[0])
		given.AppendElements([]byte(f.Params[0].Text))
		for i := range given.Len() {
			b.bins = append(b.bins, bin{given.AppendKey(nil, i, vector.Order{}), given.AppendElement(nil, i)})
		}
		slices.SortFunc(b.bins, func(x, y bin) int { return bytes.Compare(x.key, y.key) })
		b.bins = slices.CompactFunc(b.bins, func(x, y bin) bool { return bytes.Equal(x.key, y.key) })
		return b
	}
}

func (b *binned) Update(groups []int32, args []*vector.Vector) error {
	b.numbers.Reset(len(groups))
	for i := range groups {
		if args[0].IsNull(i) {
			b.numbers.SetNull(i)
			continue
		}
		b.key = args[0].AppendKey(b.key[:0], i, vector.Order{})
		number, found := slices.BinarySearchFunc(b.bins, b.key, func(x bin, key []byte) int { return bytes.Compare(x.key, key) })
		if b.exact && !found {
			number = len(b.bins)
		}
		b.numbers.Words[i] = int64(number)
	}
	return b.accumulator.Update(groups, []*vector.Vector{b.numbers})
}

func (b *binned) finish(t *tally, result *vector.Vector, i int, entries []tallied) {
	if len(entries) == 0 {
		result.SetNull(i)
		return
	}
	counts := make([]int64, len(b.bins)+1)
	for _, entry := range entries {
		number, _ := intType.ReadElement(t.bytes(entry.element))
		counts[number.Word] = entry.count
	}
	start := len(result.Data)
	for k, bin := range b.bins {
		result.Data = appendCount(result.Data, bin.element, counts[k])
	}
	if others := counts[len(b.bins)]; others > 0 {
		result.Data = appendCount(result.Data, b.other, others)
	}
	result.Words[i] = vector.Span(start, len(result.Data)-start)
}
