package cache

import (
	"fmt"
	"os"

	"github.com/zeebo/xxh3"

	"mrsql/internal/build"
)

// Key is a hash of all that something in the cache depends on.
type Key [16]byte

// With returns the key of something that also depends on some texts.
func (k Key) With(parts ...string) Key {
	text := k[:]
	for _, part := range parts {
		text = appendText(text, part)
	}
	return xxh3.Hash128(text).Bytes()
}

func (k Key) withKey(other Key) Key { return k.With(string(other[:])) }

// buildKey differs between builds, since any of them may read a file or lay out a block in its own way.
// A commit does not tell them apart where it has changes, or is that of a program which imports mrsql.
func buildKey() Key {
	commit, _ := build.Commit()
	key := Key{}.With(build.Version, commit)
	program, err := os.Executable()
	if err != nil {
		return key
	}
	info, err := os.Stat(program)
	if err != nil {
		return key
	}
	return key.With(fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
}
