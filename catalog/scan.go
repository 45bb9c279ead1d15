package catalog

import (
	"context"

	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Scan starts a pass over the columns at positions. Unless the table is Local it may have been
// resolved by another Catalog.
func (c *Catalog) Scan(ctx context.Context, t *Table, positions []int) (format.Scan, error) {
	e := c.known(t)
	c.noteScan(&e)
	return c.scan(ctx, &e, t, positions, false)
}

// Verify reads the columns at positions in every row, and returns the first error that a scan would.
func (c *Catalog) Verify(ctx context.Context, t *Table, positions []int) error {
	e := c.known(t)
	return c.verify(ctx, &e, t, positions)
}

func (c *Catalog) verify(ctx context.Context, e *entry, t *Table, positions []int) error {
	scan, err := c.scan(ctx, e, t, positions, true)
	if err != nil {
		return err
	}
	return source.Drain(ctx, scan, c.env.Threads, func(int, *vector.Batch) {})
}

func (c *Catalog) scan(ctx context.Context, e *entry, t *Table, positions []int, ahead bool) (format.Scan, error) {
	switch {
	case e.temporary != nil:
		return e.temporary.Scan(positions), nil
	case t.Local && e.pipes == nil:
		return nil, fault.New(fault.Query, "table %s exists only in the process that was given the query; save it to a file", t.Name)
	}
	env := c.envFor(e, t.Trusted, ahead)
	env.Limited = t.partial
	if t.Delta != nil {
		env.FS = c.deltaFS(t.Delta.Folder, t.Trusted)
	}
	request := t.request(positions)
	request.Ahead = ahead
	if e.caching.inUse() && t.shard == nil {
		return c.scanCached(ctx, env, e, t, request)
	}
	return t.scanFiles(ctx, env, request)
}

func (t *Table) scanFiles(ctx context.Context, env format.Env, request *source.Request) (format.Scan, error) {
	if t.Reader == "" {
		return scanMixed(ctx, env, t, request)
	}
	return t.Readers[t.Reader].Scan(ctx, env, request)
}

// request returns what a format is told in order to read the columns at positions.
func (t *Table) request(positions []int) *source.Request {
	request := &source.Request{
		Table: t.ID, Positions: positions, Ranges: t.Ranges, Listed: t.Options.Columns, Shard: t.shard, Report: t.report,
		Columns: make([]source.Column, len(t.Columns)), Files: make([]source.File, len(t.Files)),
	}
	for i, c := range t.Columns {
		request.Columns[i] = source.Column{
			Field: c.Field, Declared: c.Declared, Guessed: c.Guessed, Style: c.Style, DoublesIn: c.DoublesIn,
			Parent: c.Parent, Path: c.Path, Used: c.Used, Taken: c.Taken, Plain: c.Plain,
		}
	}
	for i := range t.Files {
		f := &t.Files[i]
		origin := func(position int) (int, types.Value) { return t.origin(f, position) }
		request.Files[i] = source.File{Info: f.Info, Layout: f.Layout, Origin: origin}
	}
	return request
}
