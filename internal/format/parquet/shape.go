package parquet

import (
	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/fault"
	"mrsql/internal/types"
)

// shape is a column or a part of one as SQL sees it, without the groups in which Parquet wraps lists and maps.
// One that has neither a leaf nor parts is always NULL.
type shape struct {
	types.Field
	// path is as in items[].price.
	path string
	// The value is NULL at definition levels from least up to present. Below least it has no place, because
	// what holds it is NULL or empty. A list or map is empty at present, and has elements above.
	least, present int32
	// repetition is the level at which a list or map goes on.
	repetition int32

	// id is the field id of a struct's field, or 0.
	id   int32
	leaf *node
	// parts are the fields of a struct, the element of a list, or the entry of a map.
	parts []*shape
	// witness is a field that is read only for its levels, in a struct of whose wanted fields the file has none.
	witness *shape
	// refusal fails the queries that read this part.
	refusal error

	// cursors are those of the leaves below, once an assembler has been opened.
	cursors []cursor
}

// place is where in a column a shape lies.
type place struct {
	path  string
	least int32
	depth int
}

func (p place) inside(step string, least int32) place {
	return place{path: p.path + step, least: least, depth: p.depth + 1}
}

func (p place) shape(t types.Type, present int32) *shape {
	return &shape{Field: types.Field{Type: t}, path: p.path, least: p.least, present: present}
}

func (p place) refused(err error) *shape {
	s := p.shape(types.Text.Type(), p.least)
	s.refusal = err
	return s
}

func (p place) tooDeep() *shape {
	return p.refused(fault.New(fault.Data, "%s nests more than %d levels deep, which is the limit", p.path, types.MaxDepth))
}

// columnShape returns the shape of a child of the root.
func columnShape(n *node) *shape {
	at := place{path: n.Name}
	if _, isVariant := n.logical.(*meta.VariantType); isVariant {
		return at.refused(unsupported("VARIANT"))
	}
	return fieldShape(n, at)
}

// fieldShape returns the shape of all occurrences of n: a list, if it is repeated.
func fieldShape(n *node, at place) *shape {
	switch {
	case n.firstLeaf == n.endLeaf:
		return at.shape(types.Null.Type(), n.definition)
	case n.isRepeated():
		return listShape(n, at, valueShape)
	default:
		return valueShape(n, at)
	}
}

// valueShape returns the shape of one occurrence of n.
func valueShape(n *node, at place) *shape {
	if n.isLeaf() {
		s := at.shape(readingOf(n).Type, n.definition)
		s.leaf = n
		return s
	}

	_, isList := n.logical.(*meta.ListType)
	_, isMap := n.logical.(*meta.MapType)
	if !isList && !isMap || len(n.children) != 1 || !n.children[0].isRepeated() {
		return structShape(n, at)
	}

	repeated := n.children[0]
	switch {
	case isMap && len(repeated.children) == 2:
		return mapShape(repeated, at)
	case isElement(repeated, n):
		return listShape(repeated, at, valueShape)
	default:
		return listShape(repeated, at, func(wrapper *node, at place) *shape { return fieldShape(wrapper.children[0], at) })
	}
}

// isElement tells the lists of older writers, whose repeated node is the element and does not wrap it.
func isElement(repeated, list *node) bool {
	return len(repeated.children) != 1 || repeated.children[0].isRepeated() ||
		repeated.Name == "array" || repeated.Name == list.Name+"_tuple"
}

func listShape(repeated *node, at place, elementShape func(*node, place) *shape) *shape {
	if at.depth == types.MaxDepth {
		return at.tooDeep()
	}
	s := at.shape(types.List.Type(), repeated.definition-1)
	s.repetition = repeated.repetition
	s.setParts([]*shape{elementShape(repeated, at.inside("[]", repeated.definition))})
	return s
}

func mapShape(repeated *node, at place) *shape {
	if at.depth == types.MaxDepth {
		return at.tooDeep()
	}
	entryPlace := place{path: at.path + "[]", least: repeated.definition, depth: at.depth}

	s := at.shape(types.Map.Type(), repeated.definition-1)
	s.repetition = repeated.repetition
	s.setParts([]*shape{structShape(repeated, entryPlace)})
	return s
}

func structShape(n *node, at place) *shape {
	if at.depth == types.MaxDepth {
		return at.tooDeep()
	}
	fields := make([]*shape, len(n.children))
	for i, child := range n.children {
		fields[i] = fieldShape(child, at.inside("."+child.Name, n.definition))
		fields[i].Name, fields[i].id = child.Name, child.FieldID
	}

	s := at.shape(types.Struct.Type(), n.definition)
	s.setParts(fields)
	return s
}

// setParts gives a list, map or struct its parts, and the type that follows from them.
func (s *shape) setParts(parts []*shape) {
	s.parts = parts
	s.Type = typeOfParts(s.Type.Kind, parts)
}

func typeOfParts(kind types.Kind, parts []*shape) types.Type {
	if kind == types.List {
		return types.ListOf(parts[0].Type)
	}
	if kind == types.Map {
		entry := parts[0].parts
		return types.MapOf(entry[0].Type, entry[1].Type)
	}

	fields := make([]types.Field, len(parts))
	for i, part := range parts {
		fields[i] = part.Field
	}
	return types.StructOf(fields)
}

// columnType returns the type that s has as a column.
func (s *shape) columnType() types.Type { return s.Type.From(types.Legacy) }

// markedType returns the type of s, with the UTC mark on the timestamps that are stored as instants.
func (s *shape) markedType() types.Type {
	if s.leaf != nil {
		t := s.Type
		t.UTC = t.Kind == types.Timestamp && s.leaf.isInstant()
		return t
	}

	parts := s.parts
	if s.Type.Kind == types.Map {
		parts = parts[0].parts
	}
	next := 0
	return s.Type.MapParts(func(types.Type) types.Type {
		next++
		return parts[next-1].markedType()
	})
}

// isStored reports whether the file has any leaf of s.
func (s *shape) isStored() bool { return s.leaf != nil || s.parts != nil || s.refusal != nil }

// readParts returns the parts that have to be read.
func (s *shape) readParts() []*shape {
	if s.witness != nil {
		return []*shape{s.witness}
	}
	return s.parts
}

// appendLeaves appends the leaves that have to be read, or returns why a part of s cannot be.
func (s *shape) appendLeaves(leaves []*node) (_ []*node, err error) {
	if s.leaf != nil {
		return append(leaves, s.leaf), nil
	}
	for _, part := range s.readParts() {
		leaves, err = part.appendLeaves(leaves)
		if err != nil {
			return nil, err
		}
	}
	return leaves, s.refusal
}
