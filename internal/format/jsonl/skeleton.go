package jsonl

import (
	"bytes"
	"unsafe"

	"mrsql/internal/types"
)

// skeleton is an automaton of the records that the index has accepted, with their plain values left out. A state
// is the first of the moves to try in it. It stands for one place in the nesting and for all the keys that its objects
// have had so far, so any way through the moves spells JSON with no key that is new or repeated. Only arrays loop.
type skeleton struct {
	moves []move
	// duties has one for each move.
	duties []duty
	states map[place]uint32
	// spaced is set if some move has space between its tokens.
	spaced bool
	// credit falls with each record that is missed and rises with each other. Once it is spent, the
	// skeleton is dropped, and rests for some records.
	credit, resting int
}

// duty is what the index owes to the value of a move.
type duty struct {
	// shape may be nil.
	shape *shape
	slot  int32
	depth int32
	// lead is how much of the move's text stands before the value's member.
	lead uint32
	// checked is set if plain values must fit the shape, and unused if the member is to be left out.
	checked, unused bool
}

// place names a state by another: that after one of its keys or after an element, or that inside
// the brackets which lead to it.
type place struct {
	state uint32
	// by is a quoted key, an opening bracket, or "" for an element.
	by string
}

// The states that every skeleton has. The first, 0, is the miss that ends each list of moves.
const (
	stateDone = 1 + iota
	stateStart
	fixedStates
)

const (
	mostMoves = 2048

	fullCredit, missCost, restRecords = 512, 2, 1 << 16
)

func (s *skeleton) reset() {
	*s = skeleton{
		moves:  make([]move, fixedStates),
		duties: make([]duty, fixedStates),
		states: map[place]uint32{},
		credit: fullCredit,
	}
	s.moves[stateDone].form = formDone
}

// size is about how many bytes s takes.
func (s *skeleton) size() int {
	return cap(s.moves)*int(unsafe.Sizeof(move{})+unsafe.Sizeof(duty{})) + len(s.states)*moveText
}

func (s *skeleton) addMiss() uint32 {
	s.moves = append(s.moves, move{})
	s.duties = append(s.duties, duty{})
	return uint32(len(s.moves) - 1)
}

func (s *skeleton) stateAt(p place) uint32 {
	state, known := s.states[p]
	if !known {
		state = s.addMiss()
		s.states[p] = state
	}
	return state
}

func (s *skeleton) has(state uint32, text []byte, f form) bool {
	for m := &s.moves[state]; m.form != formMiss; m = &s.moves[m.other] {
		if m.form == f && bytes.Equal(m.text[:m.size], text) {
			return true
		}
	}
	return false
}

// add gives a state a move unless it has it, and reports whether it now does.
func (s *skeleton) add(state uint32, text []byte, f form, next uint32, d duty) bool {
	if len(text) > moveText || len(s.moves) > mostMoves {
		return false
	}
	if s.has(state, text, f) {
		return true
	}
	for s.moves[state].form != formMiss {
		if s.moves[state].other == 0 {
			other := s.addMiss()
			s.moves[state].other = other
		}
		state = s.moves[state].other
	}

	m := move{mask: 1<<len(text) - 1, size: uint32(len(text)), next: next, form: f, noted: d.classes(f)}
	copy(m.text[:], text)
	s.moves[state], s.duties[state] = m, d
	return true
}

// classes returns those for which something is to be done.
func (d *duty) classes(f form) class {
	switch {
	case d.slot >= 0 || d.unused:
		return everyClass
	case !d.checked || f != formPlain || d.shape.Kind == types.Text:
		return 0
	case d.shape.Kind == types.Int:
		return everyClass &^ classInteger
	}
	return everyClass
}
