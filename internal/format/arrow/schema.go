package arrow

import (
	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/ipc"

	"mrsql/internal/format"
	"mrsql/internal/types"
)

const jsonExtensionName = "arrow.json"

// jsonExtension marks a string as Arrow's canonical type for JSON.
var jsonExtension = arrow.NewMetadata([]string{ipc.ExtensionTypeKeyName, ipc.ExtensionMetadataKeyName}, []string{jsonExtensionName, ""})

// Schema returns the Arrow form of fields, all of them nullable.
func Schema(fields []types.Field) *arrow.Schema {
	converted := make([]arrow.Field, len(fields))
	for i, field := range fields {
		converted[i] = fieldOf(field.Name, field.Type)
	}
	return arrow.NewSchema(converted, nil)
}

func fieldOf(name string, t types.Type) arrow.Field {
	field := arrow.Field{Name: name, Type: dataType(t), Nullable: true}
	if t.Kind == types.JSON {
		field.Metadata = jsonExtension
	}
	return field
}

func dataType(t types.Type) arrow.DataType {
	switch t.Kind {
	case types.Bool:
		return arrow.FixedWidthTypes.Boolean
	case types.Int:
		return arrow.PrimitiveTypes.Int64
	case types.Decimal:
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case types.Double:
		return arrow.PrimitiveTypes.Float64
	case types.Date:
		return arrow.FixedWidthTypes.Date32
	case types.Time:
		return arrow.FixedWidthTypes.Time64us
	case types.Timestamp:
		if t.UTC {
			return &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: "UTC"}
		}
		return &arrow.TimestampType{Unit: arrow.Microsecond}
	case types.Interval:
		return arrow.FixedWidthTypes.MonthDayNanoInterval
	case types.Text, types.JSON:
		return arrow.BinaryTypes.String
	case types.Blob:
		return arrow.BinaryTypes.Binary
	case types.List:
		return arrow.ListOfField(fieldOf("item", t.Element()))
	case types.Struct:
		return structType(t)
	case types.Map:
		return mapType(t)
	case types.Null:
		return arrow.Null
	default:
		panic("no Arrow type for " + t.String())
	}
}

func structType(t types.Type) arrow.DataType {
	fields := make([]arrow.Field, len(t.Fields()))
	for i, field := range t.Fields() {
		fields[i] = fieldOf(format.FieldName(t, i), field.Type)
	}
	return arrow.StructOf(fields...)
}

func mapType(t types.Type) arrow.DataType {
	key, value := t.KeyAndValue()
	if key.Kind == types.Null {
		key = types.Text.Type() // such a map is empty, and Arrow's keys cannot be of the null type
	}
	keys, values := fieldOf("key", key), fieldOf("value", value)
	return arrow.MapOfWithMetadata(keys.Type, keys.Metadata, values.Type, values.Metadata)
}
