package deltalake

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"mrsql/catalog/source"
	"mrsql/internal/delta"
	"mrsql/internal/format/parquet"
	"mrsql/internal/types"
)

// bytesPerRow is taken for a file whose rows the log does not count.
const bytesPerRow = 32

// NewLayout returns that of a data file. Without its statistics, no query can skip the file unopened.
func NewLayout(add *delta.Add, keepStatistics bool) *Layout {
	counted := struct{ NumRecords int64 }{NumRecords: add.Size/bytesPerRow + 1}
	_ = json.Unmarshal([]byte(add.Stats), &counted) // else the guess stands

	layout := &Layout{Rows: max(counted.NumRecords, 0), Deleted: add.DeletionVector}
	if keepStatistics {
		layout.statistics = add.Stats
	}
	return layout
}

// LiveRows estimates the rows that are not deleted.
func (l *Layout) LiveRows() int64 {
	if l.Deleted == nil {
		return l.Rows
	}
	return max(l.Rows-l.Deleted.Cardinality, 0)
}

// Range bounds the wanted values of a column, ends included. A NULL bound is open.
type Range struct {
	// path is the column's physical name, and those of the fields that lead into it.
	path     []string
	min, max types.Value
}

// RangeOf returns a range of the column at a place, or of the part of it that some fields lead to.
func (r *Reader) RangeOf(place int, fields []string, bounds source.Range) Range {
	label := r.Labels[place]
	path := []string{label.Stored}
	for _, name := range fields {
		i := slices.IndexFunc(label.Parts, func(part parquet.Label) bool { return part.Name == name })
		if i < 0 {
			return Range{}
		}
		label = label.Parts[i]
		path = append(path, label.Stored)
	}
	return Range{path: path, min: bounds.Min, max: bounds.Max}
}

// Excludes reports whether the file's statistics show that it has no row within all of some ranges.
func (l *Layout) Excludes(ranges []Range) bool {
	if l.statistics == "" {
		return false
	}
	statistics := (&delta.Add{Stats: l.statistics}).Statistics()
	return slices.ContainsFunc(ranges, func(r Range) bool {
		nulls := string(r.find(statistics.NullCount))
		if statistics.NumRecords != nil && nulls == strconv.FormatInt(*statistics.NumRecords, 10) {
			return true
		}
		return allAbove(r.find(statistics.MinValues), r.max) || allBelow(r.find(statistics.MaxValues), r.min)
	})
}

// find returns the statistic of the range's column, or nil.
func (r Range) find(statistics map[string]json.RawMessage) (found json.RawMessage) {
	for depth, name := range r.path {
		if depth > 0 {
			statistics = nil
			_ = json.Unmarshal(found, &statistics) // what is no object has no fields
		}
		found = statistics[name]
	}
	return found
}

// allAbove reports whether a file with some minimum has only values above a bound.
func allAbove(minimum json.RawMessage, bound types.Value) bool {
	if bound.Null {
		return false
	}
	if bound.Type.Kind == types.Text {
		prefix, ok := textPrefix(minimum)
		return ok && prefix > bound.Text
	}
	gap, slack := distance(minimum, bound)
	return gap > slack
}

// allBelow reports whether a file with some maximum has only values below a bound.
func allBelow(maximum json.RawMessage, bound types.Value) bool {
	// Writers leave NaN out of the maximum, but in SQL it is above every number.
	if bound.Null || bound.Type.Kind == types.Double {
		return false
	}
	if bound.Type.Kind == types.Text {
		prefix, ok := textPrefix(maximum)
		return ok && prefix < bound.Text && !strings.HasPrefix(bound.Text, prefix)
	}
	gap, slack := distance(maximum, bound)
	return -gap > slack
}

// textPrefix returns what is sure of a text that may have been cut short. Spark ends a cut maximum with a
// high character, which is not above all others, and a cut may break a surrogate pair.
func textPrefix(statistic json.RawMessage) (prefix string, ok bool) {
	var text *string
	if json.Unmarshal(statistic, &text) != nil || text == nil {
		return "", false
	}
	prefix, _, _ = strings.Cut(*text, "\ufffd")
	return strings.TrimRight(prefix, "\x7f?"), true
}

// The parts of its size by which a number may be off. Writers pass decimals and long integers through
// doubles, and a DOUBLE may have been a float.
const doubleError, floatError = 1e-15, 1e-6

// distance returns how far a statistic lies above a bound, and how much of that may be the writer's rounding.
// The gap is NaN if they cannot be compared.
func distance(statistic json.RawMessage, bound types.Value) (gap, slack float64) {
	switch bound.Type.Kind {
	case types.Int:
		return numberOf(statistic) - float64(bound.Word), math.Abs(float64(bound.Word)) * doubleError
	case types.Decimal:
		value := bound.Int128().Float(int(bound.Type.Scale))
		return numberOf(statistic) - value, math.Abs(value) * doubleError
	case types.Double:
		return numberOf(statistic) - bound.Float(), math.Abs(bound.Float()) * floatError
	case types.Date:
		return microsOf(statistic)/types.MicrosPerDay - float64(bound.Word), 0.5
	case types.Timestamp:
		const millisecond = 1000
		return microsOf(statistic) - float64(bound.Word), millisecond + math.Abs(float64(bound.Word))*doubleError
	case types.Null, types.Bool, types.Time, types.Interval, types.Text, types.List, types.Struct, types.Map, types.JSON, types.Blob:
	}
	return math.NaN(), 0
}

func numberOf(statistic json.RawMessage) float64 {
	number, err := strconv.ParseFloat(string(statistic), 64)
	if err != nil {
		return math.NaN()
	}
	return number
}

var timeLayouts = []string{time.DateOnly, time.RFC3339, "2006-01-02T15:04:05", time.DateTime}

func microsOf(statistic json.RawMessage) float64 {
	text := strings.Trim(string(statistic), `"`)
	for _, layout := range timeLayouts {
		if moment, err := time.Parse(layout, text); err == nil {
			return float64(moment.UnixMicro())
		}
	}
	return math.NaN()
}
