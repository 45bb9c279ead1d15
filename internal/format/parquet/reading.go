package parquet

import (
	"errors"
	"fmt"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// reading says what the stored values of a leaf mean.
type reading struct {
	Type types.Type
	// convert makes dst the values of src, which has no NULLs and is as loadPlain gives it. If it
	// is nil, the stored words or bytes are the values.
	convert func(dst, src *vector.Vector) error
	// check, if not nil, may refuse values that need no conversion.
	check func(*vector.Vector) error
	// ordered is set if the chunks' statistics bound the values as SQL orders them.
	ordered bool
}

// errFraction is returned with values that are right, but for digits below a microsecond.
var errFraction = errors.New("nanoseconds were dropped")

func readingOf(n *node) reading {
	if n.calendar != nil {
		return n.calendar.rebased(annotatedReading(n))
	}
	return annotatedReading(n)
}

func annotatedReading(n *node) reading {
	physical := n.Type.V
	isInteger := physical == meta.Int32 || physical == meta.Int64
	isBinary := n.isBinary()
	switch t := n.logical.(type) {
	case *meta.NullType:
		return reading{Type: types.Null.Type(), convert: toNulls}
	case *meta.DecimalType:
		if isInteger || isBinary {
			return decimalReading(int(t.Precision), int(t.Scale), isBinary)
		}
	case *meta.DateType:
		if physical == meta.Int32 {
			return reading{Type: types.Date.Type(), ordered: true}
		}
	case *meta.TimeType:
		if isInteger {
			return momentReading(types.Time, unitOf(t.Unit))
		}
	case *meta.TimestampType:
		if isInteger {
			return momentReading(types.Timestamp, unitOf(t.Unit))
		}
	case *meta.IntType:
		if !t.IsSigned && physical == meta.Int32 {
			return reading{Type: types.Int.Type(), convert: fromUint32, ordered: true}
		} else if !t.IsSigned && physical == meta.Int64 {
			return reading{Type: types.DecimalOf(20, 0), convert: fromUint64, ordered: true}
		}
	case *meta.StringType, *meta.EnumType:
		if isBinary {
			return reading{Type: types.Text.Type(), check: checkUTF8, ordered: true}
		}
	case *meta.JsonType:
		if isBinary {
			return reading{Type: types.JSON.Type(), check: checkUTF8}
		}
	case *meta.UUIDType:
		if n.isFixed(16) {
			return reading{Type: types.Text.Type(), convert: fromUUID}
		}
	case *meta.Float16Type:
		if n.isFixed(2) {
			return reading{Type: types.Double.Type(), convert: fromFloat16}
		}
	case *meta.VariantType:
		return refused(unsupported("VARIANT"))
	}
	return physicalReading(n)
}

func (n *node) isFixed(size int32) bool {
	return n.Type.V == meta.FixedLenByteArray && n.TypeLength.V == size
}

func physicalReading(n *node) reading {
	switch n.Type.V {
	case meta.Boolean:
		return reading{Type: types.Bool.Type()}
	case meta.Int32, meta.Int64:
		return reading{Type: types.Int.Type(), ordered: true}
	case meta.Int96:
		return reading{Type: types.Timestamp.Type(), convert: fromInt96}
	case meta.Float:
		return reading{Type: types.Double.Type(), convert: fromFloat32, ordered: true}
	case meta.Double:
		return reading{Type: types.Double.Type(), ordered: true}
	}
	if n.isFixed(12) && n.isConverted(deprecated.Interval) {
		return reading{Type: types.Interval.Type(), convert: fromInterval}
	}
	return reading{Type: types.Blob.Type()}
}

func decimalReading(precision, scale int, isBinary bool) reading {
	const mostDigits = 1000 // PostgreSQL's limit; no other writer goes as far
	switch {
	case precision < 1 || scale < 0 || scale > precision || precision > mostDigits || precision > types.MaxDigits && !isBinary:
		return refused(fmt.Errorf("DECIMAL(%d,%d) is not a valid type", precision, scale))
	case precision > types.MaxDigits:
		return reading{Type: types.Text.Type(), convert: longDecimals(scale)}
	case isBinary:
		return reading{Type: types.DecimalOf(precision, scale), convert: fromBigEndian, ordered: true}
	default:
		return reading{Type: types.DecimalOf(precision, scale), check: checkDigits, ordered: true}
	}
}

func momentReading(kind types.Kind, unit time.Duration) reading {
	if unit == 0 {
		return refused(unsupported("its unit of time"))
	}
	return reading{Type: kind.Type(), convert: moments(unit), ordered: true}
}

// refused is the reading of a column that fails only the queries that name it.
func refused(err error) reading {
	return reading{Type: types.Text.Type(), convert: func(_, _ *vector.Vector) error { return err }}
}
