package delta

import (
	"encoding/json"
	"fmt"
	"iter"
	"strconv"

	"mrsql/internal/fault"
	"mrsql/internal/types"
)

// Type is a type of Delta's schema. The schema itself is a struct.
type Type struct {
	// Name is "struct", "array", "map", or a primitive type such as "long" or "decimal(10,2)".
	Name string
	// Fields belong to a struct.
	Fields []Field
	// Key belongs to a map. Element is an array's element or a map's value, which may be NULL if ContainsNull is set.
	Key, Element *Type
	ContainsNull bool
}

// Field is a column, or a part of a struct.
type Field struct {
	Name     string        `json:"name"`
	Type     Type          `json:"type"`
	Nullable bool          `json:"nullable"`
	Metadata FieldMetadata `json:"metadata"`
}

// FieldMetadata is what features note on a field, such as "delta.generationExpression".
type FieldMetadata map[string]json.RawMessage

// MarshalJSON writes no metadata as {}, since other readers refuse null.
func (m FieldMetadata) MarshalJSON() ([]byte, error) {
	if m == nil {
		return []byte("{}"), nil
	}
	return json.Marshal(map[string]json.RawMessage(m))
}

// Text returns the text under a key, or "".
func (m FieldMetadata) Text(key string) string {
	var text string
	if json.Unmarshal(m[key], &text) != nil {
		return ""
	}
	return text
}

// ColumnMapping is how a table's fields are found in its data files.
type ColumnMapping string

// The modes of column mapping.
const (
	NoMapping ColumnMapping = "none"
	MapByName ColumnMapping = "name"
	MapByID   ColumnMapping = "id"
)

const (
	physicalNameKey = "delta.columnMapping.physicalName"
	fieldIDKey      = "delta.columnMapping.id"
)

// PhysicalName returns the field's name in data files, statistics and partition values.
func (f Field) PhysicalName(mapping ColumnMapping) string {
	if mapping == NoMapping {
		return f.Name
	}
	return f.Metadata.Text(physicalNameKey)
}

// ID returns the field_id that the field has in the Parquet files of a table with column mapping.
func (f Field) ID() (id int32, ok bool) {
	number, err := strconv.ParseInt(string(f.Metadata[fieldIDKey]), 10, 32)
	return int32(number), err == nil
}

// nestedType is a struct, an array or a map as the log spells it.
type nestedType struct {
	Type              string  `json:"type"`
	Fields            []Field `json:"fields,omitzero"`
	ElementType       *Type   `json:"elementType,omitempty"`
	ContainsNull      *bool   `json:"containsNull,omitempty"`
	KeyType           *Type   `json:"keyType,omitempty"`
	ValueType         *Type   `json:"valueType,omitempty"`
	ValueContainsNull *bool   `json:"valueContainsNull,omitempty"`
}

// MarshalJSON writes the type as Metadata.SchemaString has it.
func (t Type) MarshalJSON() ([]byte, error) {
	switch t.Name {
	case "struct":
		return json.Marshal(nestedType{Type: t.Name, Fields: append([]Field{}, t.Fields...)})
	case "array":
		return json.Marshal(nestedType{Type: t.Name, ElementType: t.Element, ContainsNull: &t.ContainsNull})
	case "map":
		return json.Marshal(nestedType{Type: t.Name, KeyType: t.Key, ValueType: t.Element, ValueContainsNull: &t.ContainsNull})
	default:
		return json.Marshal(t.Name)
	}
}

// UnmarshalJSON reads a primitive type's name, or the object that describes a nested type.
func (t *Type) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, &t.Name)
	}
	var nested nestedType
	if err := json.Unmarshal(text, &nested); err != nil {
		return err
	}
	*t = Type{Name: nested.Type, Fields: nested.Fields, Key: nested.KeyType, Element: nested.ElementType}
	containsNull := nested.ContainsNull
	if t.Name == "map" {
		t.Element, containsNull = nested.ValueType, nested.ValueContainsNull
	}
	t.ContainsNull = containsNull == nil || *containsNull
	return nil
}

var primitives = map[string]types.Type{
	"boolean":       {Kind: types.Bool},
	"byte":          {Kind: types.Int},
	"short":         {Kind: types.Int},
	"integer":       {Kind: types.Int},
	"long":          {Kind: types.Int},
	"float":         {Kind: types.Double},
	"double":        {Kind: types.Double},
	"string":        {Kind: types.Text},
	"binary":        {Kind: types.Blob},
	"date":          {Kind: types.Date},
	"timestamp":     {Kind: types.Timestamp, UTC: true},
	"timestamp_ntz": {Kind: types.Timestamp},
	"void":          {Kind: types.Null},
}

// SQL returns the type that holds the values of t. A timestamp is marked UTC.
func (t Type) SQL() (types.Type, error) {
	switch {
	case t.Name == "struct":
		return structOf(t.Fields)
	case t.Name == "array" && t.Element != nil:
		element, err := t.Element.SQL()
		return types.ListOf(element), err
	case t.Name == "map" && t.Key != nil && t.Element != nil:
		key, err := t.Key.SQL()
		if err != nil {
			return types.Type{}, err
		}
		value, err := t.Element.SQL()
		return types.MapOf(key, value), err
	default:
		return primitiveOf(t.Name)
	}
}

func structOf(fields []Field) (types.Type, error) {
	parts := make([]types.Field, len(fields))
	for i, field := range fields {
		part, err := field.Type.SQL()
		if err != nil {
			return types.Type{}, err
		}
		parts[i] = types.Field{Name: field.Name, Type: part}
	}
	return types.StructOf(parts), nil
}

func primitiveOf(name string) (types.Type, error) {
	if primitive, ok := primitives[name]; ok {
		return primitive, nil
	}
	precision, scale, isDecimal := decimalOf(name)
	if !isDecimal {
		return types.Type{}, fault.New(fault.Query, "the Delta type %q is not supported", name)
	}
	return types.DecimalOf(precision, scale), nil
}

func decimalOf(name string) (precision, scale int, ok bool) {
	_, err := fmt.Sscanf(name, "decimal(%d,%d)", &precision, &scale)
	return precision, scale, err == nil && precision >= 1 && precision <= types.MaxDigits && scale >= 0 && scale <= precision
}

// AllFields yields the fields of every struct in t, at any depth.
func (t Type) AllFields() iter.Seq[Field] {
	return func(yield func(Field) bool) { t.walk(yield) }
}

func (t *Type) walk(yield func(Field) bool) bool {
	if t == nil {
		return true
	}
	for _, field := range t.Fields {
		if !yield(field) || !field.Type.walk(yield) {
			return false
		}
	}
	return t.Key.walk(yield) && t.Element.walk(yield)
}
