package cache

import (
	"encoding/binary"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"
)

// A column's file is its blocks in any order, its index, and a trailer: the size of the index and its checksum.
// That is seeded with the file's name, and the index has the checksums of the blocks, so no byte goes unchecked.
// Nothing is flushed, as what a crash leaves is only damage.
const trailerSize = 16

// touchAfter is how exact the time of a file's last use is. Within it, a read writes nothing.
const touchAfter = time.Minute

// storedColumn is the open file of a column.
type storedColumn struct {
	*index
	file    *os.File
	damaged atomic.Bool
}

// open returns the column of a key, or nil if there is no sound one. The folder may be nil.
func (f *folder) open(key Key) *storedColumn {
	if f == nil {
		return nil
	}
	path := f.pathOf(key)
	info, err := os.Lstat(path)
	if err != nil || !isPrivateFile(info) {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}

	stored := &storedColumn{file: file, index: readIndex(file, info.Size(), f.seedOf(key))}
	if stored.index == nil {
		stored.close()
		return nil
	}
	if now := time.Now(); now.Sub(info.ModTime()) > touchAfter {
		_ = os.Chtimes(path, now, now) // a folder that is read-only is still of use
	}
	return stored
}

// isPrivateFile reports whether only its owner can open a file. No other user can then have left it for us.
func isPrivateFile(info os.FileInfo) bool {
	return info.Mode().IsRegular() && (info.Mode().Perm()&0o077 == 0 || !hasOwnerBits)
}

func readIndex(file *os.File, size int64, seed uint64) *index {
	var trailer [trailerSize]byte
	end := size - trailerSize
	if _, err := file.ReadAt(trailer[:], end); err != nil {
		return nil
	}
	length := binary.LittleEndian.Uint32(trailer[:])
	if int64(length) > end || ^length != binary.LittleEndian.Uint32(trailer[4:]) {
		return nil
	}

	data := make([]byte, length)
	_, err := file.ReadAt(data, end-int64(length))
	if err != nil || xxh3.HashSeed(data, seed) != binary.LittleEndian.Uint64(trailer[8:]) {
		return nil
	}
	return decodeIndex(data)
}

// block reads a block into buffer, which it may replace. It returns nil if the block is damaged.
func (c *storedColumn) block(n int, buffer *[]byte) []byte {
	info := &c.blocks[n]
	if *buffer == nil {
		*buffer = make([]byte, info.size)
	} else if int64(cap(*buffer)) < info.size {
		*buffer = make([]byte, info.size+info.size/8)
	}

	data := (*buffer)[:info.size]
	_, err := c.file.ReadAt(data, info.offset)
	if err != nil || xxh3.Hash(data) != info.checksum {
		c.damaged.Store(true)
		return nil
	}
	return data
}

func (c *storedColumn) close() { _ = c.file.Close() }

// draft is the file of a column while it is written. Its blocks may be written concurrently.
type draft struct {
	folder *folder
	key    Key
	size   atomic.Int64

	// The file is made for the first bytes, as many scans end before they have a whole block.
	creating sync.Once
	file     *os.File
	err      error
}

func (f *folder) draft(key Key) *draft { return &draft{folder: f, key: key} }

// write adds a block, and returns its description with its place in the file.
func (d *draft) write(data []byte, info blockInfo) (blockInfo, error) {
	d.creating.Do(func() { d.file, d.err = d.folder.create(d.key) })
	if d.err != nil {
		return info, d.err
	}
	info.size, info.checksum = int64(len(data)), xxh3.Hash(data)
	info.offset = d.size.Add(info.size) - info.size
	_, err := d.file.WriteAt(data, info.offset)
	return info, err
}

// commit ends the file with its index, and gives it its name.
func (d *draft) commit(x *index) error {
	data := x.encode()
	length, checksum := uint32(len(data)), xxh3.HashSeed(data, d.folder.seedOf(d.key))
	data = binary.LittleEndian.AppendUint32(data, length)
	data = binary.LittleEndian.AppendUint32(data, ^length)
	data = binary.LittleEndian.AppendUint64(data, checksum)
	if _, err := d.write(data, blockInfo{}); err != nil {
		return err
	}

	if err := d.file.Close(); err != nil {
		return err
	}
	if err := os.Rename(d.file.Name(), d.folder.pathOf(d.key)); err != nil {
		return err
	}
	d.file = nil
	d.folder.grown.Store(true)
	return nil
}

// discard removes the draft unless it was committed.
func (d *draft) discard() {
	if d.file != nil {
		_ = d.file.Close()
		_ = os.Remove(d.file.Name())
	}
}
