package parquet

import (
	"encoding/json"
	"errors"
	"slices"

	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/jsontext"
	"mrsql/internal/memory"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

var errLevels = errors.New("its leaves do not agree on the shape of a value")

// cursor steps through the levels and values of a leaf in a nested column.
type cursor struct {
	*chunk
	repetition, definition []int32
	present                vector.Vector
	level, value           int
}

// ready makes a level current, and reports whether there is one.
func (c *cursor) ready() (bool, error) {
	if c.level < len(c.definition) {
		return true, nil
	}
	if err := c.fill(); err != nil || c.left == 0 {
		return false, err
	}
	n := min(c.left, vector.BatchRows)
	c.left -= n
	c.level = 0
	c.value = 0
	c.present.Type = c.Type
	c.repetition = vector.Resize(c.repetition, n)
	c.definition = vector.Resize(c.definition, n)
	if _, err := readLevels(&c.repetitions, c.repetition, c.leaf.repetition); err != nil {
		return false, err
	}
	count, err := readLevels(&c.definitions, c.definition, c.leaf.definition)
	if err != nil {
		return false, err
	}
	return true, c.readValues(&c.present, count)
}

// assembler puts the values of a nested column together from its leaves, as JSON. After an error
// its methods do nothing.
type assembler struct {
	column  *node
	cursors []cursor
	memory  *memory.Account
	text    []byte
	// rowStart is where the present row's text starts, and checked how long it is known to be allowed.
	rowStart, checked int
	err               error
}

func (a *assembler) open(column *node, chunks []*chunk) error {
	if _, isVariant := column.logical.(*meta.VariantType); isVariant {
		return unsupported("VARIANT")
	}
	a.column = column
	a.err = nil
	a.cursors = vector.Resize(a.cursors, len(chunks))
	for i := range a.cursors {
		c := &a.cursors[i]
		c.chunk = chunks[i]
		c.level = 0
		c.definition = c.definition[:0]
	}
	return nil
}

// readRows makes dst the next n rows, or fewer once their text has reached limit bytes.
func (a *assembler) readRows(dst *vector.Vector, n, limit int) error {
	dst.Reset(n)
	a.text = a.text[:0]
	for i := 0; i < n && a.err == nil; i++ {
		if len(a.text) > limit {
			dst.Truncate(i)
			break
		}
		a.rowStart = len(a.text)
		a.field(a.column, 0)
		dst.Words[i] = vector.Span(a.rowStart, len(a.text)-a.rowStart)
		if string(a.text[a.rowStart:]) == "null" {
			dst.SetNull(i)
		}
	}
	if a.err == nil {
		a.err = a.memory.CheckValue("a nested value", int64(len(a.text)-a.rowStart))
	}
	dst.Borrow(a.text)
	return a.err
}

// finish returns an error if a leaf has values beyond the last row.
func (a *assembler) finish() error {
	for i := range a.cursors {
		if c := &a.cursors[i]; c.level < len(c.definition) || c.left > 0 || c.unread > 0 {
			return errLevels
		}
	}
	return nil
}

func (a *assembler) leaves(n *node) []cursor {
	return a.cursors[n.firstLeaf-a.column.firstLeaf : n.endLeaf-a.column.firstLeaf]
}

// peek returns a leaf's next levels, which are -1 at its end.
func (a *assembler) peek(c *cursor) (repetition, definition int32) {
	var ok bool
	if a.err == nil {
		ok, a.err = c.ready()
	}
	if !ok || a.err != nil {
		return -1, -1
	}
	return c.repetition[c.level], c.definition[c.level]
}

// take passes over a leaf's next levels, which must be the given ones.
func (a *assembler) take(c *cursor, repetition, definition int32) bool {
	if r, d := a.peek(c); a.err == nil && (r != repetition || d != definition) {
		a.err = errLevels
	}
	c.level++
	return a.err == nil
}

// absent reports whether n is NULL, or an empty list, and if so passes over it. In this and the
// methods below, repetition is the level at which the value starts.
func (a *assembler) absent(n *node, repetition int32) bool {
	leaves := a.leaves(n)
	if len(leaves) == 0 {
		return true
	}
	if _, definition := a.peek(&leaves[0]); definition >= n.definition || n.RepetitionType.V == meta.Required {
		return false
	}
	for i := range leaves {
		a.take(&leaves[i], repetition, n.definition-1)
	}
	return true
}

func (a *assembler) field(n *node, repetition int32) {
	switch {
	case n.isRepeated():
		a.repeat(n, repetition, "[]", a.value)
	case a.absent(n, repetition):
		a.text = append(a.text, "null"...)
	default:
		a.value(n, repetition)
	}
}

// repeat appends each occurrence of a repeated node, between brackets.
func (a *assembler) repeat(n *node, repetition int32, brackets string, element func(*node, int32)) {
	a.text = append(a.text, brackets[0])
	for more := !a.absent(n, repetition); more; {
		element(n, repetition)
		repetition, _ = a.peek(&a.leaves(n)[0])
		if repetition != n.repetition {
			break
		}
		a.text = append(a.text, ',')
		if size := len(a.text) - a.rowStart; size > 2*a.checked {
			a.checked = size
			a.err = a.memory.CheckValue("a nested value", int64(size))
		}
	}
	a.text = append(a.text, brackets[1])
}

// value appends one occurrence of n, which is present.
func (a *assembler) value(n *node, repetition int32) {
	_, isList := n.logical.(*meta.ListType)
	_, isMap := n.logical.(*meta.MapType)
	wraps := len(n.children) == 1 && n.children[0].isRepeated()
	switch {
	case n.isLeaf():
		a.leaf(n, repetition)
	case wraps && isMap && len(n.children[0].children) == 2:
		a.repeat(n.children[0], repetition, "{}", a.entry)
	case wraps && (isList || isMap) && isElement(n.children[0], n):
		a.field(n.children[0], repetition)
	case wraps && (isList || isMap):
		a.repeat(n.children[0], repetition, "[]", func(n *node, repetition int32) { a.field(n.children[0], repetition) })
	default:
		a.object(n, repetition)
	}
}

// isElement tells the lists of older writers, whose repeated node is the element and does not wrap it.
func isElement(repeated, list *node) bool {
	return len(repeated.children) != 1 || repeated.children[0].isRepeated() ||
		repeated.Name == "array" || repeated.Name == list.Name+"_tuple"
}

func (a *assembler) object(n *node, repetition int32) {
	a.text = append(a.text, '{')
	for i, child := range n.children {
		if i > 0 {
			a.text = append(a.text, ',')
		}
		a.text = append(jsontext.AppendString(a.text, []byte(child.Name)), ':')
		a.field(child, repetition)
	}
	a.text = append(a.text, '}')
}

// entry appends a key and a value of a map. A key that is no string becomes one.
func (a *assembler) entry(n *node, repetition int32) {
	start := len(a.text)
	a.field(n.children[0], repetition)
	if a.err == nil && a.text[start] != '"' {
		a.text = jsontext.AppendString(a.text[:start], slices.Clone(a.text[start:]))
	}
	a.text = append(a.text, ':')
	a.field(n.children[1], repetition)
}

func (a *assembler) leaf(n *node, repetition int32) {
	c := &a.leaves(n)[0]
	if !a.take(c, repetition, n.definition) {
		return
	}
	if _, isJSON := n.logical.(*meta.JsonType); isJSON && c.Type.Kind == types.Text && json.Valid(c.present.Bytes(c.value)) {
		a.text = append(a.text, c.present.Bytes(c.value)...)
	} else {
		a.text = c.present.AppendJSON(a.text, c.value)
	}
	c.value++
}
