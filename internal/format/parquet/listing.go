package parquet

import (
	"context"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/storage"
	"mrsql/internal/types"
)

// Facts is what a footer says of one thing, by the names of the columns of parquet_schema or parquet_metadata.
type Facts = map[string]types.Value

// optionals is the parts of a footer for which parquet-go does not tell zero from absent.
type optionals struct {
	Schema []struct {
		FieldID thrift.Null[int32] `thrift:"9,optional"`
	} `thrift:"2,optional"`
	RowGroups []struct {
		Columns []struct {
			MetaData struct {
				Statistics optionalStatistics `thrift:"12,optional"`
			} `thrift:"3,optional"`
		} `thrift:"1,optional"`
	} `thrift:"4,optional"`
}

type optionalStatistics struct {
	NullCount     thrift.Null[int64] `thrift:"3,optional"`
	DistinctCount thrift.Null[int64] `thrift:"4,optional"`
	MaxIsExact    thrift.Null[bool]  `thrift:"7,optional"`
	MinIsExact    thrift.Null[bool]  `thrift:"8,optional"`
}

// convertedTypes has the names of the older annotations, in the order of their numbers.
var convertedTypes = strings.Fields(`UTF8 MAP MAP_KEY_VALUE LIST ENUM DECIMAL DATE TIME_MILLIS TIME_MICROS TIMESTAMP_MILLIS
	TIMESTAMP_MICROS UINT_8 UINT_16 UINT_32 UINT_64 INT_8 INT_16 INT_32 INT_64 JSON BSON INTERVAL`)

// ListSchema gives the facts of each element of a file's schema, from the root, depth first.
func ListSchema(ctx context.Context, fs storage.FS, info storage.Info, add func(Facts)) error {
	f, optional, err := readWholeFooter(ctx, fs, info)
	if err != nil {
		return err
	}
	leaves := f.leaves
	for i := range f.metadata.Schema {
		element := &f.metadata.Schema[i]
		facts := elementFacts(element)
		facts["file_name"] = types.TextValue(f.Name)
		facts["column_id"] = types.IntValue(int64(i))
		facts["field_id"] = optionalNumber(optional.Schema[i].FieldID)
		if len(leaves) > 0 && leaves[0].SchemaElement == element {
			facts["duckdb_type"] = types.TextValue(readingOf(leaves[0]).Type.String())
			leaves = leaves[1:]
		}
		add(facts)
	}
	return nil
}

func elementFacts(e *meta.SchemaElement) Facts {
	facts := Facts{
		"name":         types.TextValue(e.Name),
		"num_children": optionalNumber(e.NumChildren),
		"scale":        optionalNumber(e.Scale),
		"precision":    optionalNumber(e.Precision),
	}
	if e.Type.Valid {
		facts["type"] = types.TextValue(e.Type.V.String())
	}
	if e.TypeLength.Valid {
		facts["type_length"] = types.TextValue(strconv.Itoa(int(e.TypeLength.V)))
	}
	if e.RepetitionType.Valid {
		facts["repetition_type"] = types.TextValue(e.RepetitionType.V.String())
	}
	if converted := int(e.ConvertedType.V); e.ConvertedType.Valid && converted >= 0 && converted < len(convertedTypes) {
		facts["converted_type"] = types.TextValue(convertedTypes[converted])
	}
	if e.LogicalType.Value != nil {
		facts["logical_type"] = validText(e.LogicalType.String())
	}
	return facts
}

// ListChunks gives the facts of each column in each row group of a file.
func ListChunks(ctx context.Context, fs storage.FS, info storage.Info, add func(Facts)) error {
	f, optional, err := readWholeFooter(ctx, fs, info)
	if err != nil {
		return err
	}
	for i := range f.metadata.RowGroups {
		group := &f.metadata.RowGroups[i]
		for j, leaf := range f.leaves {
			facts := chunkFacts(&group.Columns[j], leaf, optional.RowGroups[i].Columns[j].MetaData.Statistics)
			facts["file_name"] = types.TextValue(f.Name)
			facts["row_group_id"] = types.IntValue(int64(i))
			facts["row_group_num_rows"] = types.IntValue(group.NumRows)
			facts["row_group_num_columns"] = types.IntValue(int64(len(group.Columns)))
			facts["row_group_bytes"] = types.IntValue(group.TotalByteSize)
			facts["row_group_compressed_bytes"] = nonzero(group.TotalCompressedSize)
			facts["column_id"] = types.IntValue(int64(j))
			add(facts)
		}
	}
	return nil
}

