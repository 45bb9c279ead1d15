package aggregate

import (
	"slices"
	"unsafe"

	"mrsql/internal/memory"
	"mrsql/internal/vector"
)

// slots holds one state of a fixed size for each group. The zero state is that of no rows.
type slots[S any] struct {
	states []S
}

func (s *slots[S]) Grow(n int) { s.states = grown(s.states, n) }

// cachedStates is the bytes of states up to which asking for them ahead gains nothing.
const cachedStates = 512 << 10

// prefetch asks for the states of some groups, if there are too many to stay in the cache.
func (s *slots[S]) prefetch(groups []int32) {
	if s.Size() > cachedStates {
		memory.PrefetchAt(s.states, groups)
	}
}

func (s *slots[S]) Reset() { s.states = s.states[:0] }

func (s *slots[S]) Size() int {
	var state S
	return len(s.states) * int(unsafe.Sizeof(state))
}

// grown adds zeros to s until it has n elements.
func grown[T any](s []T, n int) []T {
	had := len(s)
	if n <= had {
		return s
	}
	if n > cap(s) {
		s = slices.Grow(s, max(n-had, had/2))
	}
	s = s[:n]
	clear(s[had:])
	return s
}

// Where groups are few, neighbouring rows often update the same one, and each addition waits for the
// store of the one before. So such batches are first added up in several lanes for each group.
const (
	lanes      = 4
	laneGroups = 64
	laneSlots  = lanes * laneGroups
)

// worthLanes reports whether a batch has few groups, and enough rows to pay for clearing the lanes.
func worthLanes(groups, rows int) bool {
	return groups <= laneGroups && rows >= laneSlots && rows <= vector.BatchRows
}

// lane returns the slot of a group's kth lane. Its type spares the bounds check.
func lane(group int32, k uint8) uint8 { return uint8(group)*lanes + k }

// anyNull reports whether row i of any of the columns is NULL.
func anyNull(columns []*vector.Vector, i int) bool {
	for _, v := range columns {
		if v.IsNull(i) {
			return true
		}
	}
	return false
}
