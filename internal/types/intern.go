package types

import (
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"sync"
	"weak"
)

// parts holds the types that a type contains. Equal parts exist once, which is what makes == on types hold.
type parts struct {
	fields []Field
	// encoded tells these parts from all others, and carries them to another process.
	encoded string

	// extents tells for each part how its element is passed over.
	extents []extent
	// depth is that of the deepest part.
	depth int
	// needCanonicalKey is set if some part's bytes do not order it.
	needCanonicalKey bool
}

func newParts(fields []Field, encoded string) *parts {
	p := &parts{fields: slices.Clone(fields), encoded: encoded}
	for _, field := range fields {
		p.extents = append(p.extents, extentOf(field.Type))
		p.depth = max(p.depth, field.Type.Depth())

		switch field.Type.Ordering() {
		case ByWord, ByInt128, ByBytes:
		case ByDouble, ByLength, ByCanonicalKey:
			p.needCanonicalKey = true
		}
	}
	return p
}

// interned holds its parts weakly, so that a server does not keep every type that it has met.
var interned = struct {
	sync.Mutex
	byEncoding map[string]weak.Pointer[parts]
}{byEncoding: map[string]weak.Pointer[parts]{}}

func intern(fields []Field) *parts {
	encoded := string(appendFields(nil, fields))

	interned.Lock()
	defer interned.Unlock()
	if known := interned.byEncoding[encoded].Value(); known != nil {
		return known
	}

	made := newParts(fields, encoded)
	interned.byEncoding[encoded] = weak.Make(made)
	runtime.AddCleanup(made, forget, encoded)
	return made
}

// forget drops the entry of parts that were collected, unless they have been made again.
func forget(encoded string) {
	interned.Lock()
	defer interned.Unlock()
	if interned.byEncoding[encoded].Value() == nil {
		delete(interned.byEncoding, encoded)
	}
}

// An encoded type is its kind, precision, scale, origin and mark, the number of its parts, and each part's name and type.
func appendType(dst []byte, t Type) []byte {
	dst = append(dst, byte(t.Kind), t.Precision, t.Scale, byte(t.Origin), byte(BoolWord(t.UTC)))
	if t.parts == nil {
		return appendFields(dst, nil)
	}
	return append(dst, t.parts.encoded...)
}

func appendFields(dst []byte, fields []Field) []byte {
	dst = binary.BigEndian.AppendUint32(dst, uint32(len(fields)))
	for _, field := range fields {
		dst = binary.BigEndian.AppendUint32(dst, uint32(len(field.Name)))
		dst = append(dst, field.Name...)
		dst = appendType(dst, field.Type)
	}
	return dst
}

// readType returns the type that src starts with, and the rest of src.
func readType(src []byte) (Type, []byte) {
	t := Type{Kind: Kind(src[0]), Precision: src[1], Scale: src[2], Origin: Origin(src[3]), UTC: src[4] != 0}
	fields := make([]Field, binary.BigEndian.Uint32(src[5:]))
	src = src[9:]

	for i := range fields {
		end := 4 + binary.BigEndian.Uint32(src)
		fields[i].Name = string(src[4:end])
		fields[i].Type, src = readType(src[end:])
	}
	if len(fields) > 0 || t.Kind == Struct {
		t.parts = intern(fields)
	}
	return t, src
}

// GobEncode lets a type go to another process, as part of a stage.
func (t Type) GobEncode() ([]byte, error) { return appendType(nil, t), nil }

// GobDecode reads what GobEncode of the same build wrote.
func (t *Type) GobDecode(encoded []byte) error {
	decoded, rest := readType(encoded)
	if len(rest) > 0 {
		return errors.New("bytes follow an encoded type")
	}
	*t = decoded
	return nil
}
