package function

import (
	"cmp"

	"mrsql/internal/types"
)

// seriesOverloads give a series as a list.
func seriesOverloads(includesStop bool) []overload {
	b := texts(func(dst []byte, r row) []byte { return appendSeries(dst, r, includesStop) })
	return []overload{
		takes(tInt, tInt, tInt).optional(2).typed(givesIntegers).gives(tList, b),
		takes(tTimestamp, tTimestamp, tInterval).typed(givesType(types.ListOf(tTimestamp.Type()))).gives(tList, b),
	}
}

func seriesBounds(r row) (start, stop int64, step types.Period) {
	switch {
	case !r.has(1):
		return 0, r.int(0), types.Period{Micros: 1}
	case !r.has(2):
		return r.int(0), r.int(1), types.Period{Micros: 1}
	case r.args[2].Type.Kind == tInterval:
		return r.int(0), r.int(1), r.interval(2)
	default:
		return r.int(0), r.int(1), types.Period{Micros: r.int(2)}
	}
}

func appendSeries(dst []byte, r row, includesStop bool) []byte {
	value, stop, step := seriesBounds(r)
	direction := step.Length().Cmp(types.Int128{})
	for direction != 0 && len(dst) <= r.room {
		if side := cmp.Compare(value, stop); side == direction || side == 0 && !includesStop {
			break
		}
		dst = r.args[0].Type.AppendElement(dst, types.Datum{Word: value})

		following, ok := stepped(value, step)
		if !ok || cmp.Compare(following, value) != direction {
			break // past the range of the type, and so past the stop
		}
		value = following
	}
	return dst
}

func stepped(value int64, step types.Period) (following int64, ok bool) {
	if step.Months == 0 && step.Days == 0 {
		return value + step.Micros, true
	}
	following, err := AddInterval(value, step)
	return following, err == nil
}
