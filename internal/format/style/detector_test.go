package style

import (
	"strings"
	"testing"
)

func detect(options Options, cells []string) Finding {
	d := Detector{Options: options}
	for i, cell := range cells {
		d.Add([]byte(cell), int64(i+1))
	}
	return d.Finding()
}

// summary prints the values of a column that fits, with ? for a stray, and else what is wrong with it.
func summary(f Finding, cells []string) string {
	switch f.Outcome {
	case Text:
		return "text"
	case Mixed:
		return "mixed: " + f.Example.Value + " and " + f.Other.Value
	case Ambiguous:
		return wordIf(f.SortsAsTyped, "as typed, ") + f.Example.Value + ": " + f.Cure
	}

	parser := NewParser(f.Style, f.Type)
	var values []string
	for _, cell := range cells {
		value := "?"
		d, ok := parser.Parse([]byte(cell))
		if ok {
			value = string(f.Type.AppendText(nil, d))
		}
		values = append(values, value)
	}
	return strings.Join(values, "|")
}

var columns = []struct {
	cells, want string
	options     Options
}{
	{cells: "$9.50|$1,100.00|-$45.25|$-7.00|($3.00)|$ (4.00)| $ -   |0|$.50", want: "9.50|1100.00|-45.25|-7.00|-3.00|-4.00|0.00|0.00|0.50"},
	{cells: "1.299,99 €|89,50\u00a0€|-1,00 €|- €|€ 2,00-", want: "1299.99|89.50|-1.00|0.00|-2.00"},
	{cells: "850,00-|1.000,00 |2,50+", want: "-850.00|1000.00|2.50"},
	{cells: "CHF 1'234.50|CHF-2’000.00", want: "1234.50|-2000.00"},
	{cells: "1\u202f234,5 kr|−12 kr", want: "1234.5|-12.0"},
	{cells: "Rs.12,34,567|Rs. 1,000", want: "1234567|1000"},
	{cells: "100 IDR|2 000 IDR", want: "100|2000"},
	{cells: "9.5%|12 %|(0.125%)", want: "0.09500|0.12000|-0.00125"},
	{cells: "4.375%|1.125%", want: "0.04375|0.01125"},
	{cells: "<1,100.00>|9.50|<3.25>", want: "-1100.00|9.50|-3.25"},
	{cells: "<$1,100.00>|$9.50", want: "-1100.00|9.50"},
	{cells: "20,- €|1.100,-- €|9,50 €|-5,- €", want: "20.00|1100.00|9.50|-5.00"},
	{cells: "CHF 20.–|CHF 9.50", want: "20.00|9.50"},
	{cells: "+9.5|-3", want: "9.5|-3.0"},
	{cells: "1,5E+03|2e-2", want: "1500.0|0.02"},
	{cells: "$12,345,678,901,234,567,890.12|$1", want: "12345678901234567890.12|1.00"},
	{cells: "10.00 CR|5.00", want: "-10.00|5.00"},
	{cells: "$1,200|$15", want: "1200|15"},
	{cells: "1,200|15", want: "1200|15", options: Options{Thousands: ","}},
	{cells: "1,200|15", want: "1.200|15.000", options: Options{Decimal: ','}},
	{cells: "kg|9|10|1,200.5|Total", want: "?|9.0|10.0|1200.5|?"},
	{cells: "(1.00)|2.00|-", want: "-1.00|2.00|?"},

	{cells: "28-DEC-23|03-jan-69|1-Sept-68", want: "2023-12-28|1969-01-03|2068-09-01"},
	{cells: "28-DEC-23 09.05.00.000000 AM|28-DEC-23 12.05.00.500000000 AM", want: "2023-12-28 09:05:00|2023-12-28 00:05:00.5"},
	{cells: "28-DEC-23 09.05.00,000000 PM +01:00", want: "2023-12-28 20:05:00"},
	{cells: "1/3/24 2:30 PM|12/28/23", want: "2024-01-03 14:30:00|2023-12-28 00:00:00"},
	{cells: "28.12.23|1.2.24", want: "2023-12-28|2024-02-01"},
	{cells: "99/12/28|01/02/03", want: "1999-12-28|2001-02-03"},
	{cells: "23-12-28", want: "2023-12-28", options: Options{DateFormat: "%y-%m-%d"}},
	{cells: "01/02/24 9:05 pm", want: "2024-02-01 21:05:00", options: Options{DateFormat: "%d/%m/%y"}},
	{cells: "Thursday, December 28, 2023|Jan. 3rd, 2024", want: "2023-12-28|2024-01-03"},
	{cells: "Thu, 28 Dec 2023 09:30:00 +0100 (CET)|2 Feb 2024 07:00 GMT", want: "2023-12-28 08:30:00|2024-02-02 07:00:00"},
	{cells: "[10/Oct/2000:13:55:36 -0700]", want: "2000-10-10 20:55:36"},
	{cells: "Wed Jan  3 09:05:00 2024", want: "2024-01-03 09:05:00"},
	{cells: "Wed Jan 3 09:05:00 EST 2024|Wed Jan 3 09:05:00 2024 +0100", want: "2024-01-03 14:05:00|2024-01-03 08:05:00"},
	{cells: "Wed Jan 03 2024 09:05:00 GMT+0100 (Central European Standard Time)", want: "2024-01-03 08:05:00"},
	{cells: "28DEC2023:09:05:00", want: "2023-12-28 09:05:00"},
	{cells: "2023-11-05 01:30:00 EDT|2023-11-05 01:10:00 EST", want: "2023-11-05 05:30:00|2023-11-05 06:10:00"},
	{cells: "Jan 2024|December 2023", want: "2024-01-01|2023-12-01"},
	{cells: "Jan-24|Dec-99", want: "2024-01-01|1999-12-01"},
	{cells: "12.2023|01.2024", want: "2023-12-01|2024-01-01"},
	{cells: "9:05|23:59:59|12:00 AM|12:30\u202fPM|9pm", want: "09:05:00|23:59:59|00:00:00|12:30:00|21:00:00"},

	{cells: "15|1,200", want: "1,200: thousands = ',' or decimal_separator = ','"},
	{cells: "1.200 €", want: "1.200 €: decimal_separator = '.' or decimal_separator = ','"},
	{cells: "1.00 CR|2.00 DR", want: "1.00 CR: types to read it as TEXT, and a CASE that gives the sign"},
	{cells: "01/02/24|03/04/23", want: "01/02/24: dateformat = '%d/%m/%y' or dateformat = '%m/%d/%y'"},
	{cells: "24-01-15|23-12-28", want: "as typed, 24-01-15: dateformat = '%d-%m-%y' or dateformat = '%y-%m-%d'"},
	{cells: "2024-01-03 09:05 IST", want: "2024-01-03 09:05 IST: a timestampformat that spells the name out, to read the local time"},

	{cells: "$9.50|€20.00|$100.00", want: "mixed: $9.50 and €20.00"},
	{cells: "5|1,200.50|7.25|1.200,50", want: "mixed: 1,200.50 and 1.200,50"},
	{cells: "5%|0.5|6%", want: "mixed: 5% and 0.5"},
	{cells: "01/02/24|13/01/24|14/01/24|01/13/24", want: "mixed: 13/01/24 and 01/13/24"},
	{cells: "3 Jan 2024 9:05|4 Jan 2024 9:05|3 Jan 2024 9:05 UTC", want: "mixed: 3 Jan 2024 9:05 and 3 Jan 2024 9:05 UTC"},

	{cells: "10115|80331|00731", want: "text"},
	{cells: "12|14|12E3", want: "text"},
	{cells: "536365|536366|C536379", want: "text"},
	{cells: "+4915112345678|+15550100", want: "text"},
	{cells: "+34 612 345 678|612 345 678", want: "text"},
	{cells: "(555) 010-0100|555-0100", want: "text"},
	{cells: "192.168.100.200|10.100.200.123", want: "text"},
	{cells: "10.2.10|10.14.11|12.1.12", want: "text"},
	{cells: "<0.5|<1.5|<2>", want: "text"},
	{cells: "1.10.12|1.2.10", want: "text"},
	{cells: "10.11.12|10.11.13|1.2.3", want: "text"},
	{cells: "114 55|SW1A 1AA|12345-6789", want: "text"},
	{cells: "2010-11|2011-12|2012-13", want: "text"},
	{cells: "12:30|22:10|45:10", want: "text"},
	{cells: "PHP7|PHP8", want: "text"},
	{cells: "May|March|apple", want: "text"},
}

func TestColumns(t *testing.T) {
	for _, column := range columns {
		cells := strings.Split(column.cells, "|")
		got := summary(detect(column.options, cells), cells)
		if got != column.want {
			t.Errorf("%s\n got %s\nwant %s", column.cells, got, column.want)
		}
	}
}

func TestMergedSamplesFindTheSame(t *testing.T) {
	for _, column := range columns {
		cells := strings.Split(column.cells, "|")
		merged := Detector{Options: column.options}
		for i, cell := range cells {
			sample := Detector{Options: column.options}
			sample.Add([]byte(cell), int64(i+1))
			merged.Merge(&sample)
		}
		got := summary(merged.Finding(), cells)
		if got != column.want {
			t.Errorf("%s\n got %s\nwant %s", column.cells, got, column.want)
		}
	}
}

func TestPlainNumbersTellTheirScales(t *testing.T) {
	prices := detect(Options{}, []string{"9.50", "100.00"})
	versions := detect(Options{}, []string{"1.9", "1.10"})
	if !prices.Plain || !prices.SameScale || !versions.Plain || versions.SameScale {
		t.Errorf("prices: %+v\nversions: %+v", prices, versions)
	}
}
