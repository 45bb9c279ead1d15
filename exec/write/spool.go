package write

import (
	"context"
	"encoding/binary"
	"io"
	"slices"

	"mrsql/internal/format"
	"mrsql/internal/storage"
	"mrsql/internal/vector"
)

// spool keeps rows in a scratch file, to be read any number of times. Each batch has its length before it.
type spool struct {
	types   []vector.Type
	scratch storage.Scratch
	size    int64
}

func newSpool(fsys storage.FS, types []vector.Type) (*spool, error) {
	scratch, err := fsys.Scratch()
	return &spool{types: types, scratch: scratch}, err
}

func (s *spool) Encode(dst []byte, b *vector.Batch) ([]byte, error) {
	return endSection(b.Encode(beginSection(dst)), len(dst)), nil
}

func (s *spool) Write(chunk []byte) error {
	n, err := s.scratch.WriteAt(chunk, s.size)
	s.size += int64(n)
	return err
}

// replay shows take all rows, in their order.
func (s *spool) replay(ctx context.Context, take func(*vector.Batch) error) error {
	source := io.NewSectionReader(s.scratch, 0, s.size)
	batches := format.Batches(s.types, take)
	var chunk []byte
	for left := s.size; left > 0; left -= int64(lengthBytes + len(chunk)) {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		var length uint64
		if err := binary.Read(source, binary.LittleEndian, &length); err != nil {
			return err
		}
		chunk = slices.Grow(chunk[:0], int(length))[:length]
		if _, err := io.ReadFull(source, chunk); err != nil {
			return err
		}
		if err := batches.Write(chunk); err != nil {
			return err
		}
	}
	return nil
}

func (s *spool) release() {
	if s.scratch != nil {
		_ = s.scratch.Close() // Nothing more is wanted from it.
		s.scratch = nil
	}
}
