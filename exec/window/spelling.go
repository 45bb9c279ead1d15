package window

import (
	"encoding/binary"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// spelling turns values into bytes that sort as the values do, and from which they come back. Mostly a value's element
// does both. Where equal values have different elements, the sort key comes first, and its length last.
type spelling struct {
	keyed bool
}

const keyLengthSize = 4

func spellingOf(t types.Type) spelling {
	return spelling{keyed: t.Ordering() == types.ByLength || t.Ordering() == types.ByCanonicalKey}
}

// spell appends row i of v, which is not NULL.
func (s spelling) spell(dst []byte, v *vector.Vector, i int) []byte {
	switch {
	case s.keyed:
		key := v.AppendKey(dst, i, vector.Order{})
		return binary.BigEndian.AppendUint32(v.AppendElement(key, i), uint32(len(key)-len(dst)))
	case v.Type.Kind == types.Double && v.Floats()[i] == 0:
		return v.Type.AppendElement(dst, types.Datum{}) // -0.0 counts as 0.0
	default:
		return v.AppendElement(dst, i)
	}
}

// key returns the start of a spelled value, which is the same for equal values.
func (s spelling) key(spelled []byte) []byte {
	if !s.keyed {
		return spelled
	}
	return spelled[:binary.BigEndian.Uint32(spelled[len(spelled)-keyLengthSize:])]
}

// element returns a spelled value as Vector.AppendElement has it.
func (s spelling) element(spelled []byte) []byte {
	if !s.keyed {
		return spelled
	}
	return spelled[len(s.key(spelled)) : len(spelled)-keyLengthSize]
}
