package expr

import (
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// buffer is a vector whose memory is counted.
type buffer struct {
	vector.Vector
	counted int
	// filled is the number of rows that hold a constant, if the buffer is one constant's own.
	filled int
}

// level is what the scopes of one depth share. A branch's value is used up before the next branch runs, so
// they are never alive together, and a CASE takes the memory of its largest arm.
type level struct {
	buffers map[types.Type][]*buffer
	// open and chosen are rows that a step needs only while it runs.
	open, chosen []int32
	inner        *level
}

func newLevel() *level { return &level{buffers: map[types.Type][]*buffer{}} }

// selections returns two arrays with room for n rows.
func (l *level) selections(n int) (open, chosen []int32) {
	l.open = vector.Resize(l.open, n)
	l.chosen = vector.Resize(l.chosen, n)
	return l.open, l.chosen
}

// buffers is all the vectors of a program.
type buffers struct {
	all []*buffer
	// held is the bytes that they take, and used is the part of it that this run has needed.
	held, used int
	// tabled is the bytes in the tables of lookups, which shorter pieces would not lessen.
	tabled int
	// A run fails with function.ErrNoRoom if it holds more than maxHeld, or one vector's text is longer than maxText.
	maxHeld, maxText int
}

func (b *buffers) newBuffer(t types.Type) *buffer {
	made := &buffer{Vector: vector.Vector{Type: t}}
	b.all = append(b.all, made)
	return made
}

// sharedBuffer returns a buffer that no other node of s has.
func (s *scope) sharedBuffer(t types.Type) *buffer {
	if s.parent == nil {
		return s.newBuffer(t)
	}
	at := s.taken[t]
	s.taken[t]++
	if at == len(s.level.buffers[t]) {
		s.level.buffers[t] = append(s.level.buffers[t], s.newBuffer(t))
	}
	return s.level.buffers[t][at]
}

// allow tells out how much text it may take.
func (b *buffers) allow(out *buffer) {
	out.LimitText(min(b.maxText, b.maxHeld-b.held+out.counted))
}

// count notes what out takes now that it is filled.
func (b *buffers) count(out *buffer) error {
	size := out.Size()
	b.held += size - out.counted
	out.counted = size
	b.used += out.UsedSize()
	if b.held > b.maxHeld {
		return function.ErrNoRoom
	}
	return nil
}

// drop leaves the memory of all buffers to the collector.
func (b *buffers) drop() {
	for _, each := range b.all {
		*each = buffer{Vector: vector.Vector{Type: each.Type}}
	}
	b.held = 0
}
