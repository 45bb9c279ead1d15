package function

import (
	"math"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// aMonday is 2000-01-03, and aNewYear is 2000-01-01.
const (
	aMonday  = 10959 * types.MicrosPerDay
	aNewYear = 10957 * types.MicrosPerDay
)

func truncate(unit types.Period) body {
	length, months := fixedLength(unit), int64(unit.Months)
	return fallible(func(out *vector.Vector, args []*vector.Vector) error {
		moments := args[1]
		if months != 0 {
			truncateToMonths(out.Words, moments.Words, months)
		} else {
			for i, micros := range moments.Words {
				out.Words[i] = spanStart(micros, aMonday, length)
			}
		}

		for i, start := range out.Words {
			if start > moments.Words[i] && !moments.IsNull(i) {
				return errTimeRange(tTimestamp)
			}
		}
		return nil
	})
}

// spanStart returns the start of the span that holds a moment, where spans of one length follow each
// other from origin. A start before the first timestamp wraps around, and so is after the moment.
func spanStart(moment, origin, length int64) int64 {
	phase, originPhase := floorMod(moment, length), floorMod(origin, length)
	elapsed := phase - originPhase
	if elapsed < 0 {
		elapsed += length
	}
	return moment - elapsed
}

func floorMod(a, b int64) int64 {
	rest := a % b
	return rest + b&(rest>>63)
}

// truncateToMonths consults the calendar once for each run of rows of one day, which logs are made of.
func truncateToMonths(result, moments []int64, months int64) {
	day, start := int64(math.MinInt64), int64(0)
	for i, micros := range moments {
		if dateOf(micros) != day {
			day, start = dateOf(micros), firstOfMonth(types.FloorDiv(monthOf(micros), months)*months)
		}
		result[i] = start * types.MicrosPerDay
	}
}

// bucket serves dates and timestamps, whose words count so many microseconds.
func bucket(word int64) body {
	return tryWords(func(r row) (start int64, err error) {
		if word != 1 && (!isTimestampDay(r.int(1)) || r.has(2) && !isTimestampDay(r.int(2))) {
			return 0, errTimeRange(tTimestamp)
		}
		width, moment, origin := r.interval(0), r.int(1)*word, int64(aMonday)
		if width.Months != 0 {
			origin = aNewYear
		}
		switch {
		case r.has(2) && r.args[2].Type.Kind == tInterval:
			return offsetBucket(width, moment, origin, r.interval(2))
		case r.has(2):
			origin = r.int(2) * word
		}
		start, err = bucketStart(width, moment, origin)
		return types.FloorDiv(start, word), err
	})
}

func offsetBucket(width types.Period, moment, origin int64, offset types.Period) (_ int64, err error) {
	moment, err = subtractInterval(moment, offset)
	if err != nil {
		return 0, err
	}
	moment, err = bucketStart(width, moment, origin)
	if err != nil {
		return 0, err
	}
	return AddInterval(moment, offset)
}

func bucketStart(width types.Period, moment, origin int64) (int64, error) {
	switch months, size := int64(width.Months), fixedLength(width); {
	case width.Length().Hi != 0 || size <= 0 || months != 0 && (width.Days != 0 || width.Micros != 0):
		return 0, fault.New(fault.Data, "the width of a time_bucket must be positive, and either months or days and time; %s is not",
			types.IntervalValue(width))
	case months != 0:
		first := monthOf(origin)
		return timestampOf(firstOfMonth(first+types.FloorDiv(monthOf(moment)-first, months)*months), 0)
	default:
		start := spanStart(moment, origin, size)
		if start > moment {
			return 0, errTimeRange(tTimestamp)
		}
		return start, nil
	}
}
