package datetime_test

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"mrsql/internal/format/datetime"
	"mrsql/internal/seeded"
	"mrsql/internal/types"
)

func TestParseTimestamp(t *testing.T) {
	for text, want := range map[string]string{
		"1981/2/20":                       "1981-02-20 00:00:00",
		"2024-02-29T8:15":                 "2024-02-29 08:15:00",
		"2024-01-31 08:15:00.123456789":   "2024-01-31 08:15:00.123456",
		"2024-01-31 24:00:00":             "2024-02-01 00:00:00",
		"2024-01-31T08:15:00Z":            "2024-01-31 08:15:00 zoned",
		"2024-01-31 08:15:00 UTC":         "2024-01-31 08:15:00 zoned",
		"2024-01-01 00:15:00+05:30":       "2023-12-31 18:45:00 zoned",
		"2024-01-01 00:15:00.5 -0100":     "2024-01-01 01:15:00.5 zoned",
		"2023-02-29":                      "",
		"24-01-31":                        "",
		"2024-01/31":                      "",
		"2024-01-31 ":                     "",
		"2024-01-31 08:60":                "",
		"2024-01-31 24:00:01":             "",
		"2024-01-31 08:15:00 Europe/Rome": "",
	} {
		got := ""
		if micros, zoned, ok := datetime.ParseTimestamp([]byte(text)); ok {
			got = string(types.AppendTimestamp(nil, micros))
			if zoned {
				got += " zoned"
			}
		}
		if got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func TestParseInterval(t *testing.T) {
	for text, want := range map[string]string{
		"1 year 2 mons 3d 04:05:06": "1 year 2 months 3 days 04:05:06",
		"1.5 hours":                 "01:30:00",
		"1.5 years":                 "1 year 6 months",
		"1.5 weeks":                 "10 days 12:00:00",
		"2 Weeks ago":               "-14 days",
		"-36:30":                    "-36:30:00",
		"90":                        "00:01:30",
		"":                          "",
		"1 fortnight":               "",
		"1 day 2":                   "",
		"9999999999 days":           "",
		"99999999999999 hours":      "",
	} {
		got := ""
		if p, ok := datetime.ParseInterval([]byte(text)); ok {
			got = types.IntervalValue(p).String()
		}
		if got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func compile(t interface{ Fatal(...any) }, pattern string) *datetime.Pattern {
	p, err := datetime.Compile(pattern)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestPatternsPrintAsPackageTimeAndReadBack(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		moment := time.Date(rapid.IntRange(2, 9998).Draw(t, "year"), 1, rapid.IntRange(1, 366).Draw(t, "day"), 0, 0, 0, 0, time.UTC).
			Add(time.Duration(rapid.Int64Range(0, types.MicrosPerDay-1).Draw(t, "time")) * time.Microsecond)
		year, week := moment.ISOWeek()
		want := moment.Format("2006 06 01 1 Jan January 02 _2 002 Mon Monday 15 03 PM 04 05.000000") + fmt.Sprintf(" %04d %02d%%",
			year, week)
		got := compile(t, "%Y %y %m %-m %b %B %d %e %j %a %A %H %I %p %M %S.%f %G %V%%").Append(nil, moment.UnixMicro())
		if string(got) != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		for _, date := range []string{"%Y%m%d", "%A, %-d %B %Y", "%Y %j", "%G-W%V-%u", "%Y %U %a", "%Y %W %w"} {
			p := compile(t, date+" %I:%M:%S.%f %p")
			text := p.Append(nil, moment.UnixMicro())
			if back, _, ok := p.Parse(text); !ok || back != moment.UnixMicro() {
				t.Errorf("%s reads back as %s, %t", text, types.AppendTimestamp(nil, back), ok)
			}
		}
	})
}

func TestPatternsRefuseWhatDoesNotFit(t *testing.T) {
	cases := map[string]string{
		"%d/%m/%Y": "01/13/2024",
		"%d.%m.%Y": "31.04.2024",
		"%Y":       "2024 x",
		"%I %p":    "13 PM",
		"%Y %j":    "2023 366",
		"%m/%d/%Y": "1/2/24",
	}
	for pattern, text := range cases {
		if _, _, ok := compile(t, pattern).Parse([]byte(text)); ok {
			t.Errorf("%s reads %q", pattern, text)
		}
	}
	for _, pattern := range []string{"%Q", "%Y%", "%-"} {
		if _, err := datetime.Compile(pattern); err == nil {
			t.Errorf("%s compiles", pattern)
		}
	}
}
