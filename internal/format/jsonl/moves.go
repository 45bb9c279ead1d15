package jsonl

import "mrsql/internal/types"

// move is an edge of a skeleton: some fixed text, and perhaps a value. The kernel knows its layout, and that of a note.
// The zero move matches anything, and is a miss.
type move struct {
	text [moveText]byte
	// mask has a bit for each of the size bytes of text.
	mask uint64
	size uint32
	// next is the move to try after this one, and other the one to try instead of it.
	next, other uint32
	form        form
	// noted has the classes of value for which the move leaves a note.
	noted class
	// At 128 bytes a move, no text lies across two cache lines.
	_ [42]byte
}

const (
	// moveText is no more than the padding of a text.
	moveText = 64
	// shortText is what takes one comparison.
	shortText = 32
)

type form uint8

const (
	// formMiss ends a record that is unlike those that were learned.
	formMiss form = iota
	// formBracket is text that ends in a bracket.
	formBracket
	// formPlain is text before a value that is no object or array.
	formPlain
	// formWhole is text that ends in the opening bracket of a value for which there are no moves, such as a map.
	formWhole
	// formDone follows a record's last brace.
	formDone
)

// class is a set of the kinds of value that follow tells apart.
type class uint8

const (
	classString class = 1 << iota
	// classInteger has at most types.WordDigits digits.
	classInteger
	// classOther is any other value, or a bracket.
	classOther
	everyClass = classString | classInteger | classOther
)

// note is a move that was made, and the bounds of its text and value.
type note struct{ move, from, end uint32 }

// followPortably makes moves, from a state and an offset, until the notes are full, or else until the text of one
// matches that it cannot make: because of its form, or since its value is unusual or malformed. It returns that
// move, the offset at which it starts, and the number of notes.
func followPortably(moves []move, data []byte, notes []note, state, at int) (stop, end, count int) {
	for count < len(notes) {
		m := &moves[state]
		end = at + int(m.size)
		if string(data[at:end]) != string(m.text[:m.size]) {
			state = int(m.other)
			continue
		}

		found := classOther
		if m.form == formPlain {
			end, found = usualEnd(data, end)
		} else if m.form != formBracket {
			break
		}
		if end == noValue {
			state = int(m.other)
			continue
		}
		if end == unusualValue {
			break
		}

		if m.noted&found != 0 {
			notes[count] = note{uint32(state), uint32(at), uint32(end)}
			count++
		}
		state, at = int(m.next), end
	}
	return state, at, count
}

// What usualEnd returns in place of an offset.
const (
	noValue = -1 - iota
	unusualValue
)

// usualEnd passes over a string of ASCII with no escapes, a short number with no exponent, or a word.
func usualEnd(data []byte, at int) (end int, found class) {
	switch c := data[at]; {
	case c == '"':
		end = plainEnd(data, at+1)
		if data[end] != '"' {
			return unusualValue, classString
		}
		return end + 1, classString
	case c == '-':
		return usualDigitsEnd(data, at+1)
	case c-'0' < 10:
		return usualDigitsEnd(data, at)
	case string(data[at:at+len("null")]) == "null" || string(data[at:at+len("true")]) == "true":
		return at + len("null"), classOther
	case string(data[at:at+len("false")]) == "false":
		return at + len("false"), classOther
	}
	return noValue, classOther
}

func usualDigitsEnd(data []byte, at int) (end int, found class) {
	end, found = digitsEnd(data, at), classInteger
	if end == at || end-at > types.WordDigits || data[at] == '0' && end > at+1 {
		return unusualValue, found
	}
	if data[end] == '.' {
		at = end + 1
		end, found = digitsEnd(data, at), classOther
	}
	if end == at || end-at > types.WordDigits || data[end]|0x20 == 'e' {
		return unusualValue, found
	}
	return end, found
}
