package function

import (
	"mrsql/internal/fault"
	"mrsql/internal/types"
)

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
		return 0, fault.New(fault.Data, "overflow: the microseconds between two moments are out of range; count milliseconds")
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
