package window

import (
	"context"

	"mrsql/exec/spill"
	"mrsql/internal/vector"
)

// store is the memory and the file of one operator. Half its limit is for tapes.
type store struct {
	env Env
	// taped is the bytes of the chunks in memory, and reserved those and all working memory.
	taped, reserved int64

	file    *spill.File
	spilled int
	encoded []byte
}

// alwaysHeld is what tapes may keep when other operators have taken all the query's memory, so that
// streaming does not go through the disk.
const alwaysHeld = 1 << 20

// hold reserves memory for a chunk, if there is any.
func (s *store) hold(size int64) bool {
	switch {
	case s.taped+size > s.env.Limit/2:
		return false
	case s.taped+size <= alwaysHeld:
		s.env.Memory.Reserve(size)
	case !s.env.Memory.TryReserve(size):
		return false
	}
	s.taped += size
	s.reserved += size
	return true
}

func (s *store) release(size int64) {
	s.env.Memory.Release(size)
	s.taped -= size
	s.reserved -= size
}

// track reserves working memory whose size was at most *peak so far. Buffers are reused, so it
// stays reserved until untrack or close.
func (s *store) track(peak *int, size int) {
	if more := int64(size - *peak); more > 0 {
		s.env.Memory.Reserve(more)
		s.reserved += more
		*peak = size
	}
}

func (s *store) untrack(peak *int) {
	s.env.Memory.Release(int64(*peak))
	s.reserved -= int64(*peak)
	*peak = 0
}

// trackFrame is track for memory that cannot spill: the values of a frame.
func (s *store) trackFrame(peak *int, size int) error {
	if size <= *peak {
		return nil
	}
	s.track(peak, size+size/8)
	return s.env.Memory.CheckValue("a window function's frame", int64(size))
}

func (s *store) write(b *vector.Batch) (spill.Extent, error) {
	if s.file == nil {
		s.file = s.env.NewFile()
	}
	s.encoded = b.Encode(s.encoded[:0])
	s.spilled++
	return s.file.Append(s.encoded)
}

func (s *store) read(at spill.Extent, buffer []byte) ([]byte, error) {
	if ctx := s.env.Context; ctx != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return s.file.Read(at, buffer)
}

// forget is told of a chunk in the file that is no longer needed. The file goes with the last.
func (s *store) forget() {
	s.spilled--
	if s.spilled == 0 {
		s.file.Close()
	}
}

// close frees everything; no tape made before may be used again.
func (s *store) close() {
	s.env.Memory.Release(s.reserved)
	if s.file != nil {
		s.file.Close()
	}
	s.taped, s.reserved, s.spilled = 0, 0, 0
}
