package jsonl

// matching is the state of a record's way through the skeleton.
type matching struct {
	notes [128]note
	// open holds, for each noted value that is not closed yet, the note of its opening bracket.
	open []note
	// spacesBefore counts the bytes of space before the record.
	spacesBefore int
}

// matchOrParse passes over a record that is an object: by the skeleton if it can, and else by parsing, which
// alone finds what is wrong with one.
func (x *index) matchOrParse(at int) int {
	s := &x.skeleton
	if s.resting > 0 {
		s.resting--
		return x.object(at, &x.root, 0)
	}

	entries, cuts, lines, spaces := len(x.tape), len(x.cuts), x.lines, x.spaces
	if end := x.match(at); end >= 0 {
		s.credit = min(s.credit+1, fullCredit)
		return end
	}
	x.tape, x.cuts = x.tape[:entries], x.cuts[:cuts]
	x.tokens = tokens{data: x.data, lines: lines, spaces: spaces}
	x.misfit = misfit{}
	x.mapKeys.Close(0)

	end := x.object(at, &x.root, 0)
	s.credit -= missCost
	if s.credit < 0 {
		s.reset()
		s.resting = restRecords
	} else if end >= 0 && x.lines == lines {
		x.learn(at) // moves count no lines
	}
	return end
}

// match returns the end of a record that has the skeleton and fits its shapes, or else -1.
func (x *index) match(at int) int {
	moves := x.skeleton.moves
	x.open = x.open[:0]
	x.spacesBefore = x.spaces
	for state := stateStart; at >= 0; {
		var count int
		state, at, count = follow(moves, x.data, x.notes[:], state, at)
		if !x.settleNotes(x.notes[:count]) {
			return -1
		}
		if count == len(x.notes) {
			continue
		}

		m := &moves[state]
		if m.form == formDone {
			return at
		}
		if m.form == formMiss {
			return -1
		}
		state, at = int(m.next), x.parseMove(m, &x.skeleton.duties[state], at)
	}
	return -1
}

// parseMove makes a move whose value follow has left.
func (x *index) parseMove(m *move, d *duty, from int) int {
	start := from + int(m.size)
	var end int
	var kind Kind
	if m.form == formWhole {
		start--
		end = x.container(start, d.shape, int(d.depth))
		kind = x.nestedKind()
	} else {
		end, kind = x.value(start, 0)
		if end >= 0 && d.checked {
			end = x.check(d.shape, start, end, kind)
		}
	}

	if end >= 0 {
		x.keep(d, from, start, end, kind)
	}
	return end
}

// settleNotes does their duties, and reports whether all values fit.
func (x *index) settleNotes(notes []note) bool {
	moves, duties := x.skeleton.moves, x.skeleton.duties
	for _, n := range notes {
		m, d := &moves[n.move], &duties[n.move]
		if m.form == formBracket {
			x.settleBracket(n)
			continue
		}

		start, end := int(n.from+m.size), int(n.end)
		if d.unused {
			x.leaveOut(int(n.from+d.lead), end)
			continue
		}
		kind := KindOf(x.data[start:])
		if d.checked && x.check(d.shape, start, end, kind) < 0 {
			return false
		}
		x.keep(d, int(n.from), start, end, kind)
	}
	return true
}

func (x *index) settleBracket(n note) {
	if opens(x.data[n.end-1]) {
		x.open = append(x.open, n)
		return
	}
	last := len(x.open) - 1
	opening := x.open[last]
	x.open = x.open[:last]
	x.keep(&x.skeleton.duties[opening.move], int(opening.from), int(opening.end-1), int(n.end), x.nestedKind())
}

// nestedKind is that of an object or array of the record being matched. It may take a compact one for spaced.
func (x *index) nestedKind() Kind {
	if x.skeleton.spaced || x.spaces != x.spacesBefore {
		return spacedNested
	}
	return Nested
}

// keep puts a value on the tape if it is wanted, or leaves out its member if that is unused. Its move starts at from.
func (x *index) keep(d *duty, from, start, end int, kind Kind) {
	if d.slot >= 0 {
		x.tape = append(x.tape, entry{uint32(start), uint32(end), uint16(d.slot), kind})
	} else if d.unused {
		x.leaveOut(from+int(d.lead), end)
	}
}
