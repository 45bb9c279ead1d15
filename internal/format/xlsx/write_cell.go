package xlsx

import (
	"bytes"
	"math"
	"strconv"
	"unicode/utf8"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// keptDigits is how many digits of a number a spreadsheet keeps.
const keptDigits = 15

// A typed date counts days from dayZero. That holds from firstTypedDay on: before it, Excel counts a
// 29 February 1900 that other programs do not.
var (
	dayZero       = types.DaysFromCivil(1899, 12, 30)
	firstTypedDay = types.DaysFromCivil(1900, 3, 1)
	lastTypedDay  = types.DaysFromCivil(9999, 12, 31)
)

// lastTypedTime is the last time of day that is not shown as the next midnight.
const lastTypedTime = types.MicrosPerDay - 501

// outputColumn spells the cells of one column.
type outputColumn struct {
	name string
	// opening starts a cell's tag, up to the value of its style.
	opening string
	// width is in characters.
	width int
}

func newOutputColumn(index int, field types.Field) outputColumn {
	const padding, widestName = 2, 60
	letters := ""
	for n := index + 1; n > 0; n = (n - 1) / 26 {
		letters = string(rune('A'+(n-1)%26)) + letters
	}
	nameWidth := min(utf8.RuneCountInString(field.Name), widestName)
	return outputColumn{
		name:    field.Name,
		opening: `<c r="` + letters + rowNumberMark + `" s="`,
		width:   max(typeWidth(field.Type), nameWidth) + padding,
	}
}

// typeWidth is the length of the longest typed cell of a type, which a narrower column would show as ####.
// It cannot follow the values, because a sheet gives its widths before its rows.
func typeWidth(t types.Type) int {
	const textWidth = 20
	switch t.Kind {
	case types.Null, types.Bool:
		return len("FALSE") + 2
	case types.Int, types.Double:
		return len("-") + keptDigits
	case types.Decimal:
		return len("-0.") + min(int(t.Precision-t.Scale), keptDigits) + int(t.Scale)
	case types.Date:
		return len(dateCode)
	case types.Time:
		return len(timeCode + millisCode)
	case types.Timestamp:
		return len(timestampCode + millisCode)
	case types.Interval, types.Text, types.List, types.Struct, types.Map, types.JSON, types.Blob:
	}
	return textWidth
}

// appendCell appends a value that is not NULL: typed if a spreadsheet can hold it so, and else as text.
func (c *outputColumn) appendCell(dst []byte, v *vector.Vector, i int, scratch *[]byte) ([]byte, error) {
	word := v.Words[i]
	switch v.Type.Kind {
	case types.Text, types.JSON:
		return c.appendText(dst, v.Bytes(i), textLook)
	case types.List, types.Struct, types.Map:
		*scratch = v.AppendJSON((*scratch)[:0], i)
		return c.appendText(dst, *scratch, textLook)
	case types.Bool:
		dst = append(c.open(dst, generalLook), ` t="b"><v>`...)
		return append(strconv.AppendInt(dst, word, 10), "</v></c>"...), nil
	case types.Int, types.Decimal:
		*scratch = v.AppendText((*scratch)[:0], i)
		if countDigits(*scratch) <= keptDigits {
			return c.appendNumber(dst, *scratch, scaleLook(int(v.Type.Scale))), nil
		}
	case types.Double:
		if number := v.Floats()[i]; isSheetNumber(number) {
			*scratch = strconv.AppendFloat((*scratch)[:0], number, 'G', -1, 64)
			return c.appendNumber(dst, *scratch, generalLook), nil
		}
	case types.Date, types.Time, types.Timestamp:
		if days, shown, isTyped := dayCount(v.Type.Kind, word); isTyped {
			*scratch = strconv.AppendFloat((*scratch)[:0], days, 'f', -1, 64)
			return c.appendNumber(dst, *scratch, shown), nil
		}
	case types.Null, types.Interval, types.Blob:
	}
	*scratch = v.AppendText((*scratch)[:0], i)
	return c.appendText(dst, *scratch, textLook)
}

// countDigits leaves out the zeros that start a number, and those that end its fraction.
func countDigits(number []byte) int {
	whole, fraction, _ := bytes.Cut(bytes.TrimLeft(number, "-0"), []byte("."))
	fraction = bytes.TrimRight(fraction, "0")
	if len(whole) == 0 {
		fraction = bytes.TrimLeft(fraction, "0")
	}
	return len(whole) + len(fraction)
}

// isSheetNumber is false of NaN, the infinities, and the subnormal numbers, which Excel takes for zero.
func isSheetNumber(number float64) bool {
	const leastNormal = 0x1p-1022
	size := math.Abs(number)
	return size == 0 || size >= leastNormal && size <= math.MaxFloat64
}

// dayCount returns the number that stands for a date, time or timestamp, if a spreadsheet can show it.
func dayCount(kind types.Kind, word int64) (days float64, shown look, isTyped bool) {
	if kind == types.Date {
		return float64(word - dayZero), dateLook, word >= firstTypedDay && word <= lastTypedDay
	}
	hasFraction := word%types.MicrosPerSecond != 0
	if kind == types.Time {
		shown = timeLook
		if hasFraction {
			shown = fineTimeLook
		}
		return float64(word) / types.MicrosPerDay, shown, word <= lastTypedTime
	}

	shown = timestampLook
	if hasFraction {
		shown = fineTimestampLook
	}
	day, time := types.SplitTimestamp(word)
	isTyped = day >= firstTypedDay && (day < lastTypedDay || day == lastTypedDay && time <= lastTypedTime)
	return float64(day-dayZero) + float64(time)/types.MicrosPerDay, shown, isTyped
}

// open appends a cell's tag, without its closing bracket.
func (c *outputColumn) open(dst []byte, shown look) []byte {
	dst = append(dst, c.opening...)
	return append(strconv.AppendInt(dst, int64(shown), 10), '"')
}

func (c *outputColumn) appendNumber(dst, number []byte, shown look) []byte {
	dst = append(c.open(dst, shown), "><v>"...)
	dst = append(dst, number...)
	return append(dst, "</v></c>"...)
}

func (c *outputColumn) appendText(dst, text []byte, shown look) ([]byte, error) {
	if len(text) > cellTextLimit && utf16Length(text) > cellTextLimit {
		return nil, fault.New(fault.Data, "a cell holds %d characters, and a text in the column %.100q has %d; "+
			"shorten it with left(), or write a .csv", cellTextLimit, c.name, utf16Length(text))
	}
	dst = append(c.open(dst, shown), ` t="inlineStr"><is>`...)
	dst = appendRuns(dst, text)
	return append(dst, "</is></c>"...), nil
}
