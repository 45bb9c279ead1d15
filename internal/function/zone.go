package function

import (
	"strings"
	"time"
	_ "time/tzdata" // zones must resolve on machines without a zone database

	"mrsql/internal/fault"
	"mrsql/internal/format/datetime"
	"mrsql/internal/types"
)

func zoneFunctions() []Function {
	return []Function{
		{
			Names: "timezone",
			Args:  "zone, timestamp",
			Doc: "What clocks in the zone show at a time given in UTC; also `x AT TIME ZONE zone`. " +
				"`x AT TIME ZONE a AT TIME ZONE b` converts from a to b.",
			Example:   "timezone('Europe/Berlin', timestamp '2024-07-01 12:00:00')",
			Result:    "2024-07-01 14:00:00",
			overloads: one(takes(tText, tTimestamp).gives(tTimestamp, shiftZone(1, 0, offsetAt))),
		},
		{
			Names:     "from_utc_timestamp",
			Args:      "timestamp, zone",
			Doc:       "The same as timezone.",
			Example:   "from_utc_timestamp(timestamp '2024-01-01 12:00:00', '+05:30')",
			Result:    "2024-01-01 17:30:00",
			overloads: one(takes(tTimestamp, tText).gives(tTimestamp, shiftZone(0, 1, offsetAt))),
		},
		{
			Names:     "to_utc_timestamp",
			Args:      "timestamp, zone",
			Doc:       "The time in UTC at which clocks in the zone show the timestamp; the later one if they show it twice.",
			Example:   "to_utc_timestamp(timestamp '2024-01-01 12:00:00', 'America/New_York')",
			Result:    "2024-01-01 17:00:00",
			overloads: one(takes(tTimestamp, tText).gives(tTimestamp, shiftZone(0, 1, offsetBack))),
		},
	}
}

func shiftZone(moment, zone int, shift func(*time.Location, int64) int64) body {
	return specialized(func(c call) (body, error) {
		// A column names few zones, in any order, and loading one reads a file.
		loaded := map[string]*time.Location{}
		zones, err := newCache(c, zone, func(name string) (_ *time.Location, err error) {
			if loaded[name] == nil {
				loaded[name], err = loadZone(name)
			}
			return loaded[name], err
		})
		return tryWords(func(r row) (int64, error) {
			location, err := zones.get(r.bytes(zone))
			if err != nil {
				return 0, err
			}
			return AddInterval(r.int(moment), types.Period{Micros: shift(location, r.int(moment))})
		}), err
	})
}

func loadZone(name string) (*time.Location, error) {
	for _, spelling := range []string{name, string(capitalize(nil, name)), strings.ToUpper(name)} {
		// To package time, "" is UTC and "Local" is this machine's zone.
		if location, err := time.LoadLocation(spelling); err == nil && name != "" && location != time.Local {
			return location, nil
		}
	}
	// UTC+3 is left out: POSIX and people read its sign in opposite ways.
	if strings.IndexAny(name, "+-") == 0 {
		if behind, _, ok := datetime.ParseTimestamp([]byte("1970-01-01 00:00 " + name)); ok {
			return time.FixedZone(name, int(-behind/types.MicrosPerSecond)), nil
		}
	}
	return nil, fault.New(fault.Query, "unknown time zone %s; write a name such as 'Europe/Berlin', or an offset such as '+02:00'",
		quote(name))
}

// offsetAt returns how far the zone is ahead at a time in UTC.
func offsetAt(zone *time.Location, utc int64) int64 {
	_, seconds := time.UnixMicro(utc).In(zone).Zone()
	return int64(seconds) * types.MicrosPerSecond
}

// offsetBack returns what to add to a local time to get UTC. A time that clocks skip has the offset from before.
func offsetBack(zone *time.Location, local int64) int64 {
	if after := offsetAt(zone, local+types.MicrosPerDay); offsetAt(zone, local-after) == after {
		return -after
	}
	return -offsetAt(zone, local-types.MicrosPerDay)
}
