package delta

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"mrsql/internal/format/parquet"
	"mrsql/internal/types"
)

// boundRunes is the length to which the bounds of a text are cut, as Spark cuts them.
const boundRunes = 32

// aboveAllTexts bounds texts that were too long to keep. Unicode sets its character aside as one that no text has.
var aboveAllTexts = strings.Repeat(string(utf8.MaxRune), boundRunes)

// statisticsOf returns the stats of a file of the columns other than the Keys. A bound may be loose, but never wrong.
func (l *Layout) statisticsOf(file parquet.Summary) string {
	s := Statistics{
		NumRecords: &file.Rows,
		MinValues:  map[string]json.RawMessage{}, MaxValues: map[string]json.RawMessage{}, NullCount: map[string]json.RawMessage{},
	}
	columns, indexed, isBounded := file.Columns, 0, true
	for i, field := range l.Fields {
		if slices.Contains(l.Keys, i) || indexed == l.Indexed {
			continue
		}
		column := columns[0]
		columns = columns[1:]
		if field.Type.IsNested() || field.Type.Kind == types.Blob {
			continue
		}
		indexed++
		s.NullCount[field.Name] = types.AppendScaled(nil, column.Nulls, 0)
		if column.Nulls < file.Rows {
			low, high := boundsOf(l.Schema.Fields[i].Type, column.Min, column.Max)
			s.MinValues[field.Name], s.MaxValues[field.Name] = low, high
			isBounded = isBounded && low != nil && high != nil
		}
	}
	if !isBounded {
		// Where only some columns have bounds, the Python package deltalake skips the file at any filter on the others.
		s.MinValues, s.MaxValues = nil, nil
	}
	text, _ := json.Marshal(s) // all its parts are valid JSON
	return string(text)
}

// boundsOf spells a column's least and greatest value. Either is nil if the log has no safe form for it.
func boundsOf(t Type, least, greatest types.Value) (low, high json.RawMessage) {
	if t.Name == "string" && (least.Null || greatest.Null) {
		return quoted(""), quoted(aboveAllTexts)
	}
	if least.Null || greatest.Null || !isUsualDay(least.Type, least.Word) || !isUsualDay(greatest.Type, greatest.Word) {
		return nil, nil
	}
	switch least.Type.Kind {
	case types.Int, types.Decimal, types.Bool:
		return json.RawMessage(least.String()), json.RawMessage(greatest.String())
	case types.Double:
		return doubleBound(t, least.Float()), doubleBound(t, greatest.Float())
	case types.Date:
		return quoted(least.String()), quoted(greatest.String())
	case types.Timestamp:
		const roundsUp = 999
		return timestampBound(t, least.Word), timestampBound(t, greatest.Word+roundsUp)
	case types.Text:
		return textBelow(least.Text), textAbove(greatest.Text)
	case types.Null, types.Time, types.Interval, types.List, types.Struct, types.Map, types.JSON, types.Blob:
	}
	return nil, nil
}

func doubleBound(t Type, x float64) json.RawMessage {
	if t.Name == "float" {
		x = float64(float32(x))
	}
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return types.AppendDouble(nil, x)
}

// timestampBound rounds down to milliseconds.
func timestampBound(t Type, micros int64) json.RawMessage {
	if !isUsualDay(types.Timestamp.Type(), micros) {
		return nil
	}
	text := time.UnixMicro(micros).UTC().Format("2006-01-02T15:04:05.000")
	if t.Name == "timestamp" {
		text += "Z"
	}
	return quoted(text)
}

func textBelow(text string) json.RawMessage {
	if !utf8.ValidString(text) {
		return nil
	}
	runes := []rune(text)
	return quoted(string(runes[:min(len(runes), boundRunes)]))
}

// textAbove cuts a long text, and raises its last character so that it stays above the whole.
func textAbove(text string) json.RawMessage {
	if !utf8.ValidString(text) {
		return nil
	}
	runes := []rune(text)
	if len(runes) <= boundRunes {
		return quoted(text)
	}
	for last := boundRunes - 1; last >= 0; last-- {
		if utf8.ValidRune(runes[last] + 1) {
			runes[last]++
			return quoted(string(runes[:last+1]))
		}
	}
	return nil
}
