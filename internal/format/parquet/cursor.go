package parquet

import (
	"fmt"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// cursor steps through the levels and values of a leaf in a nested column. It decodes a window of them at a time.
type cursor struct {
	*chunk
	shape *shape

	repetition, definition []int32
	present                vector.Vector
	// textBytes is the length of all texts in the window.
	textBytes int
	// level and value are the next in the window.
	level, value int
}

// levelsLeft counts those of the window.
func (c *cursor) levelsLeft() int { return len(c.definition) - c.level }

func (c *cursor) atEnd() bool { return c.levelsLeft() == 0 && c.left == 0 && c.unread == 0 }

func (c *cursor) size() int { return 4*(cap(c.repetition)+cap(c.definition)) + c.present.Size() }

// nextWindow leaves the window empty at the end of the chunk.
func (c *cursor) nextWindow() error {
	if err := c.fill(); err != nil {
		return err
	}
	if err := c.readBody(); err != nil {
		return err
	}
	n := min(c.left, vector.BatchRows)
	c.left -= n
	c.level = 0
	c.value = 0
	c.present.Type = c.Type
	c.repetition = vector.Resize(c.repetition, n)
	c.definition = vector.Resize(c.definition, n)

	if _, err := readLevels(&c.repetitions, c.repetition, c.leaf.repetition); err != nil {
		return err
	}
	count, err := readLevels(&c.definitions, c.definition, c.leaf.definition)
	if err != nil {
		return err
	}
	if err := c.readValues(&c.present, count, nil); err != nil {
		return err
	}

	c.textBytes = 0
	if c.Type.HasSpans() {
		c.textBytes = textBytes([]*vector.Vector{&c.present}, 0, count)
	}
	return nil
}

// appendValue appends the next value as an element.
func (c *cursor) appendValue(dst []byte) []byte {
	c.value++
	return c.present.AppendElement(dst, c.value-1)
}

// countNumbers counts the next levels that are at least the given one. It is ok if each has an integer or a double.
func (c *cursor) countNumbers(levels int, least int32) (count int, ok bool) {
	if c.Type.Kind != types.Int && c.Type.Kind != types.Double {
		return 0, false
	}
	values, present := 0, c.shape.present
	for _, definition := range c.definition[c.level:][:levels] {
		count += int(types.BoolWord(definition >= least))
		values += int(types.BoolWord(definition == present))
	}
	return count, values == count
}

// scatterNumbers writes the next integers or doubles as elements, stride bytes apart.
func (c *cursor) scatterNumbers(dst []byte, count, stride int) {
	isDouble := c.Type.Kind == types.Double
	for i, word := range c.present.Words[c.value:][:count] {
		place := dst[i*stride:][:0]
		if isDouble {
			types.AppendDoubleElement(place, word)
		} else {
			types.AppendWordKey(append(place, types.MarkValue), word)
		}
	}
	c.value += count
}

func (c *cursor) errLevels() error {
	return fmt.Errorf("the levels of %s do not fit the shape of its value", c.shape.path)
}
