package text

import (
	"errors"
	"io"
	"time"

	"github.com/zeebo/xxh3"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

const (
	// fingerprinted is how many bytes at each end of a file tell an append from a rewrite.
	fingerprinted = 1 << 10
	// An append sets a file's time before its size. appendPolls times appendPoll is how long it may take between the two.
	appendPolls, appendPoll = 40, 5 * time.Millisecond
)

// Check returns an error if file is no longer the one that s describes, even if it has only grown.
func (s Source) Check(file storage.File) error {
	info, err := file.Info()
	if err != nil {
		return err
	}
	if !s.describes(info) {
		return s.Changed()
	}
	return nil
}

// Grown reports whether file has been appended to since s described it. Any other change is an error.
func (s Source) Grown(file storage.File) (bool, error) {
	info, err := file.Info()
	if err != nil || s.describes(info) {
		return false, err
	}
	if s.Remote || info.Identity != s.Identity {
		return false, s.Changed()
	}

	for polls := 0; info.Size == s.Size && polls < appendPolls; polls++ {
		time.Sleep(appendPoll)
		info, err = file.Info()
		if err != nil {
			return false, err
		}
	}
	if info.Size <= s.Size {
		return false, s.Changed()
	}

	now, err := s.fingerprint(file)
	if err != nil {
		return false, err
	}
	if now != s.Fingerprint {
		return false, s.Changed()
	}
	return true, nil
}

func (s Source) describes(info storage.Info) bool {
	return s.Version == "" || info.Stream || info.Version == s.Version
}

// fingerprint hashes the first and the last of the s.Size bytes that a file starts with.
func (s Source) fingerprint(file storage.File) (uint64, error) {
	size := min(s.Size, fingerprinted)
	ends := make([]byte, 2*size)
	for i, offset := range []int64{0, s.Size - size} {
		end := ends[int64(i)*size:][:size]
		n, err := file.ReadAt(end, offset)
		if n == len(end) {
			continue
		}
		if errors.Is(err, io.EOF) {
			return 0, s.Changed()
		}
		return 0, err
	}
	return xxh3.Hash(ends), nil
}

// Changed returns the error for a file that is not as it was.
func (s Source) Changed() error {
	return fault.New(fault.Data, "%s changed while it was being read; run the query again", s.Name)
}

// Unended reports whether a text has a last line without an end.
func Unended(text []byte) bool {
	if len(text) == 0 {
		return false
	}
	last := text[len(text)-1]
	return last != '\n' && last != '\r'
}

// LeftOutNotice tells that a file's last line was still being written.
func (s Source) LeftOutNotice() string {
	return s.Name + " is being written to; its last line had no end yet, and is left out"
}
