package write

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"

	"mrsql/catalog"
	"mrsql/internal/storage"
)

// respelled finds the partitions of a folder that have the values of new ones, but other names: writers
// differ in what they escape.
type respelled struct {
	fs     storage.FS
	folder string
	// written holds the new partitions. decoded holds them and the folders above them, and is true for the former.
	written, decoded map[string]bool
	found            []string
}

func findRespelled(ctx context.Context, fsys storage.FS, folder string, written []string) ([]string, error) {
	r := &respelled{fs: fsys, folder: folder, written: map[string]bool{}, decoded: map[string]bool{}}
	for _, partition := range written {
		r.written[partition] = true
		key := ""
		for name := range strings.SplitSeq(partition, "/") {
			key += catalog.PartitionKey(name)
			r.decoded[key] = false
		}
		r.decoded[key] = true
	}
	err := r.search(ctx, "", "")
	return r.found, err
}

// search looks below one partition, and enters only those that lead to a new one.
func (r *respelled) search(ctx context.Context, parent, parentKey string) error {
	names, err := r.fs.Names(ctx, storage.Join(r.folder, parent))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for _, name := range names {
		key := parentKey + catalog.PartitionKey(name)
		isLeaf, leads := r.decoded[key]
		if !leads {
			continue
		}
		partition := path.Join(parent, name)
		if !isLeaf {
			if err := r.search(ctx, partition, key); err != nil {
				return err
			}
		} else if !r.written[partition] {
			r.found = append(r.found, partition)
		}
	}
	return nil
}
