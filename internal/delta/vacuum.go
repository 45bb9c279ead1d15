package delta

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"mrsql/internal/storage"
)

const (
	changeFolder = "_change_data"
	// longestWrite is how long a file that the log does not name may be one that a running writer has yet to commit.
	longestWrite = 24 * time.Hour
)

// Garbage returns the files in the table's folder that no version has needed for the time of retention.
// They come from a listing that follows no link, never from the log, so none lies outside that folder.
func (s *Snapshot) Garbage(ctx context.Context, fsys storage.FS, retention time.Duration) ([]storage.Info, error) {
	// A feature that mrsql does not know may keep files that it cannot tell from garbage.
	if err := s.CheckWrite(honoured); err != nil {
		return nil, err
	}
	now := time.Now()
	named, err := s.referencesSince(ctx, fsys, now.Add(-retention))
	if err != nil {
		return nil, err
	}
	files, err := s.ownFiles(ctx, fsys, s.Folder)
	if err != nil {
		return nil, err
	}
	aliases, err := findAliases(ctx, fsys, named, files)
	if err != nil {
		return nil, err
	}

	return slices.DeleteFunc(files, func(file storage.Info) bool {
		needed, isNamed := named[file.Name]
		if needed || aliases.mayBe(file) {
			return true
		}
		return !isNamed && (!isTableFile(file.Name) || now.Sub(file.ModTime) < max(retention, longestWrite))
	}), nil
}

// ownFiles lists the files under a folder of the table, without links, hidden names and other tables.
func (s *Snapshot) ownFiles(ctx context.Context, fsys storage.FS, folder string) ([]storage.Info, error) {
	entries, err := fsys.List(ctx, folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if folder != s.Folder && slices.ContainsFunc(entries, marksTable) {
		return nil, nil
	}

	var files []storage.Info
	for _, entry := range entries {
		switch {
		case entry.Link || entry.Stream || s.hides(path.Base(entry.Name)):
		case entry.IsDir:
			inside, err := s.ownFiles(ctx, fsys, entry.Name)
			if err != nil {
				return nil, err
			}
			files = append(files, inside...)
		default:
			files = append(files, entry)
		}
	}
	return files, nil
}

// marksTable reports whether an entry makes its folder a table of its own.
func marksTable(entry storage.Info) bool {
	base := path.Base(entry.Name)
	return base == LogFolder || base == ".hoodie" || base == "metadata" && entry.IsDir
}

func (s *Snapshot) hides(base string) bool {
	if base == changeFolder || !strings.HasPrefix(base, "_") && !strings.HasPrefix(base, ".") {
		return false
	}
	isPartition := func(column string) bool { return strings.HasPrefix(base, column+"=") }
	return !slices.ContainsFunc(s.Metadata.PartitionColumns, isPartition)
}

// isTableFile tells what a writer may have left behind from what somebody has put beside the table.
func isTableFile(name string) bool {
	base := path.Base(name)
	return strings.HasSuffix(base, ".parquet") || strings.HasPrefix(base, "deletion_vector_") && strings.HasSuffix(base, ".bin")
}

// aliases describes the needed files that the listing does not have under the log's names. An absolute path, a link
// or another letter case may still lead to a listed file.
type aliases struct{ bases, identities map[string]bool }

func findAliases(ctx context.Context, fsys storage.FS, named references, files []storage.Info) (aliases, error) {
	listed := make(map[string]bool, len(files))
	for _, file := range files {
		listed[file.Name] = true
	}

	found := aliases{bases: map[string]bool{}, identities: map[string]bool{}}
	for name, needed := range named {
		if !needed || listed[name] {
			continue
		}
		found.bases[strings.ToLower(path.Base(name))] = true
		if strings.Contains(name, "://") { // no other store has links, and this one may not be ours to ask
			continue
		}
		file, err := fsys.Stat(ctx, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return aliases{}, err
		}
		found.identities[file.Identity] = true
	}
	return found, nil
}

func (a aliases) mayBe(file storage.Info) bool {
	return a.bases[strings.ToLower(path.Base(file.Name))] || file.Identity != "" && a.identities[file.Identity]
}
