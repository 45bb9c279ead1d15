package function

import (
	"slices"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/format/datetime"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// part is a number that date_part takes from a date, a time or an interval. Each is also a function.
type part struct {
	names, doc string
	// sample is the part of sampleMoment.
	sample string
	// ofDays, for a part of the calendar, replaces dates by their parts.
	ofDays func(days []int64)
	// A part of the clock counts units within a larger one.
	unit, within int64
	ofPeriod     func(p types.Period) int64
}

const sampleMoment = "timestamp '2024-12-30 08:15:42.5'"

func parts() []part {
	months := func(per int32) func(types.Period) int64 {
		return func(p types.Period) int64 { return int64(p.Months / per) }
	}
	return []part{
		{
			names:    "year",
			doc:      "The year.",
			sample:   "2024",
			ofDays:   years,
			ofPeriod: months(12),
		},
		{
			names:    "quarter",
			doc:      "The quarter, from 1.",
			sample:   "4",
			ofDays:   quarters,
			ofPeriod: quarterOfPeriod,
		},
		{
			names:    "month",
			doc:      "The month, from 1.",
			sample:   "12",
			ofDays:   monthsOfYear,
			ofPeriod: monthOfPeriod,
		},
		{
			names:    "day dayofmonth",
			doc:      "The day of the month.",
			sample:   "30",
			ofDays:   daysOfMonth,
			ofPeriod: dayOfPeriod,
		},
		{
			names:  "dayofweek weekday dow",
			doc:    "0 for Sunday, up to 6.",
			sample: "1",
			ofDays: eachDay(datetime.Weekday),
		},
		{
			names:  "isodow",
			doc:    "1 for Monday, up to 7.",
			sample: "1",
			ofDays: eachDay(datetime.ISOWeekday),
		},
		{
			names:  "dayofyear doy",
			doc:    "The day of the year, from 1.",
			sample: "365",
			ofDays: eachDay(datetime.DayOfYear),
		},
		{
			names:  "week weekofyear",
			doc:    "The ISO week.",
			sample: "1",
			ofDays: eachWeek(0, 1),
		},
		{
			names:  "isoyear",
			doc:    "The year of the ISO week.",
			sample: "2025",
			ofDays: eachWeek(1, 0),
		},
		{
			names:  "yearweek",
			doc:    "The ISO year times 100, plus the week.",
			sample: "202501",
			ofDays: eachWeek(100, 1),
		},
		{
			names:    "decade",
			doc:      "The year divided by 10.",
			sample:   "202",
			ofDays:   eachYear(0, 10),
			ofPeriod: months(120),
		},
		{
			names:    "century",
			doc:      "The century.",
			sample:   "21",
			ofDays:   eachYear(99, 100),
			ofPeriod: months(1200),
		},
		{
			names:    "millennium",
			doc:      "The millennium.",
			sample:   "3",
			ofDays:   eachYear(999, 1000),
			ofPeriod: months(12000),
		},
		{
			names:  "era",
			doc:    "1 from the year 1 on, and 0 before.",
			sample: "1",
			ofDays: eras,
		},
		{
			names:  "hour",
			doc:    "The hour.",
			sample: "8",
			unit:   types.MicrosPerHour,
			within: 1<<63 - 1,
		},
		{
			names:  "minute",
			doc:    "The minute.",
			sample: "15",
			unit:   types.MicrosPerMinute,
			within: types.MicrosPerHour,
		},
		{
			names:  "second",
			doc:    "The whole seconds.",
			sample: "42",
			unit:   types.MicrosPerSecond,
			within: types.MicrosPerMinute,
		},
		{
			names:  "millisecond",
			doc:    "The seconds and their fraction, in milliseconds.",
			sample: "42500",
			unit:   1000,
			within: types.MicrosPerMinute,
		},
		{
			names:  "microsecond",
			doc:    "The seconds and their fraction, in microseconds.",
			sample: "42500000",
			unit:   1,
			within: types.MicrosPerMinute,
		},
	}
}

func quarterOfPeriod(p types.Period) int64 { return int64(p.Months%12/3 + 1) }

func monthOfPeriod(p types.Period) int64 { return int64(p.Months % 12) }

func dayOfPeriod(p types.Period) int64 { return int64(p.Days) }

var temporalKinds = []types.Kind{tDate, tTimestamp, tTime, tInterval}

func datePartFunctions() []Function {
	datePart := Function{
		Names:   "date_part datepart extract",
		Args:    "part, x",
		Doc:     "The part of that name, which is any function below; a list of names gives a struct. Also `EXTRACT(part FROM x)`.",
		Example: "date_part('year', date '2024-12-30')",
		Result:  "2024",
	}
	epoch := Function{
		Names:   "epoch",
		Args:    "x",
		Doc:     "Seconds since 1970, since midnight, or in an interval.",
		Example: "epoch(" + sampleMoment + ")",
		Result:  "1735546542.5",
	}
	for _, kind := range temporalKinds {
		datePart.overloads = append(datePart.overloads,
			takes(tText, kind).typed(namedPartType).gives(tInt, specialized(namedPart).safe()),
			takes(tList, kind).typed(givesParts).gives(tStruct, specialized(namedParts).safe()))
		epoch.overloads = append(epoch.overloads, takes(kind).gives(tDouble, floats(epochSeconds)))
	}
	julian := Function{
		Names:     "julian",
		Args:      "x",
		Doc:       "The Julian day, with the time as its fraction.",
		Example:   "julian(timestamp '2000-01-01 12:00:00')",
		Result:    "2451545.5",
		overloads: one(takes(tTimestamp).gives(tDouble, floats(julianDay))),
	}
	functions := []Function{datePart, epoch, julian}
	for _, p := range parts() {
		name, _, _ := strings.Cut(p.names, " ")
		f := Function{
			Names:   p.names,
			Args:    "x",
			Doc:     p.doc,
			Example: name + "(" + sampleMoment + ")",
			Result:  p.sample,
		}
		for _, kind := range temporalKinds {
			if p.isOf(kind) {
				f.overloads = append(f.overloads, takes(kind).gives(tInt, infallible(p.extract)))
			}
		}
		functions = append(functions, f)
	}
	return functions
}

func (p part) isOf(kind types.Kind) bool {
	return p.unit != 0 || kind == tDate || kind == tTimestamp || kind == tInterval && p.ofPeriod != nil
}

func namedPartType(s *Signature, args []Arg) error {
	name, _ := args[0].literal()
	s.Result = partType(name)
	return nil
}

func namedPart(c call) (body, error) {
	name, err := c.setting(0, "part")
	if err != nil || c.args[0].Const.Null {
		return floats(epochSeconds), err
	}
	kind := c.args[1].Type.Kind
	if name == "julian" && kind != tDate && kind != tTimestamp {
		return body{}, fault.New(fault.Query, "%s has no part '%s'", kind, name)
	}
	if fractionalParts[name] != nil {
		return floats(fractionalParts[name]), nil
	}
	unit, isUnit := datetime.Unit(name)
	known := []string{"epoch", "julian"}
	for _, p := range parts() {
		names := strings.Fields(p.names)
		own, _ := datetime.Unit(names[0])
		switch {
		case !slices.Contains(names, name) && (!isUnit || own != unit):
			known = append(known, names...)
		case !p.isOf(kind):
			return body{}, fault.New(fault.Query, "%s has no part '%s'", kind, name)
		default:
			return infallible(p.extract), nil
		}
	}
	return body{}, fault.New(fault.Query, "unknown part of a date, '%s'%s", name, fault.Suggest(name, known))
}

// extract takes the part from the last argument.
func (p part) extract(out *vector.Vector, args []*vector.Vector) {
	result, in := out.Words, args[len(args)-1]
	switch kind := in.Type.Kind; {
	case p.unit != 0 && kind == tDate:
		clear(result)
	case p.unit != 0:
		for i, micros := range in.Words {
			if kind == tTimestamp {
				_, micros = types.SplitTimestamp(micros)
			}
			result[i] = micros % p.within / p.unit
		}
	case kind == tInterval:
		for i := range result {
			result[i] = p.ofPeriod(in.Interval(i))
		}
	case kind == tTimestamp:
		timestampToDate(out, args[len(args)-1:])
		p.ofDays(result)
	default:
		copy(result, in.Words)
		p.ofDays(result)
	}
}

func years(days []int64) {
	for i, d := range days {
		year, _, _ := types.CivilFromDays(d)
		days[i] = int64(year)
	}
}

func monthsOfYear(days []int64) {
	for i, d := range days {
		_, month, _ := types.CivilFromDays(d)
		days[i] = int64(month)
	}
}

func daysOfMonth(days []int64) {
	for i, d := range days {
		_, _, day := types.CivilFromDays(d)
		days[i] = int64(day)
	}
}

func eras(days []int64) {
	years(days)
	for i, year := range days {
		days[i] = types.BoolWord(year > 0)
	}
}

func quarters(days []int64) {
	monthsOfYear(days)
	for i, month := range days {
		days[i] = (month + 2) / 3
	}
}

func eachYear(plus, per int64) func([]int64) {
	return func(days []int64) {
		years(days)
		for i, year := range days {
			days[i] = (year + plus) / per
		}
	}
}

func eachWeek(yearTimes, weekTimes int) func([]int64) {
	return eachDay(func(days int64) int {
		year, week := datetime.ISOWeek(days)
		return year*yearTimes + week*weekTimes
	})
}

func eachDay(f func(days int64) int) func([]int64) {
	return func(days []int64) {
		for i, d := range days {
			days[i] = int64(f(d))
		}
	}
}

// epochSeconds reads the last argument. A year of an interval has 365.25 days.
func epochSeconds(r row) float64 {
	const secondsPerDay = types.MicrosPerDay / types.MicrosPerSecond
	last := len(r.args) - 1
	seconds := float64(r.int(last)) / types.MicrosPerSecond
	switch r.args[last].Type.Kind {
	case tDate:
		return float64(r.int(last)) * secondsPerDay
	case tInterval:
		p := r.interval(last)
		return (float64(p.Months/12)*365.25+float64(p.Months%12*types.DaysPerMonth)+float64(p.Days))*secondsPerDay + seconds
	case tTime, tTimestamp:
	case types.Null, tBool, tInt, tDecimal, tDouble, tText, tList, tStruct, tMap, tJSON, tBlob:
		// No overload takes these.
	}
	return seconds
}
