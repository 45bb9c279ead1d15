package arrow

import (
	"fmt"

	"github.com/apache/arrow/go/v17/arrow/ipc"
	flatbuffers "github.com/google/flatbuffers/go"

	"mrsql/internal/memory"
	"mrsql/internal/types"
)

const (
	schemaFields   slot = 1
	schemaMetadata slot = 2

	fieldName     slot = 0
	fieldTypeTag  slot = 2
	fieldType     slot = 3
	fieldChildren slot = 5
	fieldMetadata slot = 6

	pairKey   slot = 0
	pairValue slot = 1

	decimalPrecision slot = 0
	decimalScale     slot = 1
	decimalBits      slot = 2
	timestampZone    slot = 1
	unionTypeIDs     slot = 1
	fixedBinaryWidth slot = 0
)

// The tags of types in a schema.
const (
	tagDecimal     = 7
	tagTimestamp   = 10
	tagUnion       = 14
	tagFixedBinary = 15
)

// outline is what a schema says of a field that the library's types may leave out.
type outline struct {
	extension string
	// precision is 0 unless the field is a decimal.
	precision, scale int
	children         []outline
}

// outliner vets a schema. References let a short one stand for a huge one, so it adds up what the library would make of it.
type outliner struct {
	memory *memory.Account
	bytes  int64
}

func (o *outliner) charge(bytes int) error {
	const overhead = 128
	o.bytes += int64(bytes) + overhead
	return o.memory.CheckValue("its schema", o.bytes)
}

func (o *outliner) schema(schema table) ([]outline, error) {
	if _, err := o.extension(schema.children(schemaMetadata)); err != nil {
		return nil, err
	}
	return o.fields(schema.children(schemaFields), 0)
}

func (o *outliner) fields(fields []table, depth int) (outlines []outline, err error) {
	if depth > types.MaxDepth && len(fields) > 0 {
		return nil, refusal(fmt.Sprintf("a column nests more than %d levels deep, which is the limit", types.MaxDepth))
	}
	outlines = make([]outline, len(fields))
	for i, field := range fields {
		outlines[i], err = o.field(field, depth)
		if err != nil {
			return nil, err
		}
	}
	return outlines, nil
}

func (o *outliner) field(field table, depth int) (found outline, err error) {
	size := len(field.text(fieldName))
	parameters := field.child(fieldType)
	switch field.number(fieldTypeTag, 1) {
	case tagDecimal:
		found.precision = int(parameters.number(decimalPrecision, 4))
		found.scale = int(parameters.number(decimalScale, 4))
		disguiseNarrowDecimal(field)
	case tagTimestamp:
		size += len(parameters.text(timestampZone))
	case tagUnion:
		ids, _ := parameters.vector(unionTypeIDs, 4)
		size += ids
	}
	if err := o.charge(size); err != nil {
		return found, err
	}

	found.extension, err = o.extension(field.children(fieldMetadata))
	if err != nil {
		return found, err
	}
	found.children, err = o.fields(field.children(fieldChildren), depth+1)
	return found, err
}

// extension returns the name of the extension type that some pairs of metadata give, or "".
func (o *outliner) extension(pairs []table) (name string, err error) {
	for _, pair := range pairs {
		key, value := pair.text(pairKey), pair.text(pairValue)
		if err := o.charge(len(key) + len(value)); err != nil {
			return "", err
		}
		if string(key) == ipc.ExtensionTypeKeyName {
			name = string(value)
		}
	}
	return name, nil
}

// disguiseNarrowDecimal rewrites a decimal of 32 or 64 bits as that many bytes, which are laid out alike.
// The library is older than those types, and would refuse the whole file.
func disguiseNarrowDecimal(field table) {
	parameters := field.child(fieldType)
	bits := parameters.number(decimalBits, 4)
	if bits == 32 || bits == 64 {
		field.field(fieldTypeTag)[0] = tagFixedBinary
		flatbuffers.WriteInt32(parameters.field(fixedBinaryWidth), int32(bits/8))
	}
}
