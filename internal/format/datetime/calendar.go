package datetime

import "mrsql/internal/types"

// MonthNames starts with January.
var MonthNames = [...]string{
	"January", "February", "March", "April", "May", "June",
	"July", "August", "September", "October", "November", "December",
}

// DayNames is indexed by Weekday.
var DayNames = [...]string{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"}

// Weekday returns 0 for a Sunday, up to 6 for a Saturday.
func Weekday(days int64) int { return int((days%7 + 11) % 7) }

// ISOWeekday returns 1 for a Monday, up to 7 for a Sunday.
func ISOWeekday(days int64) int { return (Weekday(days)+6)%7 + 1 }

// DayOfYear returns 1 for the first of January.
func DayOfYear(days int64) int {
	year, _, _ := types.CivilFromDays(days)
	return int(days-types.DaysFromCivil(year, 1, 1)) + 1
}

// ISOWeek returns a date's week from 1, which belongs to the year of its Thursday.
func ISOWeek(days int64) (year, week int) {
	thursday := days + int64(4-ISOWeekday(days))
	year, _, _ = types.CivilFromDays(thursday)
	return year, int(thursday-types.DaysFromCivil(year, 1, 1))/7 + 1
}
