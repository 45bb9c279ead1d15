package types

// The most digits that a decimal holds in one word, and in two.
const (
	WordDigits = 18
	MaxDigits  = 38
)

// Type is a SQL type. Types compare with ==.
type Type struct {
	Kind Kind
	// Precision and Scale belong to a decimal.
	Precision, Scale uint8
	Origin           Origin
	// UTC marks a TIMESTAMP that a file stores as an instant. It goes from readers to writers, and no plan has it.
	UTC bool
	// parts is nil unless the type contains others, or is a text with a reading.
	parts *parts
}

// HugeInt is the type of a sum of integers.
var HugeInt = DecimalOf(MaxDigits, 0)

// DecimalOf returns DECIMAL(precision, scale).
func DecimalOf(precision, scale int) Type {
	return Type{Kind: Decimal, Precision: uint8(precision), Scale: uint8(scale)}
}

// IsNumber reports whether t is BIGINT, DECIMAL or DOUBLE.
func (t Type) IsNumber() bool { return t.Kind == Int || t.Kind == Decimal || t.Kind == Double }

// Layout returns how a value of t is held.
func (t Type) Layout() Layout {
	if t.Precision > WordDigits {
		return TwoWords
	}
	return descriptors[t.Kind].layout
}

// Ordering returns how the values of t compare.
func (t Type) Ordering() Ordering {
	if t.Precision > WordDigits {
		return ByInt128
	}
	if t.parts != nil && t.parts.needCanonicalKey && t.Kind != Text {
		return ByCanonicalKey
	}
	return descriptors[t.Kind].ordering
}

// HasSpans reports whether the values of t are spans of bytes.
func (t Type) HasSpans() bool { return descriptors[t.Kind].layout == Bytes }

// IsWide reports whether a value of t may need a second word.
func (t Type) IsWide() bool { return t.Layout() == TwoWords }

// AppendText appends d, which is not NULL, as results show it and as a cast to TEXT spells it.
func (t Type) AppendText(dst []byte, d Datum) []byte {
	return descriptors[t.Kind].print(dst, t, d)
}

// Field is a named, typed column, or a part of a type.
type Field struct {
	Name string
	Type Type
}

// Of returns the types of fields.
func Of(fields []Field) []Type {
	list := make([]Type, len(fields))
	for i, field := range fields {
		list[i] = field.Type
	}
	return list
}
