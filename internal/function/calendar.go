package function

import (
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/format/datetime"
	"mrsql/internal/types"
)

func calendarFunctions() []Function {
	return []Function{
		{
			Names:     "date_trunc datetrunc",
			Args:      "unit, timestamp",
			Doc:       "The start of the year, quarter, month, week (Monday), day, hour, minute or second.",
			Example:   "date_trunc('month', date '2024-02-29')",
			Result:    "2024-02-01 00:00:00",
			overloads: one(takes(tText, tTimestamp).gives(tTimestamp, withUnit(truncate))),
		},
		{
			Names: "time_bucket",
			Args:  "width, x[, origin or offset]",
			Doc: "The start of the span of that width which holds x. " +
				"Spans start at origin, or else on 2000-01-03, or 2000-01-01 if they are months.",
			Example: "time_bucket(interval 15 minute, timestamp '2024-01-31 08:29:00')",
			Result:  "2024-01-31 08:15:00",
			overloads: []overload{
				takes(tInterval, tDate, tDate).optional(1).gives(tDate, bucket(types.MicrosPerDay)),
				takes(tInterval, tTimestamp, tTimestamp).optional(1).gives(tTimestamp, bucket(1)),
				takes(tInterval, tTimestamp, tInterval).gives(tTimestamp, bucket(1)),
			},
		},
		{
			Names:     "date_diff datediff",
			Args:      "unit, start, end",
			Doc:       "How many of the unit's boundaries lie between two moments or times of day; for weeks, whole weeks.",
			Example:   "date_diff('month', date '2024-01-31', date '2024-02-01')",
			Result:    "1",
			overloads: differences(boundariesBetween),
		},
		{
			Names:     "date_sub datesub",
			Args:      "unit, start, end",
			Doc:       "How many whole units lie between two moments or times of day.",
			Example:   "date_sub('year', date '2000-06-01', date '2024-05-31')",
			Result:    "23",
			overloads: differences(unitsBetween),
		},
		{
			Names:     "date_add",
			Args:      "x, interval or days",
			Doc:       "The same as `+`.",
			Example:   "date_add(date '2024-02-28', 2)",
			Result:    "2024-03-01",
			overloads: timeSums(),
		},
		{
			Names:     "age",
			Args:      "[end, ]start",
			Doc:       "The years, months, days and time from start to end, or to the start of today.",
			Example:   "age(date '2024-03-05', date '2023-01-01')",
			Result:    "1 year 2 months 4 days",
			overloads: one(takes(tTimestamp, tTimestamp).gives(tInterval, intervals(ageBetween))),
		},
		{
			Names:     "last_day",
			Args:      "date",
			Doc:       "The last day of the month.",
			Example:   "last_day(date '2024-02-10')",
			Result:    "2024-02-29",
			overloads: one(takes(tTimestamp).gives(tDate, words(lastDay))),
		},
		{
			Names:   "days_in_month",
			Args:    "date",
			Doc:     "The number of days in its month.",
			Example: "days_in_month(date '2024-02-10')",
			Result:  "29",
			Class:   Macro,
			Arity:   exactly(1),
			expand:  expandDaysInMonth,
		},
		{
			Names:     "dayname",
			Args:      "date",
			Doc:       "The English name of the weekday.",
			Example:   "dayname(date '2024-01-31')",
			Result:    "Wednesday",
			overloads: one(takes(tTimestamp).gives(tText, texts(dayName))),
		},
		{
			Names:     "monthname",
			Args:      "date",
			Doc:       "The English name of the month.",
			Example:   "monthname(date '2024-01-31')",
			Result:    "January",
			overloads: one(takes(tTimestamp).gives(tText, texts(monthName))),
		},
	}
}

func ageBetween(r row) (types.Period, error) { return age(r.int(0), r.int(1)) }

func lastDay(r row) int64 { return firstOfMonth(monthOf(r.int(0))+1) - 1 }

func dayName(dst []byte, r row) []byte {
	return append(dst, datetime.DayNames[datetime.Weekday(dateOf(r.int(0)))]...)
}

func monthName(dst []byte, r row) []byte {
	_, month := yearAndMonth(monthOf(r.int(0)))
	return append(dst, datetime.MonthNames[month-1]...)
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
	return specialized(func(c call) (body, error) {
		name, err := c.setting(0, "unit")
		if err != nil || c.args[0].Const.Null {
			return choose(types.Period{Micros: 1}), err
		}
		unit, ok := datetime.Unit(name)
		if !ok {
			return body{}, fault.New(fault.Query, "unknown unit of time '%s'; "+
				"use year, quarter, month, week, day, hour, minute, second, millisecond or microsecond", name)
		}
		return choose(unit), nil
	}).safe()
}

// fixedLength returns the microseconds of a unit that has no months.
func fixedLength(unit types.Period) int64 { return int64(unit.Length().Lo) }

func expandDaysInMonth(args ...Term) Term { return callOf("day", callOf("last_day", args...)) }
