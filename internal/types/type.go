package types

import "fmt"

// Kind is a type without its parameters.
type Kind uint8

// The kinds of value. Null is the type of the literal NULL and of a column with no values.
const (
	Null Kind = iota
	Bool
	Int
	Decimal
	Double
	Date
	Time
	Timestamp
	Interval
	Text
	List
)

var kindNames = [...]string{
	"NULL", "BOOLEAN", "BIGINT", "DECIMAL", "DOUBLE", "DATE", "TIME", "TIMESTAMP", "INTERVAL", "TEXT", "LIST",
}

func (k Kind) String() string { return kindNames[k] }

// Type returns the type of a kind that has no parameters.
func (k Kind) Type() Type { return Type{Kind: k} }

// The most digits that a decimal holds in one word, and in two.
const (
	WordDigits = 18
	MaxDigits  = 38
)

// Type is a SQL type. Types compare with ==.
type Type struct {
	Kind Kind
	// Precision and Scale belong to a decimal, or to the decimals in a list.
	Precision, Scale uint8
	// Elem is the kind of a list's elements, which are not lists.
	Elem Kind
}

// HugeInt is the type of a sum of integers.
var HugeInt = DecimalOf(MaxDigits, 0)

// DecimalOf returns DECIMAL(precision, scale).
func DecimalOf(precision, scale int) Type {
	return Type{Kind: Decimal, Precision: uint8(precision), Scale: uint8(scale)}
}

// ListOf returns the type of a list of elem.
func ListOf(elem Type) Type {
	return Type{Kind: List, Precision: elem.Precision, Scale: elem.Scale, Elem: elem.Kind}
}

// Element returns the type of a list's elements.
func (t Type) Element() Type { return Type{Kind: t.Elem, Precision: t.Precision, Scale: t.Scale} }

// IsNumber reports whether t is BIGINT, DECIMAL or DOUBLE.
func (t Type) IsNumber() bool { return t.Kind == Int || t.Kind == Decimal || t.Kind == Double }

// HasSpans reports whether the words of t are spans of Vector.Data.
func (t Type) HasSpans() bool { return t.Kind == Text || t.Kind == List }

// IsWide reports whether a value of t may need a second word.
func (t Type) IsWide() bool {
	return t.Kind == Interval || t.Kind == Decimal && t.Precision > WordDigits
}

func (t Type) String() string {
	switch t.Kind {
	case Decimal:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale)
	case List:
		return t.Element().String() + "[]"
	default:
		return t.Kind.String()
	}
}

// Field is a named, typed column.
type Field struct {
	Name string
	Type Type
}

// TypesOf returns the types of fields.
func TypesOf(fields []Field) []Type {
	types := make([]Type, len(fields))
	for i, field := range fields {
		types[i] = field.Type
	}
	return types
}
