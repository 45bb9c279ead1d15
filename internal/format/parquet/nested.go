package parquet

import (
	"fmt"

	"mrsql/internal/memory"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// assembler puts the values of a nested column together from its leaves. After an error its methods do nothing.
type assembler struct {
	column  *shape
	cursors []cursor
	memory  *memory.Account
	// isPlainList is set if readPlainLists can read the column.
	isPlainList bool

	bytes []byte
	// rowStart is where the present row's bytes start, and largest how many it may have.
	rowStart, largest int
	err               error
}

// open starts on a row group. There is a chunk for each of the column's leaves.
func (a *assembler) open(column *shape, chunks []*chunk, account *memory.Account) {
	a.column = column
	a.memory = account
	a.largest = int(min(account.LargestValue(), vector.MaxText))
	a.isPlainList = column.isPlainList()
	a.err = nil

	a.cursors = vector.Resize(a.cursors, len(chunks))
	for i := range a.cursors {
		c := &a.cursors[i]
		c.chunk = chunks[i]
		c.level = 0
		c.definition = c.definition[:0]
	}
	a.assignCursors(column, 0)
}

// assignCursors gives s and its parts their cursors, from the given one on, and returns the first that is left.
func (a *assembler) assignCursors(s *shape, first int) (end int) {
	end = first
	if s.leaf != nil {
		a.cursors[first].shape = s
		end++
	}
	for _, part := range s.readParts() {
		end = a.assignCursors(part, end)
	}
	s.cursors = a.cursors[first:end]
	return end
}

// size returns the bytes that the assembler holds, apart from pages.
func (a *assembler) size() int {
	size := cap(a.bytes)
	for i := range a.cursors {
		size += a.cursors[i].size()
	}
	return size
}

// readRows makes dst the next n rows, or fewer once they have reached limit bytes.
func (a *assembler) readRows(dst *vector.Vector, n, limit int) error {
	dst.Reset(n)
	a.bytes = a.bytes[:0]

	row := 0
	for row < n && len(a.bytes) <= limit && a.err == nil {
		a.readRow(dst, row)
		row++
		if a.isPlainList && a.err == nil {
			row = a.readPlainLists(dst, row, limit)
		}
	}

	dst.Truncate(row)
	dst.Borrow(a.bytes)
	return a.err
}

func (a *assembler) readRow(dst *vector.Vector, row int) {
	if a.skipNull(a.column, 0) {
		dst.SetNull(row)
		return
	}
	a.rowStart = len(a.bytes)
	a.appendParts(a.column, 0)
	a.checkSize(a.column)
	dst.Words[row] = vector.Span(a.rowStart, len(a.bytes)-a.rowStart)
}

// checkSize refuses the present row if s has made it too long.
func (a *assembler) checkSize(s *shape) {
	size := len(a.bytes) - a.rowStart
	if size > a.largest && a.err == nil {
		a.err = a.memory.CheckValue("the start of a value of "+s.path, int64(size))
	}
}

// finish returns an error if a leaf has values beyond the last row.
func (a *assembler) finish() error {
	for i := range a.cursors {
		if !a.cursors[i].atEnd() {
			return a.cursors[i].errLevels()
		}
	}
	return nil
}

// peek returns a leaf's next levels, which are -1 at its end.
func (a *assembler) peek(c *cursor) (repetition, definition int32) {
	if c.levelsLeft() == 0 && a.err == nil {
		if err := c.nextWindow(); err != nil {
			a.err = fmt.Errorf("in %s, %w", c.shape.path, err)
		}
	}
	if c.levelsLeft() == 0 || a.err != nil {
		return -1, -1
	}
	return c.repetition[c.level], c.definition[c.level]
}

// take passes over a leaf's next levels, which must be the given ones.
func (a *assembler) take(c *cursor, repetition, definition int32) bool {
	nextRepetition, nextDefinition := a.peek(c)
	if a.err == nil && (nextRepetition != repetition || nextDefinition != definition) {
		a.err = c.errLevels()
	}
	if a.err != nil {
		return false
	}
	c.level++
	return true
}

// skip passes over a value that is NULL or empty, for which each leaf has one level. In this and the methods below,
// repetition is the level at which the value starts.
func (a *assembler) skip(s *shape, repetition, definition int32) {
	for i := range s.cursors {
		a.take(&s.cursors[i], repetition, definition)
	}
}

// skipNull reports whether the next value of s is NULL, and if so passes over it.
func (a *assembler) skipNull(s *shape, repetition int32) bool {
	if len(s.cursors) == 0 {
		return true
	}
	_, definition := a.peek(&s.cursors[0])
	if definition >= s.present {
		return false
	}
	a.skip(s, repetition, max(definition, s.least))
	return true
}

// appendElement appends the next value of s as an element.
func (a *assembler) appendElement(s *shape, repetition int32) {
	switch {
	case a.skipNull(s, repetition):
		a.bytes = append(a.bytes, types.MarkNullLast)
	case s.leaf == nil:
		a.bytes = append(a.bytes, types.MarkValue)
		a.appendParts(s, repetition)
		if s.Type.Kind != types.Struct {
			a.bytes = append(a.bytes, types.MarkEnd)
		}
	case a.take(&s.cursors[0], repetition, s.present):
		a.bytes = s.cursors[0].appendValue(a.bytes)
	}
}

// appendParts appends the fields, elements or entries of the next value of s, which is not NULL.
func (a *assembler) appendParts(s *shape, repetition int32) {
	if s.Type.Kind != types.Struct {
		a.appendElements(s, repetition)
		return
	}

	if s.witness != nil {
		start := len(a.bytes)
		a.appendElement(s.witness, repetition)
		a.bytes = a.bytes[:start]
	}
	for _, field := range s.parts {
		a.appendElement(field, repetition)
	}
}

func (a *assembler) appendElements(list *shape, repetition int32) {
	first := &list.cursors[0]
	if _, definition := a.peek(first); definition == list.present {
		a.skip(list, repetition, definition)
		return
	}

	for {
		a.appendElement(list.parts[0], repetition)
		a.checkSize(list)
		repetition, _ = a.peek(first)
		if repetition != list.repetition {
			return
		}
	}
}
