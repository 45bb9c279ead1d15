package cache

import (
	"encoding/binary"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// The names of the cache's files end in these.
	columnSuffix, draftSuffix = ".mrsql-cache", ".mrsql-cache-draft"
	// abandonedAfter is how long a draft goes unwritten before it is taken for that of a process that died.
	abandonedAfter = time.Hour

	hasOwnerBits = runtime.GOOS != "windows"
)

// folder is the cache on disk. Processes share it without a lock: a file appears whole, and stays readable
// for whoever has it open.
type folder struct {
	path  string
	limit int64
	build Key
	// grown is set from the time a file is added until the next trim.
	grown atomic.Bool
}

// nameOf starts with a character that keeps the file out of any table that it lies in.
func (f *folder) nameOf(key Key) string {
	key = f.build.withKey(key)
	return "_" + hex.EncodeToString(key[:])
}

func (f *folder) pathOf(key Key) string { return filepath.Join(f.path, f.nameOf(key)+columnSuffix) }

func (f *folder) seedOf(key Key) uint64 {
	key = f.build.withKey(key)
	return binary.LittleEndian.Uint64(key[:])
}

func (f *folder) create(key Key) (*os.File, error) {
	if err := os.MkdirAll(f.path, 0o700); err != nil {
		return nil, err
	}
	return os.CreateTemp(f.path, f.nameOf(key)+"-*"+draftSuffix)
}

// trim removes abandoned drafts, and then the files that were used longest ago until the rest are within the limit.
func (f *folder) trim() {
	var total int64
	files := f.list()
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		total += file.Size()
		abandoned := strings.HasSuffix(file.Name(), draftSuffix) && time.Since(file.ModTime()) > abandonedAfter
		if total > f.limit || abandoned {
			_ = os.Remove(filepath.Join(f.path, file.Name())) // another process may have come first
			total -= file.Size()
		}
	}
}

// isOwn reports whether the cache can have given a file its name. Nothing else in the folder is counted or removed.
func isOwn(name string) bool {
	name, hasMark := strings.CutPrefix(name, "_")
	ending := strings.TrimLeft(name, "0123456789abcdef")
	hasKey := len(name)-len(ending) == hex.EncodedLen(len(Key{}))
	isDraft := strings.HasPrefix(ending, "-") && strings.HasSuffix(ending, draftSuffix)
	return hasMark && hasKey && (ending == columnSuffix || isDraft)
}

// list returns as many of the cache's files as can be found.
func (f *folder) list() (files []fs.FileInfo) {
	entries, _ := os.ReadDir(f.path)
	for _, entry := range entries {
		if !isOwn(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			files = append(files, info)
		}
	}
	return files
}
