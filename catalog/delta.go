package catalog

import (
	"context"
	"slices"

	"mrsql/catalog/deltalake"
	"mrsql/catalog/source"
	"mrsql/internal/delta"
	"mrsql/internal/fault"
	"mrsql/internal/types"
)

// Delta says which version of a Delta Lake table a Table is. Its columns are in the order of the log's schema,
// where those that it is partitioned by are PerFile. The hidden filename and file_row_number follow, and identify a row.
type Delta struct {
	// Folder holds _delta_log.
	Folder  string
	Version int64
	// Pinned is set if the query asked for a version or a time, so that the table is not one to change.
	Pinned bool
	// Partitions are the positions of the columns that a file's Folders are the values of.
	Partitions []int

	snapshot *delta.Snapshot
}

// Snapshot returns the version that was read, or nil in another process.
func (d *Delta) Snapshot() *delta.Snapshot { return d.snapshot }

// origin is Table.origin for a column of the log's schema.
func (d *Delta) origin(f *File, position int) (place int, constant types.Value) {
	if i := slices.Index(d.Partitions, position); i >= 0 {
		return source.PlaceConstant, f.Folders[i]
	}
	return position, types.Value{}
}

// RowNumberPosition returns the position of a Delta table's hidden column file_row_number, which counts
// the rows of each file from 0, deleted ones too.
func (t *Table) RowNumberPosition() int { return t.FilenamePosition() + 1 }

func (t *Table) keepIf(wanted func(*File) bool) *Table {
	var numbers []int
	for i := range t.Files {
		if wanted(&t.Files[i]) {
			numbers = append(numbers, i)
		}
	}
	return t.Keep(numbers)
}

// skipFiles returns a Delta table without the files whose statistics put all their rows outside its Ranges.
func (t *Table) skipFiles() *Table {
	reader := t.Readers[t.Reader].(*deltalake.Reader)
	var ranges []deltalake.Range
	for _, r := range t.Ranges {
		switch column := &t.Columns[r.Position]; {
		case column.Path != nil:
			ranges = append(ranges, reader.RangeOf(column.Parent, column.Path, r))
		case !column.PerFile && !column.Hidden:
			ranges = append(ranges, reader.RangeOf(r.Position, nil, r))
		}
	}
	if ranges == nil {
		return t
	}
	return t.keepIf(func(f *File) bool { return !f.Layout.(*deltalake.Layout).Excludes(ranges) })
}

// History returns the commits that a Delta table's log still has, newest first.
func (c *Catalog) History(ctx context.Context, ref Ref) ([]delta.HistoryEntry, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.temporary(ctx, ref) != nil {
		return nil, errNoHistory(ref.Name)
	}
	r, err := c.request(ctx, ref)
	if err != nil {
		return nil, err
	}
	l, err := c.locate(ctx, r)
	if err != nil {
		return nil, err
	}
	if l.delta == nil {
		return nil, errNoHistory(r.name)
	}
	snapshot, err := c.openDelta(ctx, c.deltaFS(l.delta.Name, r.trusted), l.delta.Name, r.deltaOptions())
	if err != nil {
		return nil, err
	}
	return snapshot.History(ctx)
}

func errNoHistory(table string) error {
	return fault.New(fault.Query, "%s is not a Delta table, and so has no history", table)
}
