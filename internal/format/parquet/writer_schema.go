package parquet

import (
	"reflect"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
)

// checkStorable refuses the one type that Parquet has no form for. path names the column or its part.
func checkStorable(path string, t types.Type) error {
	if t.Kind == types.List || t.Kind == types.Map {
		return checkStorable(path+"[]", t.Element())
	}
	if t.Kind == types.Struct && len(t.Fields()) == 0 {
		return fault.New(fault.Query, "%s is a struct without fields, which Parquet cannot store; cast the column to JSON", path)
	}
	for i, field := range t.Fields() {
		if err := checkStorable(path+"."+format.FieldName(t, i), field.Type); err != nil {
			return err
		}
	}
	return nil
}

// isNarrow reports whether Parquet keeps the values of a type in 32 bits.
func isNarrow(t types.Type) bool {
	return t.Kind == types.Date || t.Kind == types.Decimal && t.Precision <= 9
}

func nodeOf(t types.Type, dictionaries bool) pq.Node {
	inDictionary := func(n pq.Node) pq.Node {
		if dictionaries {
			return pq.Encoded(n, &pq.RLEDictionary)
		}
		return pq.Encoded(n, &pq.Plain)
	}
	switch t.Kind {
	case types.Bool:
		return pq.Leaf(pq.BooleanType)
	case types.Decimal:
		if t.IsWide() {
			return pq.Decimal(int(t.Scale), int(t.Precision), pq.FixedLenByteArrayType(16))
		}
		if isNarrow(t) {
			return inDictionary(pq.Decimal(int(t.Scale), int(t.Precision), pq.Int32Type))
		}
		return inDictionary(pq.Decimal(int(t.Scale), int(t.Precision), pq.Int64Type))
	case types.Double:
		return pq.Leaf(pq.DoubleType)
	case types.Date:
		return inDictionary(pq.Date())
	case types.Time:
		return pq.TimeAdjusted(pq.Microsecond, false)
	case types.Timestamp:
		return pq.TimestampAdjusted(pq.Microsecond, t.UTC)
	case types.Interval:
		return pq.IntervalNode()
	case types.Text:
		return inDictionary(pq.String())
	case types.List:
		return pq.List(partNode(t.Element(), dictionaries))
	case types.Struct:
		return groupOf(t, dictionaries)
	case types.Map:
		key, value := t.KeyAndValue()
		return pq.Map(nodeOf(key, dictionaries), partNode(value, dictionaries))
	case types.JSON:
		return inDictionary(pq.JSON())
	case types.Blob:
		return inDictionary(pq.Leaf(pq.ByteArrayType))
	case types.Null, types.Int:
		return inDictionary(pq.Int(64))
	default:
		panic("no Parquet type for " + t.String())
	}
}

// partNode leaves the type of a part that has only NULLs open, so that other files of a folder can settle it.
func partNode(t types.Type, dictionaries bool) pq.Node {
	if t.Kind == types.Null {
		return pq.Optional(pq.Leaf(unknownType{pq.Int32Type}))
	}
	return pq.Optional(nodeOf(t, dictionaries))
}

// unknownType is Parquet's UNKNOWN, on a physical type that the library can write.
type unknownType struct{ pq.Type }

func (unknownType) LogicalType() *meta.LogicalType { return &meta.LogicalType{Value: &meta.NullType{}} }

func (unknownType) ConvertedType() *deprecated.ConvertedType { return nil }

func groupOf(t types.Type, dictionaries bool) pq.Node {
	group := orderedGroup{}
	for i, field := range t.Fields() {
		group.fields = append(group.fields, namedNode{partNode(field.Type, dictionaries), format.FieldName(t, i)})
	}
	return group
}

// orderedGroup keeps its fields in their order, where a pq.Group would sort them by name.
type orderedGroup struct {
	pq.Group
	fields []pq.Field
}

func (g orderedGroup) Fields() []pq.Field { return g.fields }

type namedNode struct {
	pq.Node
	name string
}

func (n namedNode) Name() string { return n.name }

// Value is for writing Go structs, which this package does not do.
func (namedNode) Value(reflect.Value) reflect.Value { return reflect.Value{} }
