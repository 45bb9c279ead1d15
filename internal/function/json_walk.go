package function

import (
	"unsafe"

	"mrsql/internal/jsontext"
)

// The functions below walk JSON that is known to be valid, and has no space around it.

// follow returns the value that a path without wildcards leads to, or nil.
func (p jsonPath) follow(value []byte) []byte {
	for _, step := range p {
		value = step.child(value)
		if value == nil {
			return nil
		}
	}
	return value
}

func (s jsonStep) appliesTo(value []byte) bool {
	return value[0] == '{' && s.hasKey || value[0] == '[' && s.hasIndex
}

func (s jsonStep) child(value []byte) []byte {
	if !s.appliesTo(value) {
		return nil
	}
	if value[0] == '{' {
		return jsontext.Member(value, s.key)
	}

	index := s.index
	if index < 0 {
		index += jsontext.Count(value)
	}
	for _, element := range jsontext.Children(value) {
		if index == 0 {
			return element
		}
		index--
	}
	return nil
}

func (s jsonStep) appendPicked(found [][]byte, value []byte) [][]byte {
	if s.every && s.appliesTo(value) {
		for _, child := range jsontext.Children(value) {
			found = append(found, child)
		}
	} else if child := s.child(value); child != nil {
		found = append(found, child)
	}
	return found
}

// jsonSearch follows paths with wildcards, a step at a time, so that values nearer to the top come first.
type jsonSearch struct {
	found, pending [][]byte
}

// run returns the values that a path leads to, or ErrNoRoom if their list takes more bytes than room.
func (s *jsonSearch) run(path jsonPath, document []byte, room int) ([][]byte, error) {
	const entrySize = int(unsafe.Sizeof(document))

	s.found = append(s.found[:0], document)
	for _, step := range path {
		if step.atAnyDepth {
			if err := jsontext.CheckWalkedDepth(document); err != nil {
				return nil, err
			}
		}

		s.pending, s.found = s.found, s.pending[:0]
		for next := 0; next < len(s.pending); next++ {
			s.found = step.appendPicked(s.found, s.pending[next])
			if step.atAnyDepth {
				s.descend(s.pending[next])
			}
			if err := checkSize(entrySize*(len(s.pending)+len(s.found)), room); err != nil {
				return nil, err
			}
		}
	}
	return s.found, nil
}

func (s *jsonSearch) descend(value []byte) {
	for _, child := range jsontext.Children(value) {
		if jsontext.HasChildren(child) {
			s.pending = append(s.pending, child)
		}
	}
}
