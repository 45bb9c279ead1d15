package write

import (
	"context"
	"crypto/rand"
	"sync"

	"mrsql/catalog"
	"mrsql/catalog/deltalake"
	"mrsql/catalog/source"
	"mrsql/catalog/temporary"
	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// DeltaChanges is the Draft that stages the result of a Modify's query for a Delta table, in two scratch files:
// which rows go, and the rows that come. It must be discarded, also after Close.
type DeltaChanges struct {
	modify *logical.Modify
	// numbers gives the index in the table's Files of each filename.
	numbers map[string]int
	// oldRows has the number of each row's file, and the row's in that file. newRows has the clause, and the values.
	oldRows, newRows *temporary.Draft

	mu sync.Mutex
	// ends holds, for each file, the number of the row after its last changed one.
	ends   []int64
	counts [logical.InsertRow + 1]int64
}

var oldRowFields = []types.Field{{Name: "file", Type: types.Int.Type()}, {Name: "row", Type: types.Int.Type()}}

// NewDeltaChanges returns the draft for a statement.
func NewDeltaChanges(m *logical.Modify, fsys storage.FS) (*DeltaChanges, error) {
	files := m.Table.Files
	c := &DeltaChanges{modify: m, numbers: make(map[string]int, len(files)), ends: make([]int64, len(files))}
	for i := range files {
		c.numbers[catalog.Filename(files[i].Name)] = i
	}
	if len(c.numbers) < len(files) {
		return nil, fault.New(fault.Data, "the log of the Delta table %s has a file twice, so its rows cannot be told apart", m.Table.Name)
	}

	var err error
	c.oldRows, err = temporary.Create("of old rows", oldRowFields, fsys)
	if err != nil {
		return nil, err
	}
	// The catalog tells temporary tables apart by their names, and the user may have given one any.
	c.newRows, err = temporary.Create("of new rows "+rand.Text(), m.Query.Fields()[m.ClauseOutput():], fsys)
	if err != nil {
		c.oldRows.Discard()
		return nil, err
	}
	return c, nil
}

// Encode implements format.Writer. A chunk is pairs of sections: old rows, and new rows.
func (c *DeltaChanges) Encode(dst []byte, b *vector.Batch) (_ []byte, err error) {
	oldRows, coming := c.note(b)
	values := &vector.Batch{Len: b.Len, Columns: b.Columns[c.modify.ClauseOutput():]}
	newRows := vector.NewBatch(values.Types())
	newRows.Gather(values, coming)

	start := len(dst)
	dst, err = c.oldRows.Encode(beginSection(dst), oldRows)
	if err != nil {
		return nil, err
	}
	dst = endSection(dst, start)

	start = len(dst)
	dst, err = c.newRows.Encode(beginSection(dst), newRows)
	if err != nil {
		return nil, err
	}
	return endSection(dst, start), nil
}

// note counts a batch of changes. It returns the rows that they take out, and those of them that bring one.
func (c *DeltaChanges) note(b *vector.Batch) (oldRows *vector.Batch, coming []int32) {
	oldRows = vector.NewBatch(types.Of(oldRowFields))
	filenames, rowNumbers := b.Columns[0], b.Columns[1]
	c.mu.Lock()
	defer c.mu.Unlock()
	for i := range b.Len {
		action := logical.Action(b.Columns[c.modify.ActionOutput()].Words[i])
		c.counts[action]++
		if action != logical.DeleteRow {
			coming = append(coming, int32(i))
		}
		if action == logical.InsertRow {
			continue
		}
		file, row := c.numbers[filenames.Text(i)], rowNumbers.Words[i]
		c.ends[file] = max(c.ends[file], row+1)
		oldRows.Columns[0].AppendValue(types.IntValue(int64(file)))
		oldRows.Columns[1].AppendValue(types.IntValue(row))
		oldRows.Len++
	}
	return oldRows, coming
}

// Write implements format.Writer.
func (c *DeltaChanges) Write(chunk []byte) error {
	for len(chunk) > 0 {
		for _, draft := range []*temporary.Draft{c.oldRows, c.newRows} {
			var rows []byte
			rows, chunk = cutSection(chunk)
			if len(rows) == 0 {
				continue
			}
			if err := draft.Write(rows); err != nil {
				return err
			}
		}
	}
	return nil
}

// Close implements format.Writer.
func (c *DeltaChanges) Close() error {
	if err := c.oldRows.Close(); err != nil {
		return err
	}
	return c.newRows.Close()
}

// Discard implements Draft. It may be called again.
func (c *DeltaChanges) Discard() {
	if c.oldRows != nil {
		c.oldRows.Discard()
		c.newRows.Discard()
		c.oldRows, c.newRows = nil, nil
	}
}

// Count returns how many rows had an action.
func (c *DeltaChanges) Count(action logical.Action) int64 { return c.counts[action] }

// NewRows returns the updated and inserted rows, each after the index of its clause.
func (c *DeltaChanges) NewRows() source.Table { return c.newRows.Table() }

// Files returns the numbers of the files that hold a changed row, with those of a partition together.
func (c *DeltaChanges) Files() (files []int) {
	for file, end := range c.ends {
		if end > 0 {
			files = append(files, file)
		}
	}
	return c.modify.Table.InPartitionOrder(files)
}

// Group cuts the Files into groups whose bitmaps fit in so many bytes, or that have a single file.
func (c *DeltaChanges) Group(room int64) (groups [][]int) {
	var used int64
	for _, file := range c.Files() {
		size := deltalake.BitmapSize(c.ends[file])
		if groups == nil || used+size > room {
			groups, used = append(groups, nil), 0
		}
		last := len(groups) - 1
		groups[last] = append(groups[last], file)
		used += size
	}
	return groups
}

// Unchanged returns the table of the rows that stay in some of the Files, and the bytes of its bitmaps.
func (c *DeltaChanges) Unchanged(ctx context.Context, files []int) (rows *catalog.Table, bytes int64, err error) {
	changed := make([]deltalake.Bitmap, len(c.ends))
	for _, file := range files {
		changed[file] = make(deltalake.Bitmap, deltalake.BitmapSize(c.ends[file]))
		bytes += int64(len(changed[file]))
	}
	err = source.Drain(ctx, c.oldRows.Table().Scan([]int{0, 1}), 1, func(_ int, b *vector.Batch) {
		for i := range b.Len {
			if bitmap := changed[b.Columns[0].Words[i]]; bitmap != nil {
				bitmap.Add(b.Columns[1].Words[i])
			}
		}
	})
	return c.modify.Table.KeepWithout(files, changed), bytes, err
}
