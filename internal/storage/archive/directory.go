package archive

import (
	"archive/zip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"mrsql/internal/fault"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
)

const (
	// A member's data follows a header that starts with localSignature, and has its name after localHeaderSize bytes.
	localSignature                = "PK\x03\x04"
	localHeaderSize, nameLengthAt = 30, 26
	// entryBytes is about what a directory keeps for a member or a folder, besides its name.
	entryBytes = 400
	// directoryGrowth is about how much larger a directory is in memory than in the archive.
	directoryGrowth = 6
)

// directory is what an archive holds, by clean paths. The root is "".
type directory struct {
	archive storage.Info
	members map[string]*zip.File
	// folders holds the paths of what is directly in each.
	folders map[string]map[string]bool
	bytes   int64

	// The members read their headers through stored. It is lent an open file under mu, so that a
	// table of many archives does not keep them all open.
	mu     sync.Mutex
	stored *storedBytes
}

// storedBytes reads an archive, and remembers a failure that is not the archive's fault.
type storedBytes struct {
	file io.ReaderAt
	// admit, if set, may refuse the total that has been read.
	admit func(total int64) error
	total int64
	err   error
}

func (s *storedBytes) ReadAt(p []byte, offset int64) (int, error) {
	n, err := s.file.ReadAt(p, offset)
	s.total += int64(n)
	if err == nil && s.admit != nil {
		err = s.admit(s.total)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		s.err = err
	}
	return n, err
}

// explain returns the error for a failure to make sense of the bytes.
func (s *storedBytes) explain(name string, err error) error {
	if s.err != nil {
		return s.err
	}
	return errDamaged(name, err.Error())
}

// errDamaged does not wrap a cause: io.ErrUnexpectedEOF would pass for the end of a short file.
func errDamaged(name, how string) error {
	return fault.New(fault.Data, "%s is cut short or damaged (zip: %s)", name, strings.TrimPrefix(how, "zip: "))
}

// readDirectory returns nil for a file that is no archive.
func readDirectory(ctx context.Context, fsys storage.FS, name string, account *memory.Account) (*directory, error) {
	file, err := fsys.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Info()
	if err != nil {
		return nil, err
	}

	admit := func(total int64) error { return account.CheckValue("the directory of "+name, directoryGrowth*total) }
	stored := &storedBytes{file: io.NewSectionReader(file, 0, info.Size), admit: admit}
	first, startsAsZip := firstName(stored)
	reader, err := zip.NewReader(stored, info.Size)
	if errors.Is(err, zip.ErrInsecurePath) {
		err = nil // No path is used on disk.
	}
	switch {
	case stored.err != nil:
		return nil, stored.err
	case err != nil && !startsAsZip:
		return nil, nil
	case err != nil:
		return nil, stored.explain(name, err)
	case startsAsZip && !slices.ContainsFunc(reader.File, func(f *zip.File) bool { return f.Name == first }):
		// What is left of a cut archive may end with a whole one that it held.
		return nil, errDamaged(name, "its directory lacks its first member")
	}

	stored.file, stored.admit = nil, nil
	d := &directory{archive: info, members: map[string]*zip.File{}, folders: map[string]map[string]bool{"": {}}, stored: stored}
	for _, member := range reader.File {
		if err := d.add(member); err != nil {
			return nil, err
		}
		if err := account.CheckValue("the directory of "+name, d.bytes); err != nil {
			return nil, err
		}
	}
	account.Reserve(d.bytes)
	return d, nil
}

// firstName returns the name of the member that a file starts with, as far as it is there.
func firstName(stored io.ReaderAt) (name string, startsAsZip bool) {
	header := make([]byte, localHeaderSize)
	n, _ := stored.ReadAt(header, 0) // storedBytes keeps a failure.
	if !strings.HasPrefix(localSignature, string(header[:min(n, len(localSignature))])) {
		return "", false
	}
	spelled := make([]byte, binary.LittleEndian.Uint16(header[nameLengthAt:]))
	n, _ = stored.ReadAt(spelled, localHeaderSize)
	return string(spelled[:n]), true
}

func (d *directory) add(member *zip.File) error {
	name := member.Name
	if !utf8.ValidString(name) { // Many programs write UTF-8 without the flag that says so.
		name, _ = charmap.CodePage437.NewDecoder().String(name) // Every byte is a character.
	}
	name = strings.ReplaceAll(name, `\`, "/")
	inside := cleanPath(name)
	isFolder := strings.HasSuffix(name, "/") || inside == ""
	isEmpty := member.UncompressedSize64 == 0

	switch {
	case isFolder && isEmpty:
		return nil
	case isFolder, isEmpty && member.CRC32 != 0, int64(member.UncompressedSize64|member.CompressedSize64) < 0:
		return errDamaged(d.archive.Name, fmt.Sprintf("the size of %q is wrong", name))
	case d.has(inside):
		return d.errTwice(inside)
	}
	d.members[inside] = member
	d.bytes += int64(len(member.Name) + len(member.Extra) + len(member.Comment) + len(inside))

	for known := false; !known; {
		folder := inside[:max(strings.LastIndexByte(inside, '/'), 0)]
		if d.members[folder] != nil {
			return d.errTwice(folder)
		}
		known = d.folders[folder] != nil
		if !known {
			d.folders[folder] = map[string]bool{}
		}
		d.folders[folder][inside] = true
		d.bytes += entryBytes
		inside = folder
	}
	return nil
}

func (d *directory) errTwice(inside string) error {
	return fault.New(fault.Data, "%s holds %q twice; unpack the one that is meant", d.archive.Name, inside)
}

// cleanPath resolves dots and slashes, so that no path leads out of its archive.
func cleanPath(name string) string { return path.Clean("/" + name)[1:] }

func (d *directory) has(inside string) bool {
	return d.members[inside] != nil || d.folders[inside] != nil
}

func (d *directory) describe(inside string) storage.Info {
	info := storage.Info{Name: d.archive.Name + "/" + inside, ModTime: d.archive.ModTime, Remote: d.archive.Remote, Packed: true}
	member := d.members[inside]
	if member == nil {
		info.IsDir = true
		return info
	}
	info.Size = int64(member.UncompressedSize64)
	// With its time and version, a member is known for its archive by whoever is about to remove that.
	info.Version, info.Changed, info.Tagged = d.archive.Version, d.archive.Changed, d.archive.Tagged
	return info
}

func (d *directory) list(folder string) []storage.Info {
	var entries []storage.Info
	for _, inside := range slices.Sorted(maps.Keys(d.folders[folder])) {
		entries = append(entries, d.describe(inside))
	}
	return entries
}

// dataOffset returns where a member's data starts in the open archive.
func (d *directory) dataOffset(member *zip.File, file storage.File) (int64, error) {
	info, err := file.Info()
	if err != nil {
		return 0, err
	}
	if info.Version != d.archive.Version {
		return 0, fault.New(fault.Data, "%s changed while it was being read; run the query again", d.archive.Name)
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	*d.stored = storedBytes{file: io.NewSectionReader(file, 0, info.Size)}
	offset, err := member.DataOffset()
	if err != nil {
		return 0, d.stored.explain(d.archive.Name, err)
	}
	return offset, nil
}
