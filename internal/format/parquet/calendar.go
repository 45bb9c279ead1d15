package parquet

import (
	"cmp"
	"errors"
	"strings"
	"time"

	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

const (
	// gregorianStart is 1582-10-15. Before it, the legacy calendar is the Julian.
	gregorianStart = -141427
	// zonesStart is 1900-01-01. Before it, the legacy calendar gives a zone its standard offset of
	// today, where the zone database has local mean time.
	zonesStart = -25567 * types.MicrosPerDay
	// julianEpoch is the Julian day number of 1970-01-01.
	julianEpoch = 2440588
)

// legacyCalendar is that of java.util.GregorianCalendar, in which Spark counted days before version 3,
// and still does on request. To rebase a value is to find the one that reads the same in SQL's calendar.
type legacyCalendar struct {
	zoneName string
	// zone is nil if its name is unknown.
	zone           *time.Location
	standardOffset int64
}

// markLegacyLeaves gives a calendar to the leaves that Spark would rebase, by the keys in a footer.
func markLegacyLeaves(pairs []meta.KeyValue, leaves []*node) {
	spark := map[string]string{}
	for _, pair := range pairs {
		if key, ok := strings.CutPrefix(pair.Key, "org.apache.spark."); ok {
			spark[key] = pair.Value
		}
	}

	release, bySpark := spark["version"]
	_, legacyDateTime := spark["legacyDateTime"]
	_, legacyInt96 := spark["legacyINT96"]
	legacyDateTime = legacyDateTime || bySpark && parseVersion(release).before(version{3})
	legacyInt96 = legacyInt96 || bySpark && parseVersion(release).before(version{3, 1})
	if !legacyDateTime && !legacyInt96 {
		return
	}

	calendar := newLegacyCalendar(cmp.Or(spark["timeZone"], "UTC"))
	for _, leaf := range leaves {
		_, isDate := leaf.logical.(*meta.DateType)
		if legacyDateTime && (isDate || leaf.isInstant()) || legacyInt96 && leaf.Type.V == meta.Int96 {
			leaf.calendar = calendar
		}
	}
}

func newLegacyCalendar(zoneName string) *legacyCalendar {
	c := &legacyCalendar{zoneName: zoneName, zone: javaZone(zoneName)}
	if c.zone != nil {
		year := time.Now().Year()
		_, january := time.Date(year, time.January, 1, 0, 0, 0, 0, c.zone).Zone()
		_, july := time.Date(year, time.July, 1, 0, 0, 0, 0, c.zone).Zone()
		c.standardOffset = int64(min(january, july)) * 1e6
	}
	return c
}

// javaZone returns the zone of a name such as "Asia/Tokyo", "+09:00" or "GMT+09:00", or nil.
func javaZone(name string) *time.Location {
	for _, layout := range []string{"Z07:00", "GMT-07:00", "UTC-07:00"} {
		if t, err := time.Parse(layout, name); err == nil {
			_, offset := t.Zone()
			return time.FixedZone(name, offset)
		}
	}
	zone, _ := time.LoadLocation(name)
	return zone
}

// rebased returns a reading of dates or timestamps that also rebases them.
func (c *legacyCalendar) rebased(r reading) reading {
	convert := r.convert
	switch r.Type.Kind {
	case types.Date:
		r.convert = rebaseDates
	case types.Timestamp:
		r.convert = func(dst, src *vector.Vector) error {
			err := convert(dst, src)
			if err != nil && !errors.Is(err, errFraction) {
				return err
			}
			return cmp.Or(c.rebaseTimestamps(dst.Words), err)
		}
	case types.Null, types.Bool, types.Int, types.Decimal, types.Double, types.Time, types.Interval, types.Text, types.List,
		types.Struct, types.Map, types.JSON, types.Blob:
	}
	return r
}

func rebaseDates(dst, src *vector.Vector) error {
	dst.Reset(src.Len())
	for i, day := range src.Words {
		dst.Words[i] = rebaseDay(day)
	}
	return nil
}

// rebaseDay takes a leap day that only the Julian calendar has to the first of March, as Spark does.
func rebaseDay(day int64) int64 {
	if day >= gregorianStart {
		return day
	}

	// Years start in March here, so that a leap day ends one. The calendars agree from March 200,
	// and part by a day in three centuries of every four.
	const marchOfYearZero, daysInCentury = -719470, 36525
	century := types.FloorDiv(day-marchOfYearZero, daysInCentury)
	return day - (century - types.FloorDiv(century, 4) - 2)
}

func (c *legacyCalendar) rebaseTimestamps(words []int64) error {
	for i, micros := range words {
		if micros >= zonesStart {
			continue
		}
		if c.zone == nil {
			return fault.New(fault.Data,
				"its times before 1900 are in Spark's legacy calendar for the time zone %q, which is unknown",
				c.zoneName)
		}

		local := time.UnixMicro(micros).UTC().Add(time.Duration(c.standardOffset) * time.Microsecond)
		day := types.FloorDiv(local.Unix(), 24*60*60)
		year, month, date := local.AddDate(0, 0, int(rebaseDay(day)-day)).Date()
		hour, minute, second := local.Clock()
		words[i] = time.Date(year, month, date, hour, minute, second, local.Nanosecond(), c.zone).UnixMicro()
	}
	return nil
}
