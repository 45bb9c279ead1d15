package parquet

import (
	"context"

	"mrsql/internal/storage"
	"mrsql/internal/vector"
)

// spillFile holds the columns of one row group whose pages did not fit in memory beside the others'.
// A page is decompressed whole, and DuckDB makes one of a whole chunk; a piece is at most a batch.
type spillFile struct {
	fs storage.FS
	// file is made for the first piece.
	file storage.Scratch
	size int64
	// part and encoded serve one piece after another on its way out.
	part    vector.Vector
	encoded []byte
}

// extent is where a piece is in the spill file.
type extent struct {
	offset int64
	size   int
}

// spillColumn moves the rest of a column's rows in this row group to the spill file, and gives back
// the memory of its pages.
func (r *reader) spillColumn(c *column) error {
	for {
		if err := r.spill.writePiece(c, r.size.columnBytes); err != nil {
			return storageError{err}
		}
		if c.unread == 0 {
			break
		}
		if r.ctx.Err() != nil {
			return storageError{context.Cause(r.ctx)}
		}
		if err := r.readPiece(c); err != nil {
			return err
		}
	}

	// Nothing may go on pointing into the pages.
	c.piece = vector.Vector{Type: c.piece.Type}
	c.values = vector.Vector{Type: c.values.Type}
	c.chunks = nil
	c.judged = nil
	c.nested = assembler{}
	c.taken = 0
	r.spill.part = vector.Vector{}
	c.pageMemory.release()
	return nil
}

// writePiece spills the rows that a column has read ahead, as pieces of at most so many bytes of text.
func (s *spillFile) writePiece(c *column, limit int) (err error) {
	if s.file == nil {
		s.file, err = s.fs.Scratch()
		if err != nil {
			return err
		}
	}

	var texts []*vector.Vector
	if c.piece.Type.HasSpans() {
		texts = append(texts, &c.piece)
	}

	s.part.Type = c.piece.Type
	for c.rowsInPiece() > 0 {
		end := endWithin(texts, c.taken, c.piece.Len(), limit)
		s.part.Slice(&c.piece, c.taken, end)
		c.taken = end

		part := vector.Batch{Len: s.part.Len(), Columns: []*vector.Vector{&s.part}}
		s.encoded = part.Encode(s.encoded[:0])
		if _, err := s.file.WriteAt(s.encoded, s.size); err != nil {
			return err
		}
		c.spilled = append(c.spilled, extent{s.size, len(s.encoded)})
		s.size += int64(len(s.encoded))
	}
	return nil
}

// readPiece makes the first of a column's spilled pieces its present one.
func (s *spillFile) readPiece(c *column) error {
	next := c.spilled[0]
	c.spilled = c.spilled[1:]
	c.taken = 0

	if next.size+padding > cap(c.encoded) {
		c.encoded = make([]byte, next.size+next.size/8+padding)
		c.pieceMemory.growTo(int64(cap(c.encoded)))
	}
	c.encoded = c.encoded[:next.size]
	if _, err := s.file.ReadAt(c.encoded, next.offset); err != nil {
		return storageError{err}
	}

	piece := vector.Batch{Columns: []*vector.Vector{&c.piece}}
	piece.Decode(c.encoded)
	return nil
}

func (s *spillFile) close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}
