package parquet

import (
	"errors"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	meta "github.com/parquet-go/parquet-go/format"
)

// node is an element of a file's schema.
type node struct {
	*meta.SchemaElement
	children []*node
	// definition and repetition are the levels of a value that is present at this node.
	definition, repetition int32
	// The leaves below the node are those numbered from firstLeaf to endLeaf.
	firstLeaf, endLeaf int
	// logical is the annotation, in its modern form; nil if there is none.
	logical meta.LogicalTypeValue
	// calendar is set for a leaf of dates or timestamps that must be rebased.
	calendar *legacyCalendar
}

// deepestSchema bounds the recursion over a schema.
const deepestSchema = 1000

var errSchema = errors.New("its schema is not a tree of columns")

// readSchema returns the root of a schema, and its leaves.
func readSchema(elements []meta.SchemaElement) (root *node, leaves []*node, err error) {
	r := schemaReader{elements: elements}
	root, err = r.read(nil, 0)
	if err != nil {
		return nil, nil, err
	}
	if root.isLeaf() || len(r.elements) > 0 {
		return nil, nil, errSchema
	}
	return root, r.leaves, nil
}

// schemaReader makes a tree of elements, which are listed depth first.
type schemaReader struct {
	elements []meta.SchemaElement
	leaves   []*node
}

func (r *schemaReader) read(parent *node, depth int) (*node, error) {
	if len(r.elements) == 0 || depth > deepestSchema {
		return nil, errSchema
	}
	element := &r.elements[0]
	r.elements = r.elements[1:]

	n := &node{SchemaElement: element, firstLeaf: len(r.leaves), logical: logicalType(element)}
	if parent != nil {
		n.definition, n.repetition = parent.definition, parent.repetition
		if n.RepetitionType.V != meta.Required {
			n.definition++
		}
		if n.isRepeated() {
			n.repetition++
		}
	}

	if n.isLeaf() {
		r.leaves = append(r.leaves, n)
	}
	for range n.NumChildren.V {
		child, err := r.read(n, depth+1)
		if err != nil {
			return nil, err
		}
		n.children = append(n.children, child)
	}
	n.endLeaf = len(r.leaves)
	return n, nil
}

func (n *node) isLeaf() bool     { return n.Type.Valid && n.NumChildren.V <= 0 }
func (n *node) isRepeated() bool { return n.RepetitionType.V == meta.Repeated }
func (n *node) isFlat() bool     { return n.isLeaf() && !n.isRepeated() }

func (n *node) isBinary() bool {
	return n.Type.V == meta.ByteArray || n.Type.V == meta.FixedLenByteArray
}

// isInstant reports whether n is a timestamp that is marked as UTC.
func (n *node) isInstant() bool {
	timestamp, isTimestamp := n.logical.(*meta.TimestampType)
	return isTimestamp && timestamp.IsAdjustedToUTC
}

func (n *node) isConverted(t deprecated.ConvertedType) bool {
	return n.ConvertedType.Valid && n.ConvertedType.V == t
}

// logicalType translates the annotations of older files.
func logicalType(e *meta.SchemaElement) meta.LogicalTypeValue {
	if e.LogicalType.Value != nil || !e.ConvertedType.Valid {
		return e.LogicalType.Value
	}
	millis, micros := meta.TimeUnit{Value: &meta.MilliSeconds{}}, meta.TimeUnit{Value: &meta.MicroSeconds{}}
	switch e.ConvertedType.V {
	case deprecated.UTF8, deprecated.Enum:
		return &meta.StringType{}
	case deprecated.Json:
		return &meta.JsonType{}
	case deprecated.Map, deprecated.MapKeyValue:
		return &meta.MapType{}
	case deprecated.List:
		return &meta.ListType{}
	case deprecated.Decimal:
		return &meta.DecimalType{Scale: e.Scale.V, Precision: e.Precision.V}
	case deprecated.Date:
		return &meta.DateType{}
	case deprecated.TimeMillis:
		return &meta.TimeType{Unit: millis}
	case deprecated.TimeMicros:
		return &meta.TimeType{Unit: micros}
	case deprecated.TimestampMillis:
		return &meta.TimestampType{IsAdjustedToUTC: true, Unit: millis}
	case deprecated.TimestampMicros:
		return &meta.TimestampType{IsAdjustedToUTC: true, Unit: micros}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &meta.IntType{IsSigned: false}
	}
	return nil
}

func unitOf(u meta.TimeUnit) time.Duration {
	if u.Value == nil {
		return 0
	}
	return u.Value.Duration()
}
