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

// add gives a state a move unless it has it, and reports whether it now does.
func (s *skeleton) add(state uint32, text []byte, f form, next uint32, d duty) bool {
	if len(text) > moveText || len(s.moves) > mostMoves {
		return false
	}
	for s.moves[state].form != formMiss {
		m := s.moves[state]
		if m.form == f && bytes.Equal(m.text[:m.size], text) {
			return true
		}
		if m.other == 0 {
			m.other = s.addMiss()
			s.moves[state] = m
		}
		state = m.other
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

// learner adds to the skeleton a record that the index has just accepted. Its methods return the
// offset after what they have learned, or -1 if the skeleton cannot hold it.
type learner struct {
	tokens
	index *index
	*skeleton
}

func (x *index) learn(start int) {
	l := learner{tokens: tokens{data: x.data}, index: x, skeleton: &x.skeleton}
	l.part(stateStart, stateDone, start, start, duty{shape: &x.root, slot: -1})
	l.spaced = l.spaced || l.spaces > 0
}

// part learns the way between two states: the text from an offset, and the value at another.
func (l *learner) part(state, after uint32, from, at int, d duty) int {
	bracket := l.data[at]
	if !opens(bracket) || d.isWhole() {
		f, text := formPlain, l.data[from:at]
		if opens(bracket) {
			f, text = formWhole, l.data[from:at+1]
		}
		if !l.add(state, text, f, after, d) {
			return -1
		}
		end, _ := l.value(at, 0)
		return end
	}

	inside := l.stateAt(place{after, string(bracket)})
	if !l.add(state, l.data[from:at+1], formBracket, inside, d) {
		return -1
	}
	return l.parts(inside, after, at, d)
}

func (d *duty) isWhole() bool {
	s := d.shape
	return s == nil || s.irregular || s.checked && s.Kind == types.Map || d.depth > types.MaxDepth
}

// parts learns the rest of the object or array that opens at an offset.
func (l *learner) parts(inside, after uint32, opening int, whole duty) int {
	closing := l.data[opening] + 2 // in ASCII, of both kinds of bracket
	state, from := inside, opening+1
	at := l.space(from)
	for l.data[at] != closing {
		if l.data[at] == ',' {
			at = l.space(at + 1)
		}

		var d duty
		next := place{state: inside}
		if closing == '}' {
			start, nameEnd, kind := l.member(at)
			quoted := l.data[at : nameEnd+1]
			d = l.index.memberDuty(whole.shape, l.index.unquoted(quoted, kind))
			next, at = place{state, string(quoted)}, start
		} else {
			element := whole.shape.element
			d = duty{shape: element, slot: -1, checked: element != nil && element.checked}
		}
		d.depth = whole.depth + 1

		reached := l.stateAt(next)
		from = l.part(state, reached, from, at, d)
		if from < 0 {
			return from
		}
		state, at = reached, l.space(from)
	}

	if !l.add(state, l.data[from:at+1], formBracket, after, whole) {
		return -1
	}
	return at + 1
}

func (x *index) memberDuty(of *shape, name []byte) duty {
	number, known := of.members.byName[string(name)]
	if !known {
		number = ignored
	}
	k := &of.members.list[number]
	return duty{shape: k.shape, slot: k.slot, checked: k.checked, unused: x.narrowsObjects(of) && !k.isWanted()}
}