func chunkFacts(column *meta.ColumnChunk, leaf *node, optional optionalStatistics) Facts {
	m := &column.MetaData
	encodings := make([]string, len(m.Encoding))
	for i, encoding := range m.Encoding {
		encodings[i] = encoding.String()
	}
	return Facts{
		"file_offset":             types.IntValue(column.FileOffset),
		"num_values":              types.IntValue(m.NumValues),
		"path_in_schema":          validText(strings.Join(m.PathInSchema, ", ")),
		"type":                    types.TextValue(m.Type.String()),
		"stats_min":               statisticText(leaf, m.Statistics.Min),
		"stats_max":               statisticText(leaf, m.Statistics.Max),
		"stats_min_value":         statisticText(leaf, m.Statistics.MinValue),
		"stats_max_value":         statisticText(leaf, m.Statistics.MaxValue),
		"stats_null_count":        optionalNumber(optional.NullCount),
		"stats_distinct_count":    optionalNumber(optional.DistinctCount),
		"min_is_exact":            optionalBool(optional.MinIsExact),
		"max_is_exact":            optionalBool(optional.MaxIsExact),
		"compression":             types.TextValue(m.Codec.String()),
		"encodings":               types.TextValue(strings.Join(encodings, ", ")),
		"index_page_offset":       nonzero(m.IndexPageOffset),
		"dictionary_page_offset":  nonzero(m.DictionaryPageOffset),
		"data_page_offset":        types.IntValue(m.DataPageOffset),
		"total_compressed_size":   types.IntValue(m.TotalCompressedSize),
		"total_uncompressed_size": types.IntValue(m.TotalUncompressedSize),
		"bloom_filter_offset":     nonzero(m.BloomFilterOffset),
		"bloom_filter_length":     nonzero(int64(m.BloomFilterLength)),
	}
}

// readWholeFooter returns a file, closed again, with all that its footer says.
func readWholeFooter(ctx context.Context, fs storage.FS, info storage.Info) (*file, *optionals, error) {
	f, err := open(ctx, fs, info, nil)
	if err != nil {
		return nil, nil, err
	}
	optional, err := f.readOptionals()
	if err != nil {
		err = f.explain("", err)
	} else {
		err = f.checkVersion()
	}
	if err != nil {
		_ = f.stored.Close() // the first error says more
		return nil, nil, err
	}
	return f, optional, f.stored.Close()
}

func (f *file) readOptionals() (optional *optionals, err error) {
	defer recoverDamage(&err)
	stored, err := f.storedFooter()
	if err != nil {
		return nil, err
	}
	optional = new(optionals)
	return optional, thrift.NewDecoder(new(thrift.CompactProtocol).NewReaderFromBytes(stored)).Decode(optional)
}

// statisticText prints a minimum or a maximum as the column's values are printed.
func statisticText(leaf *node, statistic []byte) types.Value {
	if statistic != nil && len(statistic) == 0 && leaf.Type.V == meta.ByteArray {
		return types.TextValue("")
	}
	if len(statistic) == 1 && leaf.Type.V == meta.Boolean {
		return types.TextValue(strconv.FormatBool(statistic[0] != 0))
	}
	v := readStatistic(leaf, readingOf(leaf), statistic)
	if v == nil || v.Value(0).Null {
		return types.NullValue(types.Text.Type())
	}
	return types.TextValue(v.Value(0).String())
}

func validText(s string) types.Value { return types.TextValue(strings.ToValidUTF8(s, "\ufffd")) }

func optionalNumber[T int32 | int64](n thrift.Null[T]) types.Value {
	return types.Value{Type: types.Int.Type(), Null: !n.Valid, Word: int64(n.V)}
}

func optionalBool(b thrift.Null[bool]) types.Value {
	return types.Value{Type: types.Bool.Type(), Null: !b.Valid, Word: types.BoolWord(b.V)}
}

// nonzero is for the offsets and sizes that are zero only when they are absent.
func nonzero(n int64) types.Value { return types.Value{Type: types.Int.Type(), Null: n == 0, Word: n} }
