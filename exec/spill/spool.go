package spill

import (
	"bytes"
	"sync"

	"mrsql/internal/memory"
)

// Spool is a numbered list of blocks. It is safe for concurrent use.
type Spool struct {
	account *memory.Account
	file    *File
	limit   int64

	mu     sync.Mutex
	blocks []spooled
	held   int64
}

// spooled is a block in memory, or else in the file.
type spooled struct {
	bytes []byte
	at    Extent
}

// NewSpool returns a spool that holds at most limit bytes in memory, and the rest in file, which it owns.
func NewSpool(account *memory.Account, file *File, limit int64) *Spool {
	return &Spool{account: account, file: file, limit: limit}
}

// Append adds a copy of a block that is not empty, and returns its number, from 0.
func (s *Spool) Append(block []byte) (int, error) {
	size := int64(len(block))
	s.mu.Lock()
	defer s.mu.Unlock()
	var entry spooled
	if s.held+size <= s.limit && s.account.TryReserve(size) {
		entry.bytes = bytes.Clone(block)
		s.held += size
	} else {
		at, err := s.file.Append(block)
		if err != nil {
			return 0, err
		}
		entry.at = at
	}
	s.blocks = append(s.blocks, entry)
	return len(s.blocks) - 1, nil
}

// Len returns the number of blocks.
func (s *Spool) Len() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.blocks)
}

// Read returns block i, which the caller must not change. One that is on disk is read into *buffer,
// which grows if it must.
func (s *Spool) Read(i int, buffer *[]byte) ([]byte, error) {
	s.mu.Lock()
	entry := s.blocks[i]
	s.mu.Unlock()
	if entry.bytes != nil {
		return entry.bytes, nil
	}
	var err error
	*buffer, err = s.file.Read(entry.at, *buffer)
	return *buffer, err
}

// Forget gives back the memory of block i, which will not be read again.
func (s *Spool) Forget(i int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	size := int64(len(s.blocks[i].bytes))
	s.blocks[i], s.held = spooled{}, s.held-size
	s.account.Release(size)
}

// Held returns the bytes that are in memory.
func (s *Spool) Held() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.held
}

// Evict moves the blocks that are in memory to disk.
func (s *Spool) Evict() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, entry := range s.blocks {
		if entry.bytes == nil {
			continue
		}
		at, err := s.file.Append(entry.bytes)
		if err != nil {
			return err
		}
		s.blocks[i] = spooled{at: at}
		s.held -= int64(at.Length)
		s.account.Release(int64(at.Length))
	}
	return nil
}

// Reset drops every block, and the file. The spool can be used again.
func (s *Spool) Reset() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.account.Release(s.held)
	s.blocks, s.held = nil, 0
	s.file.Close()
}
