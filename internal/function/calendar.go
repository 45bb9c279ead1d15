package function

import (
	"math"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/format/datetime"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func calendarFunctions() []Function {
	return []Function{
		{Names: "date_trunc datetrunc", Args: "unit, timestamp", Doc: "The start of the year, quarter, month, week (Monday), day, hour, minute or second.",
			Example: "date_trunc('month', date '2024-02-29')", Result: "2024-02-01 00:00:00",
			overloads: one(takes(tText, tTimestamp).gives(tTimestamp, withUnit(truncate)))},
		{Names: "time_bucket", Args: "width, x[, origin or offset]", Doc: "The start of the span of that width which holds x. Spans start at origin, or else on 2000-01-03, or 2000-01-01 if they are months.",
			Example: "time_bucket(interval 15 minute, timestamp '2024-01-31 08:29:00')", Result: "2024-01-31 08:15:00",
			overloads: []overload{
				takes(tInterval, tDate, tDate).optional(1).gives(tDate, bucket(types.MicrosPerDay)),
				takes(tInterval, tTimestamp, tTimestamp).optional(1).gives(tTimestamp, bucket(1)),
				takes(tInterval, tTimestamp, tInterval).gives(tTimestamp, bucket(1)),
			}},
		{Names: "date_diff datediff", Args: "unit, start, end", Doc: "How many of the unit's boundaries lie between two moments or times of day; for weeks, whole weeks.",
			Example: "date_diff('month', date '2024-01-31', date '2024-02-01')", Result: "1", overloads: differences(boundariesBetween)},
		{Names: "date_sub datesub", Args: "unit, start, end", Doc: "How many whole units lie between two moments or times of day.",
			Example: "date_sub('year', date '2000-06-01', date '2024-05-31')", Result: "23", overloads: differences(unitsBetween)},
		{Names: "date_add", Args: "x, interval or days", Doc: "The same as `+`.", Example: "date_add(date '2024-02-28', 2)", Result: "2024-03-01", overloads: timeSums()},
		{Names: "age", Args: "[end, ]start", Doc: "The years, months, days and time from start to end, or to the start of today.", Example: "age(date '2024-03-05', date '2023-01-01')", Result: "1 year 2 months 4 days",
			overloads: one(takes(tTimestamp, tTimestamp).gives(tInterval, intervals(func(r row) (types.Period, error) { return age(r.int(0), r.int(1)) })))},
		{Names: "last_day", Args: "date", Doc: "The last day of the month.", Example: "last_day(date '2024-02-10')", Result: "2024-02-29",
			overloads: one(takes(tTimestamp).gives(tDate, words(func(r row) int64 { return firstOfMonth(monthOf(r.int(0))+1) - 1 })))},
		{Names: "dayname", Args: "date", Doc: "The English name of the weekday.", Example: "dayname(date '2024-01-31')", Result: "Wednesday",
			overloads: one(takes(tTimestamp).gives(tText, texts(func(dst []byte, r row) []byte {
				return append(dst, datetime.DayNames[datetime.Weekday(dateOf(r.int(0)))]...)
			})))},
		{Names: "monthname", Args: "date", Doc: "The English name of the month.", Example: "monthname(date '2024-01-31')", Result: "January",
			overloads: one(takes(tTimestamp).gives(tText, texts(func(dst []byte, r row) []byte {
				_, month := yearAndMonth(monthOf(r.int(0)))
				return append(dst, datetime.MonthNames[month-1]...)
			})))},
	}
}

// differences declares a count of units between two moments. A time of day counts as one on 1970-01-01.
func differences(count func(unit types.Period) body) []overload {
	return []overload{
		takes(tText, tTimestamp, tTimestamp).gives(tInt, withUnit(count)),
		takes(tText, tTime, tTime).typed(unitWithinDay).gives(tInt, withUnit(count)),
	}
}

func unitWithinDay(s *Signature, args []Arg) error {
	name, _ := args[0].literal()
	if unit, _ := datetime.Unit(strings.ToLower(name)); unit.Months != 0 || unit.Days != 0 {
		return fault.New(fault.Query, "%s of two times of day takes an hour or less as its unit, not %s", s.Name, quote(name))
	}
	return nil
}

func dateOf(micros int64) int64 { return types.FloorDiv(micros, types.MicrosPerDay) }

