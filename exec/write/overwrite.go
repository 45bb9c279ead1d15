package write

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"mrsql/catalog"
	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/sql/tree"
)

// mayReplace decides what a partitioned COPY may do to its target. A mistyped name must not cost a
// folder of other files, nor a query its own input.
func mayReplace(ctx context.Context, fsys storage.FS, c *tree.Copy, l Layout, inputs []*catalog.Table) (storage.Existing, error) {
	if !c.Overwrite && !c.OverwritePartitions {
		return storage.Refuse, nil
	}
	info, err := fsys.Stat(ctx, c.Path)
	var entries []storage.Info
	if err == nil && info.IsDir {
		entries, err = fsys.List(ctx, c.Path)
	}
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return 0, err
	}
	marked := slices.ContainsFunc(entries, func(e storage.Info) bool {
		return path.Base(e.Name) == successName || path.Base(e.Name) == storage.Unfinished
	})
	if c.OverwritePartitions {
		if !missing && (!info.IsDir || !marked && slices.ContainsFunc(entries, isForeign)) {
			return 0, fault.New(fault.Query, "%s exists and is not a folder of partitions, so OVERWRITE_PARTITIONS leaves it alone; choose another name", c.Path)
		}
		return storage.ReplaceLeaves, checkLevels(ctx, fsys, c.Path, entries, l)
	}
	if len(entries) > 0 && !marked {
		return 0, fault.New(fault.Query, "%s exists and has no %s, so it is not an earlier output and OVERWRITE leaves it alone; choose another name, or remove it yourself", c.Path, successName)
	}
	search := inputSearch{fs: fsys, inputs: map[fileKey]bool{}, seen: map[string]bool{info.Version: true}}
	for _, table := range inputs {
		for _, f := range table.Files {
			search.inputs[keyOf(f.Info)] = true
		}
	}
	if input, err := search.among(ctx, entries); err != nil {
		return 0, err
	} else if input != "" {
		return 0, fault.New(fault.Query, "OVERWRITE would remove %s, an input of this query; write to another folder, or use OVERWRITE_PARTITIONS", input)
	}
	return storage.Replace, nil
}

func isPartition(entry storage.Info) bool {
	return isVisible(entry) && entry.IsDir && strings.Contains(path.Base(entry.Name), "=")
}

func isForeign(entry storage.Info) bool { return isVisible(entry) && !isPartition(entry) }

// checkLevels refuses a folder that is partitioned by other columns, where new rows would stand beside
// the ones that they are to replace. One path down from its entries shows which columns those are.
func checkLevels(ctx context.Context, fsys storage.FS, target string, entries []storage.Info, l Layout) (err error) {
	var found, wanted []string
	// One level more than is wanted settles it, and ends a loop of links.
	for len(found) <= len(l.Keys) {
		i := slices.IndexFunc(entries, isPartition)
		if i < 0 {
			break
		}
		column, _, _ := strings.Cut(path.Base(entries[i].Name), "=")
		found = append(found, catalog.UnescapeFolder(column))
		if entries, err = fsys.List(ctx, entries[i].Name); err != nil {
			return err
		}
	}
	for _, key := range l.Keys {
		wanted = append(wanted, l.Fields[key].Name)
	}
	if !slices.ContainsFunc(entries, isVisible) {
		wanted = wanted[:min(len(wanted), len(found))] // A path with nothing at its end may have gone on.
	}
	if len(found) == 0 || slices.Equal(found, wanted) {
		return nil
	}
	return fault.New(fault.Query, "%s is partitioned by (%s), so OVERWRITE_PARTITIONS needs the same PARTITION_BY; OVERWRITE replaces the whole folder",
		target, strings.Join(found, ", "))
}

func isVisible(entry storage.Info) bool { return !storage.IsHidden(entry.Name) }

// fileKey tells a file by what it is, since links and dots give it many names.
type fileKey struct {
	version  string
	modified int64
}

func keyOf(info storage.Info) fileKey { return fileKey{info.Version, info.ModTime.Unix()} }

type inputSearch struct {
	fs     storage.FS
	inputs map[fileKey]bool
	// seen holds the versions of the folders searched, which ends a loop of links.
	seen map[string]bool
}

// among returns the name of an input that is one of the entries or below them, or "".
func (s inputSearch) among(ctx context.Context, entries []storage.Info) (string, error) {
	for _, entry := range entries {
		if s.inputs[keyOf(entry)] {
			return entry.Name, nil
		}
		if !entry.IsDir || entry.Version != "" && s.seen[entry.Version] {
			continue
		}
		s.seen[entry.Version] = true
		below, err := s.fs.List(ctx, entry.Name)
		if err != nil {
			return "", err
		}
		if input, err := s.among(ctx, below); input != "" || err != nil {
			return input, err
		}
	}
	return "", nil
}
