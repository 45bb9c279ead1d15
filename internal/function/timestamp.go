package function

import (
	"math"
	"time"

	"mrsql/internal/fault"
	"mrsql/internal/types"
)

func timestampFunctions() []Function {
	return []Function{
		{
			Names:      "now current_timestamp get_current_timestamp transaction_timestamp localtimestamp current_localtimestamp",
			Doc:        "The time in UTC at which the statement is read, the same in all its uses.",
			Example:    "now() > date '2024-01-01'",
			Result:     "true",
			readsClock: true,
			overloads:  one(takes().gives(tTimestamp, words(now))),
		},
		{
			Names:      "current_date today",
			Doc:        "The date in UTC.",
			Example:    "today() > date '2024-01-01'",
			Result:     "true",
			readsClock: true,
			overloads:  one(takes().gives(tDate, words(currentDate))),
		},
		{
			Names:      "current_time get_current_time localtime",
			Doc:        "The time of day in UTC.",
			Example:    "get_current_time() >= time '00:00:00'",
			Result:     "true",
			readsClock: true,
			overloads:  one(takes().gives(tTime, words(currentTime))),
		},
		{
			Names: "strftime",
			Args:  "timestamp, format",
			Doc: "The timestamp as text, by the codes `%Y %y %m %b %B %d %e %j %a %A %u %w %U %W %V %G %H %I %p " +
				"%M %S %g %f %n %z`; `%-d` has no leading zero.",
			Example: "strftime(date '2024-01-31', '%d.%m.%Y')",
			Result:  "31.01.2024",
			overloads: []overload{
				takes(tTimestamp, tText).gives(tText, strftime(0, 1)),
				takes(tText, tTimestamp).gives(tText, strftime(1, 0)),
			},
		},
		{
			Names:     "strptime",
			Args:      "text, format or formats",
			Doc:       "The text read by the codes of strftime, by the first format that fits. An offset gives UTC.",
			Example:   "strptime('31/Jan/2024:09:15:00 +0100', '%d/%b/%Y:%H:%M:%S %z')",
			Result:    "2024-01-31 08:15:00",
			overloads: strptime(false),
		},
		{
			Names:     "try_strptime",
			Args:      "text, format or formats",
			Doc:       "As strptime, but NULL where no format fits.",
			Example:   "try_strptime('soon', '%Y')",
			Result:    "NULL",
			overloads: strptime(true),
		},
		{
			Names:     "make_date",
			Args:      "year, month, day",
			Doc:       "That date.",
			Example:   "make_date(2024, 2, 29)",
			Result:    "2024-02-29",
			overloads: one(takes(tInt, tInt, tInt).gives(tDate, tryWords(makeDate))),
		},
		{
			Names:     "make_time",
			Args:      "hour, minute, seconds",
			Doc:       "That time.",
			Example:   "make_time(8, 15, 1.5)",
			Result:    "08:15:01.5",
			overloads: one(takes(tInt, tInt, tDouble).gives(tTime, tryWords(makeTime))),
		},
		{
			Names:   "make_timestamp",
			Args:    "year, month, day, hour, minute, seconds",
			Doc:     "That timestamp; with one argument, so many microseconds after 1970 began.",
			Example: "make_timestamp(2024, 1, 31, 8, 15, 0)",
			Result:  "2024-01-31 08:15:00",
			overloads: []overload{
				takes(tInt, tInt, tInt, tInt, tInt, tDouble).gives(tTimestamp, tryWords(makeTimestamp)),
				fromEpoch(1),
			},
		},
		{
			Names:   "to_timestamp from_unixtime",
			Args:    "seconds",
			Doc:     "So many seconds after 1970 began.",
			Example: "to_timestamp(1706688900.5)",
			Result:  "2024-01-31 08:15:00.5",
			overloads: []overload{
				fromEpoch(types.MicrosPerSecond),
				takes(tDouble).gives(tTimestamp, tryWords(fromEpochSeconds)),
			},
		},
		{
			Names:     "epoch_ms",
			Args:      "timestamp or milliseconds",
			Doc:       "A timestamp as milliseconds since 1970, or those as a timestamp.",
			Example:   "epoch_ms(1706688900000)",
			Result:    "2024-01-31 08:15:00",
			overloads: append(toEpoch(1000), fromEpoch(1000)),
		},
		{
			Names:     "make_timestamp_ms",
			Args:      "milliseconds",
			Doc:       "So many milliseconds after 1970 began.",
			Example:   "make_timestamp_ms(1500)",
			Result:    "1970-01-01 00:00:01.5",
			overloads: one(fromEpoch(1000)),
		},
		{
			Names:     "epoch_us",
			Args:      "timestamp",
			Doc:       "Microseconds since 1970.",
			Example:   "epoch_us(timestamp '1970-01-01 00:00:02')",
			Result:    "2000000",
			overloads: toEpoch(1),
		},
	}
}

func now(row) int64 { return time.Now().UnixMicro() }

func currentDate(r row) int64 { return dateOf(now(r)) }

func currentTime(r row) int64 { return now(r) % types.MicrosPerDay }

func makeDate(r row) (int64, error) {
	year, month, day := int(bounded(r.int(0))), int(bounded(r.int(1))), int(bounded(r.int(2)))
	if month < 1 || month > 12 || day < 1 || day > types.DaysInMonth(year, month) {
		return 0, fault.New(fault.Data, "there is no date %d-%d-%d", r.int(0), r.int(1), r.int(2))
	}
	return addDays(types.DaysFromCivil(year, month, day), 0)
}

func makeTime(r row) (int64, error) {
	hour, minute, seconds := r.int(0), r.int(1), r.float(2)
	if inRange := uint64(hour) < 24 && uint64(minute) < 60 && 0 <= seconds && seconds <= 60; !inRange {
		return 0, fault.New(fault.Data, "there is no time %d:%d:%v", hour, minute, seconds)
	}
	return (hour*60+minute)*types.MicrosPerMinute + int64(math.Round(seconds*types.MicrosPerSecond)), nil
}

func makeTimestamp(r row) (int64, error) {
	days, err := makeDate(r)
	if err != nil {
		return 0, err
	}
	micros, err := makeTime(row{&callInput{args: r.args[3:]}, r.i})
	if err != nil {
		return 0, err
	}
	return timestampOf(days, micros)
}

// fromEpoch reads a count of units of so many microseconds.
func fromEpoch(unit int64) overload {
	perDay := types.MicrosPerDay / unit
	return takes(tInt).gives(tTimestamp, tryWords(func(r row) (int64, error) { return timestampOf(r.int(0)/perDay, r.int(0)%perDay*unit) }))
}

func fromEpochSeconds(r row) (int64, error) {
	micros := math.RoundToEven(r.float(0) * types.MicrosPerSecond)
	if math.IsNaN(micros) || math.Abs(micros) >= 1<<63 {
		return 0, errTimeRange(tTimestamp)
	}
	return timestampOf(0, int64(micros))
}

func toEpoch(unit int64) []overload {
	length := types.Int128From(unit)
	return []overload{
		takes(tTimestamp).gives(tInt, words(func(r row) int64 { return types.FloorDiv(r.int(0), unit) })),
		takes(tInterval).gives(tInt, exactRows(func(_ types.Int128, r row) types.Int128 {
			count, _ := r.interval(0).Length().QuoRem(length)
			return count
		})),
	}
}
