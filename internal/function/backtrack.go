package function

import (
	"regexp/syntax"
	"unicode/utf8"
)

// backtracker runs a regular expression on short ASCII text, with a table lookup for each byte and no allocation,
// which is several times as fast as package regexp. It tries alternatives in the same order, so it finds the same
// match. It has a budget of steps that is linear in the text; past that it gives up, and package regexp takes over.
type backtracker struct {
	program *syntax.Prog
	// classes holds, for each instruction that reads a character, the bytes that it takes.
	classes []*byteClass
	// starts holds the bytes that a match can begin with.
	starts   byteClass
	anchored bool

	text   string
	budget int
	groups []int
}

type byteClass [utf8.RuneSelf]bool

func (c *byteClass) has(b byte) bool { return c[b%utf8.RuneSelf] }

// Longer texts would recurse too deeply, and longer programs take too long to prepare.
const longestBacktracked, longestProgram = 4096, 1000

// newBacktracker returns nil for a pattern that is too large.
func newBacktracker(tree *syntax.Regexp) *backtracker {
	program, err := syntax.Compile(tree.Simplify())
	if err != nil || len(program.Inst) > longestProgram {
		return nil
	}
	b := &backtracker{
		program: program, classes: make([]*byteClass, len(program.Inst)), groups: make([]int, 2*tree.MaxCap()+2),
		anchored: program.StartCond()&syntax.EmptyBeginText != 0,
	}
	for pc := range program.Inst {
		if inst := &program.Inst[pc]; inst.Op >= syntax.InstRune {
			b.classes[pc] = new(byteClass)
			for c := range b.classes[pc] {
				b.classes[pc][c] = inst.MatchRune(rune(c))
			}
		}
	}
	b.addStarts(uint32(program.Start), make([]bool, len(program.Inst)))
	return b
}

func (b *backtracker) addStarts(pc uint32, seen []bool) {
	if seen[pc] {
		return
	}
	seen[pc] = true
	switch inst := &b.program.Inst[pc]; {
	case inst.Op == syntax.InstMatch || b.classes[pc] != nil:
		for c := range b.starts {
			b.starts[c] = b.starts[c] || inst.Op == syntax.InstMatch || b.classes[pc][c]
		}
	case inst.Op == syntax.InstAlt:
		b.addStarts(inst.Arg, seen)
		fallthrough
	default:
		b.addStarts(inst.Out, seen)
	}
}

// appendMatches appends the offsets of the groups of up to most matches, as FindAllStringSubmatchIndex finds them.
// It is not ok if it gave up.
func (b *backtracker) appendMatches(dst []int, text string, most int) (_ []int, ok bool) {
	const stepsPerByte = 16
	if b == nil || len(text) > longestBacktracked || !isASCII(text) {
		return dst, false
	}
	b.text, b.budget = text, stepsPerByte*(len(text)+len(b.classes))
	for at, lastEnd := 0, -1; most != 0 && b.find(at); {
		if b.groups[1] != lastEnd {
			dst, most = append(dst, b.groups...), most-1
		}
		at, lastEnd = max(b.groups[1], b.groups[0]+1), b.groups[1]
	}
	return dst, b.budget >= 0
}

// find sets groups to the first match that starts at or after from.
func (b *backtracker) find(from int) bool {
	for i := range b.groups {
		b.groups[i] = -1
	}
	last := len(b.text)
	if b.anchored {
		last = 0
	}
	for at := from; at <= last && b.budget >= 0; at++ {
		if (at == len(b.text) || b.starts.has(b.text[at])) && b.run(uint32(b.program.Start), at) {
			b.groups[0] = at
			return true
		}
	}
	return false
}

// run reports whether the program matches from instruction pc and offset at. If not, groups are as they were.
func (b *backtracker) run(pc uint32, at int) bool {
	for b.budget--; b.budget >= 0; b.budget-- {
		inst := &b.program.Inst[pc]
		switch inst.Op {
		case syntax.InstFail:
			return false
		case syntax.InstMatch:
			b.groups[1] = at
			return true
		case syntax.InstAlt:
			if class := b.classes[inst.Out]; class != nil && b.program.Inst[inst.Out].Out == pc {
				return b.repeat(class, inst.Arg, at)
			}
			if b.run(inst.Out, at) {
				return true
			}
			pc = inst.Arg
			continue
		case syntax.InstCapture:
			return b.capture(inst, at)
		case syntax.InstEmptyWidth:
			if !inst.MatchEmptyWidth(b.character(at-1), b.character(at)) {
				return false
			}
		case syntax.InstNop:
		default:
			if at == len(b.text) || !b.classes[pc].has(b.text[at]) {
				return false
			}
			at++
		}
		pc = inst.Out
	}
	return false
}

// repeat takes all the bytes of a class that it can, and gives them back one by one until the rest matches.
func (b *backtracker) repeat(class *byteClass, next uint32, from int) bool {
	text, at := b.text, from
	for at < len(text) && class.has(text[at]) {
		at++
	}
	b.budget -= at - from
	for follows := b.classes[next]; at >= from; at-- {
		if (follows == nil || at < len(text) && follows.has(text[at])) && b.run(next, at) {
			return true
		}
	}
	return false
}

func (b *backtracker) capture(inst *syntax.Inst, at int) bool {
	before := b.groups[inst.Arg]
	b.groups[inst.Arg] = at
	if b.run(inst.Out, at) {
		return true
	}
	b.groups[inst.Arg] = before
	return false
}

// character returns -1 outside the text.
func (b *backtracker) character(at int) rune {
	if at < 0 || at >= len(b.text) {
		return -1
	}
	return rune(b.text[at])
}
