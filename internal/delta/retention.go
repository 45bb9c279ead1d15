package delta

import (
	"math"
	"strconv"
	"strings"
	"time"
)

const week = 7 * 24 * time.Hour

var intervalUnits = map[string]time.Duration{
	"week": week, "day": 24 * time.Hour, "hour": time.Hour, "minute": time.Minute, "second": time.Second,
	"millisecond": time.Millisecond, "microsecond": time.Microsecond, "nanosecond": time.Nanosecond,
}

// Retention returns how long the table keeps a removed file and its tombstone. ok is false if the setting cannot be read.
func (s *Snapshot) Retention() (retention time.Duration, ok bool) {
	setting, isSet := s.Metadata.Configuration["delta.deletedFileRetentionDuration"]
	if !isSet {
		return week, true
	}
	return parseInterval(setting)
}

// parseInterval reads a text such as "interval 1 week 2 days".
func parseInterval(text string) (total time.Duration, ok bool) {
	words := strings.Fields(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "interval"))
	if len(words) == 0 || len(words)%2 != 0 {
		return 0, false
	}
	for ; len(words) > 0; words = words[2:] {
		count, err := strconv.ParseInt(words[0], 10, 64)
		unit := intervalUnits[strings.TrimSuffix(words[1], "s")]
		if err != nil || count < 0 || unit == 0 || time.Duration(count) > (math.MaxInt64-total)/unit {
			return 0, false
		}
		total += time.Duration(count) * unit
	}
	return total, true
}
