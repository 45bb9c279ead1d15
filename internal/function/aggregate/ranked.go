package aggregate

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// ranked finds a group's values by rank. They are kept as elements of a list, or if they are words, as
// the eight bytes that order such an element, which then stand in place of spans.
type ranked struct {
	values
	of       types.Type
	areWords bool
	// No word up to the rank selected is greater than any after it.
	selected int
	element  [types.WordElementSize]byte
}

// ofRanked returns an accumulator that finishes each group from its ranked values.
func ofRanked(t types.Type, finish func(result *vector.Vector, i int, r *ranked)) accumulator {
	r := &ranked{of: t, areWords: t.Layout() == types.OneWord}
	r.element[0] = types.MarkValue
	c := collection{encode: (*vector.Vector).AppendElement, finish: func(result *vector.Vector, i int, v values) {
		r.values, r.selected = v, -1
		if !r.areWords {
			slices.SortFunc(v.spans, r.compare)
		}
		finish(result, i, r)
	}}
	if r.areWords {
		return &wordCollection{collection: c, doubles: t.Kind == types.Double}
	}
	return &c
}

// compare orders two entries of spans.
func (r *ranked) compare(a, b int64) int {
	const negativeZero = -1
	switch {
	case r.of.Kind == types.Double && min(a, b) == negativeZero && max(a, b) == 0:
		return 0
	case r.areWords:
		return cmp.Compare(a, b)
	default:
		return r.of.CompareElements(r.bytes(a), r.bytes(b))
	}
}

// nth returns the value of a rank, from 0. It holds until the next call.
func (r *ranked) nth(rank int) []byte {
	switch {
	case !r.areWords:
	case rank == r.selected+1:
		rest := r.spans[rank:]
		lowest := slices.Index(rest, slices.Min(rest))
		rest[0], rest[lowest] = rest[lowest], rest[0]
	default:
		selectNth(r.spans, rank)
	}
	r.selected = rank
	return r.at(rank)
}

// sort makes at as good as nth.
func (r *ranked) sort() {
	if r.areWords {
		slices.Sort(r.spans)
	}
}

func (r *ranked) at(k int) []byte {
	if !r.areWords {
		return r.bytes(r.spans[k])
	}
	binary.BigEndian.PutUint64(r.element[1:], uint64(r.spans[k]^math.MinInt64))
	return r.element[:]
}

// selectNth puts at words[rank] what sorting would, in linear expected time.
func selectNth(words []int64, rank int) {
	const fewWords = 16
	for len(words) > fewWords {
		a, b, c := words[rand.IntN(len(words))], words[len(words)/2], words[rand.IntN(len(words))]
		pivot := max(min(a, b), min(max(a, b), c))
		front := moveToFront(words, pivot)
		if front == 0 { // the pivot is the least, and its repeats must be set aside for any progress
			if pivot == math.MaxInt64 {
				return
			}
			front = moveToFront(words, pivot+1)
			if rank < front {
				return
			}
		}
		if rank < front {
			words = words[:front]
		} else {
			words, rank = words[front:], rank-front
		}
	}
	slices.Sort(words)
}

// moveToFront moves and counts the words below a limit. It does not branch on them, as no branch could be predicted.
func moveToFront(words []int64, limit int64) (moved int) {
	for k, word := range words {
		words[k], words[moved] = words[moved], word
		moved += int(types.BoolWord(word < limit))
	}
	return moved
}

func newQuantile(f Function) accumulator {
	quantiles := f.Quantiles()
	return ofRanked(f.Args[0], func(result *vector.Vector, i int, r *ranked) {
		// Set fails only where nth does.
		_ = quantiles.Set(result, i, len(r.spans), func(rank int) ([]byte, error) { return r.nth(rank), nil })
	})
}

func newMode(f Function) accumulator {
	return ofRanked(f.Args[0], func(result *vector.Vector, i int, r *ranked) {
		r.sort()
		best, most, start := 0, 0, 0
		for k, span := range r.spans {
			if r.compare(span, r.spans[start]) != 0 {
				start = k
			}
			if k-start > most {
				best, most = start, k-start
			}
		}
		result.ReadElement(i, r.at(best))
	})
}

func newDeviation(f Function) accumulator {
	if f.Args[0] != doubleType {
		return newTimeDeviation(f.Args[0])
	}
	numbers := vector.New(doubleType)
	return ofRanked(doubleType, func(result *vector.Vector, i int, r *ranked) {
		r.sort()
		numbers.Reset(len(r.spans))
		for k := range r.spans {
			numbers.ReadElement(k, r.at(k))
		}
		distances := numbers.Floats()
		centre := middle(distances)
		for k, x := range distances {
			distances[k] = math.Abs(x - centre)
		}
		slices.Sort(distances)
		result.Floats()[i] = middle(distances)
	})
}

func middle(sorted []float64) float64 {
	return between(sorted[(len(sorted)-1)/2], sorted[len(sorted)/2], 0.5)
}

// newTimeDeviation is newDeviation for times, timestamps and intervals, whose distances are intervals.
func newTimeDeviation(t types.Type) accumulator {
	var lengths []types.Int128
	middleLength := func() types.Int128 {
		slices.SortFunc(lengths, types.Int128.Cmp)
		return partWay(lengths[(len(lengths)-1)/2], lengths[len(lengths)/2], 0.5)
	}
	return ofRanked(t, func(result *vector.Vector, i int, r *ranked) {
		lengths = lengths[:0]
		for k := range r.spans {
			value, _ := t.ReadElement(r.at(k))
			lengths = append(lengths, value.Interval().Length())
		}
		centre := middleLength()
		for k, length := range lengths {
			lengths[k] = length.Sub(centre)
			if length.Cmp(centre) < 0 {
				lengths[k] = centre.Sub(length)
			}
		}
		result.SetInterval(i, periodOfLength(middleLength()))
	})
}
