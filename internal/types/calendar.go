package types

// Dates are counted in 400-year eras of years that start in March, which puts the leap day last.
const (
	daysPerEra    = 146097
	epochInEraDay = 719468 // days from 0000-03-01 to 1970-01-01
)

// FloorDiv divides, rounding towards minus infinity. b is positive.
func FloorDiv(a, b int64) int64 { return a/b + (a%b)>>63 }

// DaysFromCivil returns the DATE of a day in the proleptic Gregorian calendar.
func DaysFromCivil(year, month, day int) int64 {
	y, m := int64(year), int64(month)-3
	if m < 0 {
		y, m = y-1, m+12
	}
	era := FloorDiv(y, 400)
	y -= era * 400
	return era*daysPerEra + y*365 + y/4 - y/100 + (153*m+2)/5 + int64(day) - 1 - epochInEraDay
}

// CivilFromDays is the inverse of DaysFromCivil.
func CivilFromDays(days int64) (year, month, day int) {
	era := FloorDiv(days+epochInEraDay, daysPerEra)
	d := uint32(days + epochInEraDay - era*daysPerEra)
	y := (d - d/1460 + d/36524 - d/146096) / 365
	d -= 365*y + y/4 - y/100
	m := (5*d + 2) / 153
	year, month, day = int(y)+int(era)*400, int(m)+3, int(d-(153*m+2)/5)+1
	if month > 12 {
		return year + 1, month - 12, day
	}
	return year, month, day
}

// DaysInMonth returns the length of a month from 1 to 12.
func DaysInMonth(year, month int) int {
	if month != 2 {
		return 30 + (month+month>>3)&1
	}
	if year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		return 29
	}
	return 28
}

// SplitTimestamp returns the DATE and the TIME of a TIMESTAMP.
func SplitTimestamp(micros int64) (date, time int64) {
	date = FloorDiv(micros, MicrosPerDay)
	return date, micros - date*MicrosPerDay
}