// monthOf counts months from January of the year 0.
func monthOf(micros int64) int64 {
	year, month, _ := types.CivilFromDays(dateOf(micros))
	return int64(year)*12 + int64(month-1)
}

func firstOfMonth(months int64) int64 {
	year, month := yearAndMonth(months)
	return types.DaysFromCivil(year, month, 1)
}

// withUnit makes a body for a function whose first argument names a unit of time.
func withUnit(choose func(unit types.Period) body) body {
	return special(func(c call) (body, error) {
		name, err := c.setting(0, "unit")
		if err != nil || c.args[0].Const.Null {
			return choose(types.Period{Micros: 1}), err
		}
		unit, ok := datetime.Unit(name)
		if !ok {
			return body{}, fault.New(fault.Query, "unknown unit of time '%s'; use year, quarter, month, week, day, hour, minute, second, millisecond or microsecond", name)
		}
		return choose(unit), nil
	}).safe()
}

// fixedLength returns the microseconds of a unit that has no months.
func fixedLength(unit types.Period) int64 { return int64(unit.Length().Lo) }

// aMonday is 2000-01-03, and aNewYear is 2000-01-01.
const (
	aMonday  = 10959 * types.MicrosPerDay
	aNewYear = 10957 * types.MicrosPerDay
)

func truncate(unit types.Period) body {
	length, months := fixedLength(unit), int64(unit.Months)
	return partial(func(out *vector.Vector, args []*vector.Vector) error {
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
	if moment, err = subtractInterval(moment, offset); err != nil {
		return 0, err
	}
	if moment, err = bucketStart(width, moment, origin); err != nil {
		return 0, err
	}
	return AddInterval(moment, offset)
}

func bucketStart(width types.Period, moment, origin int64) (int64, error) {
	switch months, size := int64(width.Months), fixedLength(width); {
	case width.Length().Hi != 0 || size <= 0 || months != 0 && (width.Days != 0 || width.Micros != 0):
		return 0, fault.New(fault.Data, "the width of a time_bucket must be positive, and either months or days and time; %s is not", types.IntervalValue(width))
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

func boundariesBetween(unit types.Period) body {
	length, months := fixedLength(unit), int64(unit.Months)
	return tryWords(func(r row) (int64, error) {
		start, end := r.int(1), r.int(2)
		switch {
		case months != 0:
			return types.FloorDiv(monthOf(end), months) - types.FloorDiv(monthOf(start), months), nil
		case unit.Days != 0:
			return (dateOf(end) - dateOf(start)) / int64(unit.Days), nil
		default:
			return countOfUnits(distance(types.FloorDiv(start, length), types.FloorDiv(end, length)))
		}
	})
}

func distance(start, end int64) types.Int128 {
	return types.Int128From(end).Sub(types.Int128From(start))
}

func countOfUnits(count types.Int128) (int64, error) {
	if !count.IsInt64() {
		return 0, fault.New(fault.Data, "overflow: the microseconds between two moments do not fit in a BIGINT; count milliseconds")
	}
	return int64(count.Lo), nil
}

func unitsBetween(unit types.Period) body {
	length := types.Int128From(fixedLength(unit))
	return tryWords(func(r row) (int64, error) {
		start, end := r.int(1), r.int(2)
		if unit.Months != 0 {
			return wholeMonths(start, end) / int64(unit.Months), nil
		}
		count, _ := distance(start, end).QuoRem(length)
		return countOfUnits(count)
	})
}

func wholeMonths(start, end int64) int64 {
	if end < start {
		return -wholeMonths(end, start)
	}
	months := monthOf(end) - monthOf(start)
	if reached, err := AddInterval(start, types.Period{Months: int32(months)}); err != nil || reached > end {
		months--
	}
	return months
}

// age subtracts part by part, borrowing days from the month of start.
func age(end, start int64) (types.Period, error) {
	if end < start {
		p, _ := age(start, end)
		return addPeriods(types.Period{}, p, -1)
	}
	first := monthOf(start)
	months := monthOf(end) - first
	rest := (end - firstOfMonth(monthOf(end))*types.MicrosPerDay) - (start - firstOfMonth(first)*types.MicrosPerDay)
	if rest < 0 {
		months, rest = months-1, rest+int64(types.DaysInMonth(yearAndMonth(first)))*types.MicrosPerDay
	}
	return types.Period{Months: int32(months), Days: int32(rest / types.MicrosPerDay), Micros: rest % types.MicrosPerDay}, nil
}
