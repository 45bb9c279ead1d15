package xlsx

import (
	"slices"

	"mrsql/internal/format"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
)

// pagedShare is the part of a query's memory that one pagedBytes may take: one in so many.
const pagedShare = 8

// pagedBytes is bytes that are appended to and read anywhere. The first pages stay in memory, as long as the
// query's account grants them, and the others go to a scratch file.
type pagedBytes struct {
	env  format.Env
	size int64
	// kept are the first pages. open is the last, which is not yet full; those between are in the file.
	kept [][]byte
	open []byte
	file storage.Scratch
	// block is what was last read of the file, from blockStart on.
	block      []byte
	blockStart int64
}

func (p *pagedBytes) write(data []byte) error {
	for len(data) > 0 {
		n := min(len(data), memory.PageSize-len(p.open))
		p.open, data = append(p.open, data[:n]...), data[n:]
		p.size += int64(n)
		if len(p.open) < memory.PageSize {
			break
		}
		if err := p.turnPage(); err != nil {
			return err
		}
	}
	return nil
}

func (p *pagedBytes) turnPage() (err error) {
	account := p.env.Memory
	if p.file == nil && p.size <= account.Limit()/pagedShare && account.TryReserve(memory.PageSize) {
		p.kept, p.open = append(p.kept, p.open), make([]byte, 0, memory.PageSize)
		return nil
	}

	if p.file == nil {
		p.file, err = p.env.FS.Scratch()
		if err != nil {
			return err
		}
	}
	_, err = p.file.WriteAt(p.open, p.size-memory.PageSize-p.keptSize())
	p.open = p.open[:0]
	return err
}

func (p *pagedBytes) keptSize() int64 { return int64(len(p.kept)) * memory.PageSize }

// appendRange appends the bytes from start up to end, which were written.
func (p *pagedBytes) appendRange(dst []byte, start, end int64) ([]byte, error) {
	for start < end {
		piece, err := p.from(start)
		if err != nil {
			return dst, err
		}
		piece = piece[:min(int64(len(piece)), end-start)]
		dst = append(dst, piece...)
		start += int64(len(piece))
	}
	return dst, nil
}

// from returns some bytes that start at an offset.
func (p *pagedBytes) from(offset int64) ([]byte, error) {
	const blockSize = 2 << 10 // Strings are asked for in any order, so little is read ahead.

	openStart := p.size - int64(len(p.open))
	switch {
	case offset >= openStart:
		return p.open[offset-openStart:], nil
	case offset < p.keptSize():
		return p.kept[offset/memory.PageSize][offset%memory.PageSize:], nil
	}

	start := offset - offset%blockSize
	if len(p.block) == 0 || p.blockStart != start {
		p.block, p.blockStart = slices.Grow(p.block[:0], blockSize)[:blockSize], start
		if _, err := p.file.ReadAt(p.block, start-p.keptSize()); err != nil {
			p.block = nil
			return nil, err
		}
	}
	return p.block[offset-start:], nil
}

func (p *pagedBytes) close() error {
	p.env.Memory.Release(p.keptSize())
	p.kept = nil
	if p.file == nil {
		return nil
	}
	return p.file.Close()
}
