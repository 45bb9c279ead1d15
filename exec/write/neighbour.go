package write

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"mrsql/catalog"
	"mrsql/catalog/formats"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/output"
	"mrsql/internal/format/parquet"
	"mrsql/internal/storage"
	"mrsql/plan/logical"
)

// neighbour is a file that stands for those of the folder which new ones join.
type neighbour struct {
	catalog.Shape
	name, format, compression string
	// inferred is set if its fields have types that it does not store.
	inferred bool
}

// field returns the neighbour's column of a name.
func (n *neighbour) field(name string) (field parquet.Field, found bool) {
	i := slices.IndexFunc(n.Fields, func(f parquet.Field) bool { return strings.EqualFold(f.Name, name) })
	if i < 0 {
		return parquet.Field{}, false
	}
	return n.Fields[i], true
}

// options returns those of a COPY, with the neighbour's in place of any that it did not give.
func (n *neighbour) options(c *logical.Copy, own output.Options) output.Options {
	named, _ := formats.FromPath(c.Path)
	if c.Format == "" && c.Delimiter == "" && named == "" && formats.CheckSettings(n.format, c.Settings) == nil {
		own.Format = n.format
	}
	if own.Format != n.format {
		return own
	}

	if own.Compression == "" {
		own.Compression = n.compression
	}
	usual := formats.OutputNamed(own.Format).Separator
	if own.Delimiter == "" && n.Separator != usual {
		own.Delimiter = n.Separator
	}
	return own
}

// neighbourSearch finds a file in each of a folder's first partitions. Those are the files from which
// other programs take a folder's types.
type neighbourSearch struct {
	env format.Env
	// skipped holds the partitions that do not count, as decodedPartition gives them.
	skipped map[string]bool
	wanted  int
	found   []neighbour
}

// decodedPartition returns a path of column=value folders in a form that all its spellings share.
func decodedPartition(folders string) string {
	var key strings.Builder
	for folder := range strings.SplitSeq(strings.Trim(folders, "/"), "/") {
		key.WriteString(catalog.PartitionKey(folder))
	}
	return key.String()
}

// below searches a folder, which lies at partition in the table and has so many levels under it.
func (s *neighbourSearch) below(ctx context.Context, folder, partition string, levels int) error {
	if levels == 0 && s.skipped[decodedPartition(partition)] {
		return nil
	}
	info, err := s.env.FS.Stat(ctx, folder)
	if err != nil || !info.IsDir {
		return unlessGone(err)
	}
	if levels == 0 {
		return s.takeFirst(ctx, folder)
	}

	names, err := s.env.FS.Names(ctx, folder)
	if err != nil {
		return unlessGone(err)
	}
	for _, name := range names {
		if !storage.IsPartition(name) {
			continue
		}
		if err := s.below(ctx, storage.Join(folder, name), path.Join(partition, name), levels-1); err != nil {
			return err
		}
		if len(s.found) == s.wanted {
			break
		}
	}
	return nil
}

func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// takeFirst takes the first of a partition's files that mrsql can both read and write.
func (s *neighbourSearch) takeFirst(ctx context.Context, folder string) error {
	entries, err := s.env.FS.List(ctx, folder)
	if err != nil {
		return unlessGone(err)
	}
	for _, entry := range entries {
		n := neighbour{name: entry.Name}
		n.format, n.compression = formats.FromPath(entry.Name)
		if !formats.ReadsBack(n.format) || entry.IsDir || entry.Stream || entry.Hidden() || entry.Size == 0 {
			continue
		}

		n.Shape, err = catalog.ShapeOf(ctx, s.env, entry)
		if errors.Is(err, fs.ErrNotExist) || err != nil && fault.KindOf(err) == fault.Data {
			continue // It is damaged, or another writer is replacing it.
		}
		if err != nil {
			return err
		}
		n.format = cmp.Or(n.Output, n.format)
		s.found = append(s.found, n)
		return nil
	}
	return nil
}
