package parquet

import (
	"errors"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/vector"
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
}

// readSchema returns the root of a schema whose shape parquet-go has checked, and its leaves.
func readSchema(elements []meta.SchemaElement) (root *node, leaves []*node, err error) {
	var read func(parent *node) *node
	read = func(parent *node) *node {
		n := &node{SchemaElement: &elements[0], firstLeaf: len(leaves), logical: logicalType(&elements[0])}
		elements = elements[1:]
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
			leaves = append(leaves, n)
		} else {
			for range n.NumChildren.V {
				n.children = append(n.children, read(n))
			}
		}
		n.endLeaf = len(leaves)
		return n
	}
	if root = read(nil); root.isLeaf() || len(elements) > 0 {
		return nil, nil, errors.New("its schema is not a tree of columns")
	}
	return root, leaves, nil
}

func (n *node) isLeaf() bool     { return n.Type.Valid }
func (n *node) isRepeated() bool { return n.RepetitionType.V == meta.Repeated }
func (n *node) isFlat() bool     { return n.isLeaf() && !n.isRepeated() }

func (n *node) isConverted(t deprecated.ConvertedType) bool {
	return n.ConvertedType.Valid && n.ConvertedType.V == t
}

// columnType returns the type of a child of the root.
func (n *node) columnType() vector.Type {
	if !n.isFlat() {
		return vector.Text.Type()
	}
	return readingOf(n).Type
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
		return &meta.TimestampType{Unit: millis}
	case deprecated.TimestampMicros:
		return &meta.TimestampType{Unit: micros}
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
