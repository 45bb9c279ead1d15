package parquet

import (
	"slices"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// isPlainList reports whether s is a list or map whose elements are leaves, or structs of leaves.
// All of its leaves then have their levels in step: one for each element, and one for a list that has none.
func (s *shape) isPlainList() bool {
	if s.Type.Kind != types.List && s.Type.Kind != types.Map {
		return false
	}
	element := s.parts[0]
	if element.Type.Kind != types.Struct {
		return element.leaf != nil
	}
	return !slices.ContainsFunc(element.readParts(), func(field *shape) bool { return field.Type.IsNested() && field.isStored() })
}

// readPlainLists sets rows of dst, from the given one on, for as long as they lie whole in the windows of all
// leaves, and returns the first that it has not set. It does in one loop over the levels what readRow does by recursion.
func (a *assembler) readPlainLists(dst *vector.Vector, row, limit int) int {
	levels := a.levelsOfWholeRows(dst.Len()-row, limit)
	first := &a.cursors[0]
	repetitions := first.repetition[first.level:][:levels]
	definitions := first.definition[first.level:][:levels]

	list, element := a.column, a.column.parts[0]
	start, end := len(a.bytes), len(a.bytes)
	stride := a.appendNumbers(levels)
	bytes := a.bytes
	row--
	for i, definition := range definitions {
		if repetitions[i] == 0 {
			row++
			start = end
		} else if i == 0 || min(definition, definitions[i-1]) < element.least {
			a.err = first.errLevels() // a list without elements goes on
			return row
		}

		switch {
		case definition >= element.least && stride > 0:
			end += stride
		case definition >= element.present:
			bytes = a.appendPlainElement(bytes, i)
			end = len(bytes)
		case definition >= element.least:
			bytes = append(bytes, types.MarkNullLast)
			end++
		case definition < list.present:
			dst.SetNull(row)
			continue
		}
		dst.Words[row] = vector.Span(start, end-start)
	}

	a.bytes = bytes
	a.passLevels(repetitions, definitions)
	return row + 1
}

// levelsOfWholeRows counts the levels of the next rows that are known to end within every leaf's window.
// It takes at most so many rows, and none if the windows have more than limit bytes of text.
func (a *assembler) levelsOfWholeRows(rows, limit int) (levels int) {
	inStep, texts := vector.BatchRows, 0
	for i := range a.cursors {
		inStep = min(inStep, a.cursors[i].levelsLeft())
		texts += a.cursors[i].textBytes
	}
	if texts > limit {
		return 0
	}

	first := &a.cursors[0]
	repetitions := first.repetition[first.level:][:inStep]
	for starts := 0; levels < inStep && starts <= rows; levels++ {
		starts += int(types.BoolWord(repetitions[levels] == 0))
	}
	levels = max(levels-1, 0)
	for levels > 0 && repetitions[levels] != 0 {
		levels--
	}
	return levels
}

// appendNumbers appends the elements of the next levels a leaf at a time, if they hold only integers and doubles
// that are not NULL. They are then all of one size, which it returns. Otherwise it returns 0.
func (a *assembler) appendNumbers(levels int) (stride int) {
	element := a.column.parts[0]
	count, ok := a.cursors[0].countNumbers(levels, element.least)
	for i := 1; ok && i < len(a.cursors); i++ {
		own, allNumbers := a.cursors[i].countNumbers(levels, element.least)
		ok = allNumbers && own == count
	}
	if !ok || count == 0 {
		return 0
	}

	fields := element.parts
	start := len(a.bytes)
	if element.leaf != nil {
		fields = []*shape{element}
	} else {
		a.bytes = append(a.bytes, types.MarkValue)
	}
	offsets := make([]int, len(fields))
	for i, field := range fields {
		offsets[i] = len(a.bytes)
		a.bytes = field.Type.AppendElement(a.bytes, types.Datum{Null: field.leaf == nil})
	}

	// The first element, with zeros for its numbers, is the pattern of all.
	stride = len(a.bytes) - start
	for size := count * stride; len(a.bytes)-start < size; {
		a.bytes = append(a.bytes, a.bytes[start:min(len(a.bytes), 2*start+size-len(a.bytes))]...)
	}
	for i, field := range fields {
		if field.leaf != nil {
			field.cursors[0].scatterNumbers(a.bytes[offsets[i]:], count, stride)
		}
	}
	return stride
}

// appendPlainElement appends the element that lies so many levels ahead, and is not NULL.
func (a *assembler) appendPlainElement(dst []byte, ahead int) []byte {
	element := a.column.parts[0]
	if element.leaf != nil {
		return a.cursors[0].appendValue(dst)
	}

	dst = append(dst, types.MarkValue)
	for _, field := range element.parts {
		if len(field.cursors) == 0 {
			dst = append(dst, types.MarkNullLast)
			continue
		}
		c := &field.cursors[0]
		if c.definition[c.level+ahead] == field.present {
			dst = c.appendValue(dst)
		} else {
			dst = append(dst, types.MarkNullLast)
		}
	}
	return dst
}

// passLevels passes over the given levels of the first leaf in every leaf, which must agree with them on the elements.
func (a *assembler) passLevels(repetitions, definitions []int32) {
	a.cursors[0].level += len(definitions)

	present := a.column.parts[0].present
	for i := 1; i < len(a.cursors); i++ {
		c := &a.cursors[i]
		ownRepetitions := c.repetition[c.level:][:len(definitions)]
		ownDefinitions := c.definition[c.level:][:len(definitions)]
		c.level += len(definitions)

		var differences int32
		for level, definition := range definitions {
			differences |= ownRepetitions[level] ^ repetitions[level]
			differences |= min(ownDefinitions[level], present) ^ min(definition, present)
		}
		if differences != 0 {
			a.err = c.errLevels()
		}
	}
}
