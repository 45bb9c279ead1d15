package delta

import (
	"encoding/json"
	"math"
	"slices"
	"time"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/parquet"
	"mrsql/internal/jsontext"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// checkpointRows makes actions of a Parquet file's rows, by way of their JSON, so that both have one decoder.
type checkpointRows struct {
	request parquet.Request
	// actions names the first columns of the request.
	actions []string
	// These are the columns of an add's statistics, as text and as a struct, or 0 where the file has none.
	stats, parsedStats int
	text               []byte
}

// isUnused reports whether a field is left out of an action's column. An add's statistics are columns of their own.
func isUnused(field types.Field) bool {
	return field.Name == "stats" || field.Name == "stats_parsed" || field.Name == "partitionValues_parsed"
}

// isUnusedInTombstone reports whether a field is left out of a remove. delta-rs writes its partitionValues
// so that no program can read them if one is NULL, and extendedFileMetadata would promise that they are there.
func isUnusedInTombstone(field types.Field) bool {
	return field.Name == "partitionValues" || field.Name == "extendedFileMetadata"
}

func newCheckpointRows(info storage.Info, footer *parquet.Footer, fields []parquet.Field, columns []string) *checkpointRows {
	r := &checkpointRows{}
	r.request.Files = []parquet.File{{Info: info, Rows: footer.Rows(), Footer: footer}}
	r.request.NewCast = func(from, _ types.Type) (format.Cast, error) {
		return nil, fault.New(fault.Data, "%s is no type for an action", from)
	}
	add := -1
	for number, field := range fields {
		if field.Type.Kind != types.Struct || !slices.Contains(columns, field.Name) {
			continue
		}
		used := slices.DeleteFunc(slices.Clone(field.Type.Fields()), isUnused)
		if field.Name == "remove" {
			used = slices.DeleteFunc(used, isUnusedInTombstone)
		}
		r.addColumn(parquet.Column{Field: number}, types.StructOf(used))
		r.actions = append(r.actions, field.Name)
		if field.Name == "add" {
			add = number
		}
	}
	if add >= 0 {
		r.addStatistics(add, fields[add].Type)
	}
	return r
}

func (r *checkpointRows) addStatistics(number int, add types.Type) {
	for _, part := range add.Fields() {
		column := parquet.Column{Field: number, Path: []string{part.Name}}
		switch {
		case part.Name == "stats" && part.Type.HasSpans():
			r.stats = r.addColumn(column, part.Type)
		case part.Name == "stats_parsed" && part.Type.Kind == types.Struct:
			r.parsedStats = r.addColumn(column, part.Type)
		}
	}
}

func (r *checkpointRows) addColumn(column parquet.Column, t types.Type) (number int) {
	file := &r.request.Files[0]
	file.Columns = append(file.Columns, column)
	r.request.Types = append(r.request.Types, t)
	return len(file.Columns) - 1
}

func (r *checkpointRows) decode(batch *vector.Batch, row int) (action Action, err error) {
	for i, name := range r.actions {
		if batch.Columns[i].IsNull(row) {
			continue
		}
		r.text = append(append(append(r.text[:0], `{"`...), name...), `":`...)
		r.text = append(batch.Columns[i].AppendJSON(r.text, row), '}')
		if err := json.Unmarshal(r.text, &action); err != nil {
			return Action{}, err
		}
	}
	if action.Add != nil {
		action.Add.Stats = r.statistics(batch, row)
	}
	return action, action.check()
}

func (r *checkpointRows) statistics(batch *vector.Batch, row int) string {
	if texts := batch.Columns[r.stats]; r.stats > 0 && !texts.IsNull(row) {
		return string(texts.Bytes(row))
	}
	if structs := batch.Columns[r.parsedStats]; r.parsedStats > 0 && !structs.IsNull(row) {
		r.text = appendStatistics(r.text[:0], structs.Type, structs.Datum(row))
		return string(r.text)
	}
	return ""
}

// appendStatistics appends a struct of statistics, or a value in it, as a commit would have spelled it.
func appendStatistics(dst []byte, t types.Type, d types.Datum) []byte {
	if t.Kind == types.Timestamp {
		return time.UnixMicro(d.Word).UTC().AppendFormat(dst, `"`+time.RFC3339Nano+`"`)
	}
	if t.Kind != types.Struct {
		return t.AppendJSON(dst, d)
	}
	dst = append(dst, '{')
	start := len(dst)
	rest := d.Bytes
	for _, field := range t.Fields() {
		var value types.Datum
		value, rest = field.Type.ReadElement(rest)
		if !hasJSONStatistic(field.Type, value) {
			continue
		}
		if len(dst) > start {
			dst = append(dst, ',')
		}
		dst = append(jsontext.AppendString(dst, []byte(field.Name)), ':')
		dst = appendStatistics(dst, field.Type, value)
	}
	return append(dst, '}')
}

func hasJSONStatistic(t types.Type, d types.Datum) bool {
	if t.Kind == types.Double && (math.IsNaN(d.Float()) || math.IsInf(d.Float(), 0)) {
		return false
	}
	return !d.Null && t.Kind != types.Blob
}
