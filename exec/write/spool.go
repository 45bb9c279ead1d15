package write

import (
	"context"
	"sync/atomic"

	"mrsql/exec/spill"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// spooledBytes is the most of a spool that stays in memory.
const spooledBytes = 1 << 20

// spool keeps rows, to be read any number of times.
type spool struct {
	types  []types.Type
	chunks *spill.Spool
}

func newSpool(env format.Env, columnTypes []types.Type) *spool {
	file := spill.NewFile(env.FS, new(atomic.Int64))
	return &spool{types: columnTypes, chunks: spill.NewSpool(env.Memory, file, spooledBytes)}
}

func (s *spool) Encode(dst []byte, b *vector.Batch) ([]byte, error) { return b.Encode(dst), nil }

func (s *spool) Write(chunk []byte) error {
	if len(chunk) == 0 {
		return nil
	}
	_, err := s.chunks.Append(chunk)
	return err
}

// replay shows take all rows, in their order.
func (s *spool) replay(ctx context.Context, take func(*vector.Batch) error) error {
	batches := format.Batches(s.types, take)
	var buffer []byte
	for i := range s.chunks.Len() {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		chunk, err := s.chunks.Read(i, &buffer)
		if err != nil {
			return err
		}
		if err := batches.Write(chunk); err != nil {
			return err
		}
	}
	return nil
}
