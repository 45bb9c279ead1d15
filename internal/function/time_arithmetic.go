package function

import (
	"math"

	"mrsql/internal/fault"
	"mrsql/internal/types"
)

// maxDays bounds dates, so that every date and time of day is a TIMESTAMP: about 290,000 years around 1970.
const maxDays = math.MaxInt64/types.MicrosPerDay - 1

func isTimestampDay(days int64) bool { return -maxDays <= days && days <= maxDays }

func errTimeRange(kind types.Kind) error {
	return fault.New(fault.Data, "overflow: the result is out of the range of %s", kind)
}

func timeSums() []overload {
	return []overload{
		takes(tDate, tInt).gives(tDate, tryWords(datePlusDays)),
		takes(tInt, tDate).gives(tDate, tryWords(daysPlusDate)),
		takes(tTimestamp, tInterval).gives(tTimestamp, tryWords(timestampPlusInterval)),
		takes(tInterval, tTimestamp).gives(tTimestamp, tryWords(intervalPlusTimestamp)),
		takes(tDate, tTime).gives(tTimestamp, tryWords(datePlusTime)),
		takes(tTime, tDate).gives(tTimestamp, tryWords(timePlusDate)),
		takes(tTime, tInterval).gives(tTime, words(timePlusInterval)),
		takes(tInterval, tTime).gives(tTime, words(intervalPlusTime)),
		takes(tInterval, tInterval).gives(tInterval, intervals(intervalPlusInterval)),
	}
}

func datePlusDays(r row) (int64, error) { return addDays(r.int(0), r.int(1)) }

func daysPlusDate(r row) (int64, error) { return addDays(r.int(1), r.int(0)) }

func timestampPlusInterval(r row) (int64, error) { return AddInterval(r.int(0), r.interval(1)) }

func intervalPlusTimestamp(r row) (int64, error) { return AddInterval(r.int(1), r.interval(0)) }

func datePlusTime(r row) (int64, error) { return timestampOf(r.int(0), r.int(1)) }

func timePlusDate(r row) (int64, error) { return timestampOf(r.int(1), r.int(0)) }

func timePlusInterval(r row) int64 { return aroundClock(r.int(0), r.int(1), 1) }

func intervalPlusTime(r row) int64 { return aroundClock(r.int(1), r.int(0), 1) }

func intervalPlusInterval(r row) (types.Period, error) {
	return addPeriods(r.interval(0), r.interval(1), 1)
}

func timeDifferences() []overload {
	return []overload{
		takes(tDate, tDate).gives(tInt, fallible(subtractExact).safe()),
		takes(tDate, tInt).gives(tDate, tryWords(dateMinusDays)),
		takes(tTimestamp, tTimestamp).gives(tInterval, intervals(timestampDifference)),
		takes(tTimestamp, tInterval).gives(tTimestamp, tryWords(timestampMinusInterval)),
		takes(tTime, tInterval).gives(tTime, words(timeMinusInterval)),
		takes(tTime, tTime).gives(tInterval, intervals(timeMinusTime)),
		takes(tInterval, tInterval).gives(tInterval, intervals(intervalMinusInterval)),
		takes(tInterval).gives(tInterval, intervals(negateInterval)),
	}
}

func dateMinusDays(r row) (int64, error) { return addDays(r.int(0), -r.int(1)) }

func timestampMinusInterval(r row) (int64, error) { return subtractInterval(r.int(0), r.interval(1)) }

func timeMinusInterval(r row) int64 { return aroundClock(r.int(0), r.int(1), -1) }

func timeMinusTime(r row) (types.Period, error) {
	return types.Period{Micros: r.int(0) - r.int(1)}, nil
}

func intervalMinusInterval(r row) (types.Period, error) {
	return addPeriods(r.interval(0), r.interval(1), -1)
}

func negateInterval(r row) (types.Period, error) {
	return addPeriods(types.Period{}, r.interval(0), -1)
}

func addDays(days, count int64) (int64, error) {
	days += count
	if !isTimestampDay(days) {
		return 0, errTimeRange(tDate)
	}
	return days, nil
}

// timestampOf returns the moment some microseconds after a date begins.
func timestampOf(days, micros int64) (int64, error) {
	days += micros / types.MicrosPerDay
	if !isTimestampDay(days) {
		return 0, errTimeRange(tTimestamp)
	}
	return days*types.MicrosPerDay + micros%types.MicrosPerDay, nil
}

// AddInterval adds the months, then the days, then the rest. A day past the end of its month becomes the last.
func AddInterval(micros int64, p types.Period) (int64, error) {
	days, time := types.SplitTimestamp(micros)
	if p.Months != 0 {
		year, month, day := types.CivilFromDays(days)
		year, month = yearAndMonth(int64(year)*12 + int64(month-1) + int64(p.Months))
		days = types.DaysFromCivil(year, month, min(day, types.DaysInMonth(year, month)))
	}
	return timestampOf(days+int64(p.Days)+p.Micros/types.MicrosPerDay, time+p.Micros%types.MicrosPerDay)
}

// yearAndMonth splits a count of months since January of the year 0.
func yearAndMonth(months int64) (year, month int) {
	years := types.FloorDiv(months, 12)
	return int(years), int(months-12*years) + 1
}

func subtractInterval(micros int64, p types.Period) (int64, error) {
	back, err := addPeriods(types.Period{}, p, -1)
	if err != nil {
		return 0, err
	}
	return AddInterval(micros, back)
}

func aroundClock(time, micros, sign int64) int64 {
	_, time = types.SplitTimestamp(time + sign*(micros%types.MicrosPerDay))
	return time
}

func timestampDifference(r row) (types.Period, error) {
	days, micros := distance(r.int(1), r.int(0)).QuoRem(types.Int128From(types.MicrosPerDay))
	return periodOf(0, int64(days.Lo), micros)
}

func periodOf(months, days int64, micros types.Int128) (types.Period, error) {
	p := types.Period{Months: int32(months), Days: int32(days), Micros: int64(micros.Lo)}
	if int64(p.Months) != months || int64(p.Days) != days || !micros.IsInt64() {
		return p, errTimeRange(tInterval)
	}
	return p, nil
}

// addPeriods returns a + b*times.
func addPeriods(a, b types.Period, times int64) (types.Period, error) {
	if (b.Months != 0 || b.Days != 0) && int64(int32(times)) != times {
		return a, errTimeRange(tInterval)
	}
	return periodOf(int64(a.Months)+int64(b.Months)*times, int64(a.Days)+int64(b.Days)*times,
		types.Int128From(a.Micros).Add(types.Mul64(b.Micros, times)))
}

// scaleInterval returns p * times / per. The fraction of a month goes to the days, and that of a day to the clock.
func scaleInterval(p types.Period, times, per float64) (types.Period, error) {
	const million = 1e6
	switch {
	case per == 0:
		return p, errNull
	case per == 1 && times == math.Trunc(times) && math.Abs(times) < 1<<62:
		return addPeriods(types.Period{}, p, int64(times))
	}
	months, monthPart := math.Modf(float64(p.Months) * times / per)
	days, dayPart := math.Modf(float64(p.Days) * times / per)
	moreDays, dayPart := math.Modf(math.Round(monthPart*types.DaysPerMonth*million)/million + dayPart)
	micros := math.RoundToEven(float64(p.Micros)*times/per + math.Round(dayPart*types.MicrosPerDay))
	if !(math.Abs(months)+math.Abs(days)+math.Abs(micros) < 1<<63) {
		return p, errTimeRange(tInterval)
	}
	return periodOf(int64(months), int64(days+moreDays), types.Int128From(int64(micros)))
}
