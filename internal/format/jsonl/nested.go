package jsonl

import (
	"fmt"
	"slices"
	"strings"

	"mrsql/internal/format/cell"
	"mrsql/internal/jsontext"
	"mrsql/internal/types"
)

const declareShape = "give the column's type, or JSON, with read_json(…, types = {…})"

// misfit is a part of a record that disproves the shape of its column.
type misfit struct {
	// what is "" if there is none.
	what string
	// steps lead from the part out to the record. They are also noted after a flaw.
	steps []string
}

// path spells the way to the part, as in items[3].price.
func (m *misfit) path() string {
	steps := slices.Clone(m.steps)
	slices.Reverse(steps)
	return strings.TrimPrefix(strings.Join(steps, ""), ".")
}

func (x *index) disprove(format string, args ...any) int {
	x.misfit.what = fmt.Sprintf(format, args...)
	return -1
}

// within notes that what failed lies in the value of a key.
func (x *index) within(key string) int {
	x.misfit.steps = append(x.misfit.steps, cell.FieldStep(key))
	return -1
}

// keyed passes over the value of a key, at a depth, and checks only its parts.
func (x *index) keyed(at int, k *key, depth int) (end int, kind Kind) {
	if !opens(x.data[at]) {
		return x.value(at, depth)
	}
	x.nests = true
	if k.shape == nil {
		k.shape = x.learnShape()
	}

	spaces := x.spaces
	end = x.container(at, k.shape, depth)
	if x.spaces != spaces {
		return end, spacedNested
	}
	return end, Nested
}

func opens(c byte) bool { return c|0x20 == '{' }

// learnShape returns a shape that is not checked, or nil if enough has been learned.
func (x *index) learnShape() *shape {
	if x.learned >= learnedPerFile {
		return nil
	}
	x.learned++
	return newShape()
}

// container passes over an object or an array. Its shape may be nil.
func (x *index) container(at int, s *shape, depth int) int {
	isObject := x.data[at] == '{'
	switch {
	case s == nil || s.irregular || depth > types.MaxDepth && !s.checked:
		return x.nested(at, depth)
	case s.checked && isObject && s.Kind == types.Map:
		return x.mapEntries(at, s.element, depth)
	case isObject && (!s.checked || s.Kind == types.Struct):
		return x.object(at, s, depth)
	case isObject:
		return x.disprove("an object is unlike the sampled values")
	case s.checked && s.Kind != types.List:
		return x.disprove("an array is unlike the sampled values")
	}

	if s.element == nil {
		s.element = x.learnShape()
	}
	return x.elements(at, s.element, depth)
}

// part passes over an element of an array or a value of a map. Its shape may be nil.
func (x *index) part(at int, s *shape, depth int) int {
	if opens(x.data[at]) {
		return x.container(at, s, depth)
	}
	end, kind := x.value(at, depth)
	if end < 0 || s == nil || !s.checked {
		return end
	}
	return x.check(s, at, end, kind)
}

// check returns the end of a plain value if it fits its shape.
func (x *index) check(s *shape, start, end int, kind Kind) int {
	if s.fitsUsually(x.data, start, end, kind) {
		return end
	}

	text := x.data[start:end]
	if kind == String || kind == escapedString {
		text, kind = x.unquoted(text, kind), String
	}
	if s.fits(text, kind) {
		return end
	}
	return x.disprove("%s is unlike the sampled values", abridged(x.data[start:end]))
}

// unquoted returns what a string stands for, which is valid until the next call. It leaves the text as it is.
func (x *index) unquoted(quoted []byte, kind Kind) []byte {
	text := quoted[1 : len(quoted)-1]
	if kind != escapedString {
		return text
	}
	x.name = append(x.name[:0], text...)
	return unescape(x.name)
}

func (x *index) elements(at int, element *shape, depth int) int {
	at = x.space(at + 1)
	if x.data[at] == ']' {
		return at + 1
	}
	for position := 1; ; position++ {
		at = x.part(at, element, depth+1)
		if at < 0 {
			x.misfit.steps = append(x.misfit.steps, cell.ElementStep(position))
			return at
		}

		var closed bool
		at, closed = x.afterPart(at, ']')
		if closed || at < 0 {
			return at
		}
	}
}

func (x *index) mapEntries(at int, value *shape, depth int) int {
	at = x.space(at + 1)
	if x.data[at] == '}' {
		return at + 1
	}

	mark := x.mapKeys.Open()
	for closed := false; !closed && at >= 0; {
		start, nameEnd, kind := x.member(at)
		if start < 0 {
			return start
		}
		quoted := x.data[at : nameEnd+1]
		x.mapKeys.Add(x.unquoted(quoted, kind))

		at = x.part(start, value, depth+1)
		if at < 0 {
			return x.within(string(jsontext.Unquote(quoted)))
		}
		at, closed = x.afterPart(at, '}')
	}
	if x.mapKeys.Close(mark) && at >= 0 {
		return x.disprove("an object has a key twice")
	}
	return at
}

// findMember returns the number of a key of a nested object, or -1 if a new one disproves its shape.
func (x *index) findMember(s *shape, name []byte) int {
	if number, known := s.members.byName[string(name)]; known {
		return number
	}

	key := string(name)
	if s.misses(key) {
		x.disprove("this key is not among the sampled ones")
		return x.within(key)
	}
	if x.learned >= learnedPerFile || len(s.members.list) >= learnedPerShape {
		s.irregular = !s.checked
		return ignored
	}
	x.learned++
	return s.members.add(key, -1)
}

// settleMisfit makes the misfit the problem of the record that starts at an offset, after so many line ends.
// A record that is malformed, or of which the rest is not there yet, has a flaw instead.
func (x *index) settleMisfit(start, lines int) {
	x.lines = lines
	if end, _ := x.value(start, 0); end < 0 {
		return
	}

	file, path, what := x.file.Name, x.misfit.path(), x.misfit.what
	x.refuse(func(line int64) error {
		return x.request.disproved("%s, line %d, %s: %s; %s", file, line, path, what, declareShape)
	})
}
