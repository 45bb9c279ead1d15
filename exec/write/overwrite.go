package write

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"mrsql/catalog"
	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/plan/logical"
)

// mayReplace decides what a partitioned COPY may do to its target. A mistyped name must not cost a
// folder of other files, nor a query its own input.
func mayReplace(ctx context.Context, fsys storage.FS, c *logical.Copy, l Layout, inputs []*catalog.Table) (storage.Existing, error) {
	if !c.Overwrite && !c.OverwritePartitions {
		return storage.Refuse, nil
	}
	info, err := fsys.Stat(ctx, c.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return replacement(c), nil
	}
	if err != nil {
		return 0, err
	}
	var names []string
	if info.IsDir {
		names, err = fsys.Names(ctx, c.Path)
		if err != nil {
			return 0, err
		}
	}

	earlierOutput := slices.ContainsFunc(names, isMarker)
	switch {
	case c.OverwritePartitions && (!info.IsDir || !earlierOutput && slices.ContainsFunc(names, isForeign)):
		err = fault.New(fault.Query, "%s exists and is not a folder of partitions, "+
			"so OVERWRITE_PARTITIONS leaves it alone; choose another name", c.Path)
	case c.OverwritePartitions:
		// A folder that is half replaced is judged at the commit, when it is whole.
		if !slices.Contains(names, storage.JournalName) {
			err = checkLevels(ctx, fsys, c.Path, names, l)
		}
	case !earlierOutput && slices.ContainsFunc(names, func(name string) bool { return !storage.IsOwn(name) }):
		err = fault.New(fault.Query, "%s exists and has no %s, so it is not an earlier output "+
			"and OVERWRITE leaves it alone; choose another name, or remove it yourself", c.Path, storage.Success)
	case info.IsDir && len(inputs) > 0:
		err = checkInputs(ctx, fsys, info, inputs)
	}
	return replacement(c), err
}

func replacement(c *logical.Copy) storage.Existing {
	if c.OverwritePartitions {
		return storage.ReplaceLeaves
	}
	return storage.Replace
}

// isMarker reports whether a name shows its folder to be an earlier output.
func isMarker(name string) bool {
	return name == storage.Success || name == storage.JournalName || name == storage.Unfinished
}

func isVisible(name string) bool { return !storage.IsHidden(name) }

func isForeign(name string) bool { return isVisible(name) && !storage.IsPartition(name) }

// checkLevels refuses a folder that is partitioned by other columns, where new rows would stand beside
// the ones that they are to replace. One path down from its names shows which columns those are.
func checkLevels(ctx context.Context, fsys storage.FS, target string, names []string, l Layout) error {
	var found, wanted []string
	// One level more than is wanted settles it, and ends a loop of links.
	for folder := target; len(found) <= len(l.Keys); {
		name, err := firstPartition(ctx, fsys, folder, names)
		if err != nil {
			return err
		}
		if name == "" {
			break
		}
		column, _, _ := strings.Cut(name, "=")
		found = append(found, catalog.UnescapeFolder(column))
		folder = storage.Join(folder, name)
		names, err = fsys.Names(ctx, folder)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, key := range l.Keys {
		wanted = append(wanted, l.Fields[key].Name)
	}
	if !slices.ContainsFunc(names, isVisible) {
		wanted = wanted[:min(len(wanted), len(found))] // A path with nothing at its end may have gone on.
	}
	if len(found) == 0 || slices.Equal(found, wanted) {
		return nil
	}
	return fault.New(fault.Query, "%s is partitioned by (%s), so OVERWRITE_PARTITIONS needs the same PARTITION_BY; "+
		"OVERWRITE replaces the whole folder", target, strings.Join(found, ", "))
}

// firstPartition returns the first of a folder's names that is a column=value folder, or "".
func firstPartition(ctx context.Context, fsys storage.FS, folder string, names []string) (string, error) {
	for _, name := range names {
		if !storage.IsPartition(name) {
			continue
		}
		info, err := fsys.Stat(ctx, storage.Join(folder, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		if info.IsDir {
			return name, nil
		}
	}
	return "", nil
}

// checkInputs refuses to replace a folder that holds a file of the tables.
func checkInputs(ctx context.Context, fsys storage.FS, folder storage.Info, inputs []*catalog.Table) error {
	search := inputSearch{fs: fsys, inputs: map[fileKey]bool{}, seen: map[string]bool{}}
	for _, table := range inputs {
		for _, f := range table.Files {
			search.inputs[keyOf(f.Info)] = true
		}
	}
	input, err := search.among(ctx, []storage.Info{folder})
	if err != nil || input == "" {
		return err
	}
	return fault.New(fault.Query, "OVERWRITE would remove %s, an input of this query; "+
		"write to another folder, or use OVERWRITE_PARTITIONS", input)
}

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
