package catalog

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/internal/storage/web"
	"mrsql/internal/types"
)

// Glob returns the files that match a pattern, sorted by name.
func (c *Catalog) Glob(ctx context.Context, pattern string) ([]storage.Info, error) {
	pattern = web.Name(ctx, pattern)
	if storage.IsWeb(pattern) && !storage.IsPattern(pattern) {
		file, err := c.files.Stat(ctx, pattern)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		return []storage.Info{file}, err
	}
	matches, err := storage.Glob(ctx, c.files, pattern)
	return slices.DeleteFunc(matches, func(match storage.Info) bool { return match.IsDir }), err
}

// Files returns a table's files, without inspecting them, and what opens them.
func (c *Catalog) Files(ctx context.Context, ref Ref) (storage.FS, []storage.Info, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r, err := c.request(ctx, ref)
	if err != nil {
		return nil, nil, err
	}
	l, err := c.locate(ctx, r)
	if err != nil {
		return nil, nil, err
	}
	files := make([]storage.Info, len(l.files))
	for i, file := range l.files {
		files[i] = file.Info
	}
	return l.fs, files, nil
}

// Fields returns the columns that * stands for in a table. It gives no notices about how the table is read.
func (c *Catalog) Fields(ctx context.Context, name string) ([]types.Field, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	ref := Ref{Name: name}
	if c.temporary(ctx, ref) == nil && c.readsPipe(ctx, ref) {
		return nil, fault.New(fault.Data, "it is a pipe, which a look would use up")
	}
	e, err := c.resolve(ctx, ref)
	if err != nil {
		return nil, err
	}
	var fields []types.Field
	for i := range e.table.Columns {
		if column := &e.table.Columns[i]; !column.Hidden {
			fields = append(fields, column.Field)
		}
	}
	return fields, nil
}

// readsPipe leaves errors to resolve, which meets them again.
func (c *Catalog) readsPipe(ctx context.Context, ref Ref) bool {
	r, err := c.request(ctx, ref)
	return err == nil && slices.ContainsFunc(r.paths, func(path string) bool {
		info, err := c.fs(r.trusted).Stat(ctx, path)
		return path == stdinPath || err == nil && info.Stream
	})
}
