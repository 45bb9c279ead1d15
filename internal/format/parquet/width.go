package parquet

import (
	"math"

	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Width is the bits in which a file keeps a column of signed integers or doubles, if they are fewer
// than 64, and else 0.
type Width int

func (n *node) narrowWidth() Width {
	if !n.isFlat() {
		return 0
	}
	kind := readingOf(n).Type.Kind
	integer, annotated := n.logical.(*meta.IntType)
	switch {
	case kind == types.Double && n.Type.V == meta.Float:
		return 32
	case kind != types.Int || n.Type.V != meta.Int32:
		return 0
	case !annotated:
		return 32
	case integer.IsSigned && (integer.BitWidth == 8 || integer.BitWidth == 16 || integer.BitWidth == 32):
		return Width(integer.BitWidth)
	}
	return 0
}

// Holds reports whether row i of integers or doubles keeps its value in a width that is not 0.
func (w Width) Holds(v *vector.Vector, i int) bool {
	if v.Type.Kind == types.Double {
		x := v.Floats()[i]
		return float64(float32(x)) == x || math.IsNaN(x)
	}
	limit := int64(1) << (w - 1)
	return -limit <= v.Words[i] && v.Words[i] < limit
}
