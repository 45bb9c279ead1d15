package parquet

import (
	"bytes"
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// leveled is some rows of a leaf: a level of each kind for every value or gap, and the values that are not NULL.
type leveled struct {
	repetitions, definitions []byte
	values                   *vector.Vector
}

// columnWriter turns the batches of a column into the values and levels of its leaves.
type columnWriter struct {
	types.Field
	shape  shreddedPart
	leaves []*leafWriter
	nulls  int64

	queued      [][]byte
	queuedBytes int
}

func newColumnWriter(field types.Field, n *node, pageBytes int) *columnWriter {
	c := &columnWriter{Field: field}
	var leafTypes []types.Type
	c.shape = layOut(field.Type, 1, 0, &leafTypes)

	var addLeaves func(n *node, path []string)
	addLeaves = func(n *node, path []string) {
		path = append(slices.Clip(path), n.Name)
		if n.isLeaf() {
			c.leaves = append(c.leaves, newLeafWriter(n, path, leafTypes[len(c.leaves)], pageBytes))
		}
		for _, child := range n.children {
			addLeaves(child, path)
		}
	}
	addLeaves(n, nil)
	return c
}

func (c *columnWriter) queue(section []byte) {
	c.queued = append(c.queued, section)
	c.queuedBytes += len(section)
}

func (c *columnWriter) encodeQueued(e *encoder) error {
	e.decoded.Type = c.Type
	batch := vector.Batch{Columns: []*vector.Vector{&e.decoded}}
	for _, section := range c.queued {
		batch.Decode(section)
		if err := c.add(e, &e.decoded); err != nil {
			return fault.New(fault.Data, "column %q: %w", c.Name, err)
		}
	}
	clear(c.queued)
	c.queued, c.queuedBytes = c.queued[:0], 0
	return nil
}

func (c *columnWriter) add(e *encoder, v *vector.Vector) error {
	for _, isNull := range v.Nulls {
		c.nulls += types.BoolWord(isNull)
	}
	if !c.Type.IsNested() {
		return c.leaves[0].add(e, e.flat(v))
	}

	shredded := e.shredder.shred(&c.shape, c.leaves, v)
	for i, leaf := range c.leaves {
		if err := leaf.add(e, shredded[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c *columnWriter) endChunks(e *encoder) error {
	for _, leaf := range c.leaves {
		if err := leaf.endChunk(e); err != nil {
			return fault.New(fault.Data, "column %q: %w", c.Name, err)
		}
	}
	return nil
}

var allDefined = bytes.Repeat([]byte{1}, vector.BatchRows)

// flat parts a column that is not nested into levels and values. They are valid until the next call.
func (e *encoder) flat(v *vector.Vector) leveled {
	if v.Nulls == nil && v.Len() <= len(allDefined) {
		return leveled{definitions: allDefined[:v.Len()], values: v}
	}

	e.definitions = vector.Resize(e.definitions, v.Len())
	e.rows = e.rows[:0]
	for i := range e.definitions {
		e.definitions[i] = 0
		if !v.IsNull(i) {
			e.definitions[i] = 1
			e.rows = append(e.rows, int32(i))
		}
	}
	e.present.Type = v.Type
	e.present.Gather(v, e.rows)
	return leveled{definitions: e.definitions, values: &e.present}
}

// validJSON returns values with each that is no JSON made a JSON string. They are valid until
// the next call, and are blobs, since Parquet compares JSON by its bytes.
func (e *encoder) validJSON(values *vector.Vector) *vector.Vector {
	e.json.Type = types.Blob.Type()
	e.json.Reset(values.Len())
	for i := range values.Words {
		e.json.SetBytes(i, format.ValidJSON(values.Bytes(i)))
	}
	return &e.json
}
