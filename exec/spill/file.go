// Package spill keeps blocks of bytes on disk when memory is short. It is not part of mrsql's Go
// API, and may change.
//
// A File is a nameless temporary file of checksummed blocks. A Spool is a list of blocks that stay in
// memory while the query's account allows it, and go to a File after that.
package spill

import (
	"hash/crc32"
	"sync"
	"sync/atomic"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/internal/vector"
)

var castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

// File is an append-only file of blocks, opened on the first Append. It is safe for concurrent use.
type File struct {
	fs      storage.FS
	written *atomic.Int64

	mu      sync.Mutex
	scratch storage.Scratch
	size    int64
}

// Extent is where a block is, with its checksum.
type Extent struct {
	Offset int64
	Length int32
	Sum    uint32
}

// NewFile returns an empty file that adds the bytes it takes to *written.
func NewFile(fs storage.FS, written *atomic.Int64) *File { return &File{fs: fs, written: written} }

// Append writes a block.
func (f *File) Append(block []byte) (Extent, error) {
	offset, err := f.allocate(len(block))
	if err == nil {
		_, err = f.scratch.WriteAt(block, offset)
	}
	if err != nil {
		return Extent{}, fault.New(fault.Resource, "cannot spill to disk: %w; free some space, or name another --temp-dir", err)
	}
	f.written.Add(int64(len(block)))
	return Extent{Offset: offset, Length: int32(len(block)), Sum: crc32.Checksum(block, castagnoli())}, nil
}

func (f *File) allocate(n int) (offset int64, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.scratch == nil {
		scratch, err := f.fs.Scratch()
		if err != nil {
			return 0, err
		}
		f.scratch = scratch
	}
	f.size += int64(n)
	return f.size - int64(n), nil
}

// Read returns a block, in buffer if it fits.
func (f *File) Read(at Extent, buffer []byte) ([]byte, error) {
	block := vector.Resize(buffer, int(at.Length))
	if n, err := f.scratch.ReadAt(block, at.Offset); n < len(block) {
		return nil, fault.New(fault.Resource, "cannot read a spill file back: %w; check the disk of --temp-dir", err)
	}
	if crc32.Checksum(block, castagnoli()) != at.Sum {
		return nil, fault.New(fault.Resource, "a spill file is corrupt; check the disk of --temp-dir")
	}
	return block, nil
}

// Close removes the file. Its content is no longer needed, so nothing can go wrong that matters.
func (f *File) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.scratch != nil {
		_ = f.scratch.Close()
	}
	f.scratch, f.size = nil, 0
}
