package parquet

import (
	"reflect"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
)

// Form is how a file keeps a column, or a part of one, where its type leaves a choice. The zero Form is the usual one.
type Form struct {
	Width Width
	// ID is the field_id, or 0 for none.
	ID int
	// Parts, unless it is nil, has those of a struct's fields, of a list's element, or of a map's key and value.
	Parts []Form
}

func (f Form) part(i int) Form {
	if f.Parts == nil {
		return Form{}
	}
	return f.Parts[i]
}

// newSchema returns the elements of a file's schema, depth first.
func newSchema(fields []types.Field, forms []Form) ([]meta.SchemaElement, error) {
	schema := []meta.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(fields)))}}
	for i, field := range fields {
		if err := checkStorable(field.Name, field.Type); err != nil {
			return nil, err
		}
		schema = appendElements(schema, field.Name, pq.Optional(forms[i].node(field.Type)))
	}
	return schema, nil
}

func appendElements(schema []meta.SchemaElement, name string, n pq.Node) []meta.SchemaElement {
	repetition := meta.Required
	if n.Optional() {
		repetition = meta.Optional
	} else if n.Repeated() {
		repetition = meta.Repeated
	}
	element := meta.SchemaElement{Name: name, RepetitionType: thrift.New(repetition), FieldID: int32(n.ID())}
	annotate(&element, n.Type())
	if n.Leaf() {
		element.Type.Set(*n.Type().PhysicalType())
		if element.Type.V == meta.FixedLenByteArray {
			element.TypeLength.Set(int32(n.Type().Length()))
		}
		return append(schema, element)
	}

	element.NumChildren.Set(int32(len(n.Fields())))
	schema = append(schema, element)
	for _, field := range n.Fields() {
		schema = appendElements(schema, field.Name(), field)
	}
	return schema
}

// annotate gives an element its logical type, and also the older annotations that some readers go by.
func annotate(element *meta.SchemaElement, t pq.Type) {
	if logical := t.LogicalType(); logical != nil {
		element.LogicalType = *logical
	}
	if converted := t.ConvertedType(); converted != nil {
		element.ConvertedType.Set(*converted)
	}
	if decimal, isDecimal := element.LogicalType.Value.(*meta.DecimalType); isDecimal {
		element.Scale.Set(decimal.Scale)
		element.Precision.Set(decimal.Precision)
	}
}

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

func (f Form) node(t types.Type) pq.Node {
	switch {
	case f.Width == 0:
		return pq.FieldID(nodeOf(t, f), f.ID)
	case t.Kind == types.Double:
		return pq.FieldID(pq.Leaf(pq.FloatType), f.ID)
	}
	return pq.FieldID(pq.Int(int(f.Width)), f.ID)
}

func nodeOf(t types.Type, form Form) pq.Node {
	switch t.Kind {
	case types.Bool:
		return pq.Leaf(pq.BooleanType)
	case types.Decimal:
		if t.IsWide() {
			return pq.Decimal(int(t.Scale), int(t.Precision), pq.FixedLenByteArrayType(16))
		}
		if isNarrow(t) {
			return pq.Decimal(int(t.Scale), int(t.Precision), pq.Int32Type)
		}
		return pq.Decimal(int(t.Scale), int(t.Precision), pq.Int64Type)
	case types.Double:
		return pq.Leaf(pq.DoubleType)
	case types.Date:
		return pq.Date()
	case types.Time:
		return pq.TimeAdjusted(pq.Microsecond, false)
	case types.Timestamp:
		return pq.TimestampAdjusted(pq.Microsecond, t.UTC)
	case types.Interval:
		return pq.IntervalNode()
	case types.Text:
		return pq.String()
	case types.List:
		return pq.List(partNode(t.Element(), form.part(0)))
	case types.Struct:
		return groupOf(t, form)
	case types.Map:
		key, value := t.KeyAndValue()
		return pq.Map(form.part(0).node(key), partNode(value, form.part(1)))
	case types.JSON:
		return pq.JSON()
	case types.Blob:
		return pq.Leaf(pq.ByteArrayType)
	case types.Null, types.Int:
		return pq.Int(64)
	default:
		panic("no Parquet type for " + t.String())
	}
}

// partNode leaves the type of a part that has only NULLs open, so that other files of a folder can settle it.
func partNode(t types.Type, form Form) pq.Node {
	if t.Kind == types.Null {
		return pq.Optional(pq.Leaf(unknownType{pq.Int32Type}))
	}
	return pq.Optional(form.node(t))
}

// unknownType is Parquet's UNKNOWN, on a physical type that the library can write.
type unknownType struct{ pq.Type }

func (unknownType) LogicalType() *meta.LogicalType { return &meta.LogicalType{Value: &meta.NullType{}} }

func (unknownType) ConvertedType() *deprecated.ConvertedType { return nil }

func groupOf(t types.Type, form Form) pq.Node {
	group := orderedGroup{}
	for i, field := range t.Fields() {
		group.fields = append(group.fields, namedNode{partNode(field.Type, form.part(i)), format.FieldName(t, i)})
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
