package jsonl

import "mrsql/internal/types"

// learner adds to the skeleton a record that the index has just accepted. Its methods report whether the skeleton could hold it.
type learner struct {
	tokens
	index *index
	*skeleton
	// The last move ended at moved. Between there and reached are brackets, which the next move may take along.
	moved, reached position
}

// position is an offset in the record, and the state there.
type position struct {
	state uint32
	at    int
}

func (x *index) learn(start int) {
	l := learner{tokens: tokens{data: x.data}, index: x, skeleton: &x.skeleton}
	l.moved = position{stateStart, start}
	l.reached = l.moved
	l.part(start, stateDone, duty{shape: &x.root, slot: -1})
	l.spaced = l.spaced || l.spaces > 0
}

// part learns the text up to a value, and the value, which leads to a state.
func (l *learner) part(at int, after uint32, d duty) bool {
	bracket := l.data[at]
	if opens(bracket) && !d.isWhole() {
		inside := l.stateAt(place{after, string(bracket)})
		return l.reach(position{inside, at + 1}, at+1, formBracket, d) && l.parts(after, d)
	}

	end, _ := l.value(at, 0)
	if opens(bracket) {
		return l.reach(position{after, end}, at+1, formWhole, d)
	}
	return l.reach(position{after, end}, at, formPlain, d)
}

func (d *duty) isWhole() bool {
	s := d.shape
	return s == nil || s.irregular || s.checked && s.Kind == types.Map || d.depth > types.MaxDepth
}

// parts learns the rest of the object or array that has just opened.
func (l *learner) parts(after uint32, whole duty) bool {
	inside := l.reached.state
	closing := l.data[l.reached.at-1] + 2 // in ASCII, of both kinds of bracket
	at := l.space(l.reached.at)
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
			next, at = place{l.reached.state, string(quoted)}, start
		} else {
			element := whole.shape.element
			d = duty{shape: element, slot: -1, checked: element != nil && element.checked}
		}
		d.depth = whole.depth + 1

		if !l.part(at, l.stateAt(next), d) {
			return false
		}
		at = l.space(l.reached.at)
	}
	return l.reach(position{after, at + 1}, at+1, formBracket, whole)
}

// reach goes on to a position, by text that ends at an offset and perhaps a value.
func (l *learner) reach(to position, textEnd int, f form, d duty) bool {
	if textEnd-l.moved.at > shortText && l.moved != l.reached {
		if !l.add(l.moved.state, l.data[l.moved.at:l.reached.at], formBracket, l.reached.state, duty{slot: -1}) {
			return false
		}
		l.moved = l.reached
	}

	from, text := l.moved.state, l.data[l.moved.at:textEnd]
	d.lead = uint32(l.reached.at - l.moved.at)
	l.reached = to
	// A move that ends at this bracket would be tried before a longer one.
	if f == formBracket && d.classes(f) == 0 && to.state != stateDone && !l.has(from, text, f) {
		return true
	}
	l.moved = to
	return l.add(from, text, f, to.state, d)
}

func (x *index) memberDuty(of *shape, name []byte) duty {
	number, known := of.members.byName[string(name)]
	if !known {
		number = ignored
	}
	k := &of.members.list[number]
	return duty{shape: k.shape, slot: k.slot, checked: k.checked, unused: x.narrowsObjects(of) && !k.isWanted()}
}
