package temporary

import (
	"context"
	"slices"

	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Editor writes the next version of a table in one pass over its rows. Edits must come in the order of those rows.
type Editor struct {
	*Draft
	ctx context.Context
	old *tableReader
	// held has the old rows from number first on, of which taken are kept or left out already.
	held  *vector.Batch
	first int64
	taken int
	// pending holds rows that are not yet written.
	pending *vector.Batch
	chunk   []byte
}

// Edit starts the version after t. valueTypes are those of the new rows, and empty if there are none.
func (t *Table) Edit(ctx context.Context, valueTypes []types.Type, fs storage.FS) (*Editor, error) {
	fields := t.fieldsFor(valueTypes)
	draft, err := Create(t.name, fields, fs)
	if err != nil {
		return nil, err
	}
	draft.table.Marked = t.Marked
	old := (&tableScan{table: t}).newReader()
	return &Editor{Draft: draft, ctx: ctx, old: old, held: &vector.Batch{}, pending: vector.NewBatch(types.Of(fields))}, nil
}

// Remove keeps the old rows before a row, and leaves that one out.
func (e *Editor) Remove(row int64) error {
	err := e.keepBefore(row)
	e.taken++
	return err
}

// Add puts a row of a batch after the rows so far.
func (e *Editor) Add(b *vector.Batch, row int) error { return e.add(b, row, row+1) }

// KeepRest keeps the old rows that are left.
func (e *Editor) KeepRest() error { return e.keepBefore(e.old.scan.table.end.row) }

// Close keeps the old rows that are left, and ends the draft.
func (e *Editor) Close() error {
	if err := e.KeepRest(); err != nil {
		return err
	}
	return e.flush()
}

// keepBefore copies the old rows up to one, which is then held if there is such a row.
func (e *Editor) keepBefore(row int64) error {
	for {
		end := int(min(row-e.first, int64(e.held.Len)))
		if err := e.add(e.held, e.taken, end); err != nil {
			return err
		}
		e.taken = end
		if end < e.held.Len {
			return nil
		}
		if more, err := e.holdNext(); !more || err != nil {
			return err
		}
	}
}

func (e *Editor) holdNext() (bool, error) {
	for len(e.old.rest) == 0 {
		if _, more, err := e.old.Claim(e.ctx); !more || err != nil {
			return false, err
		}
	}
	e.first += int64(e.held.Len)
	e.old.decode()
	e.held, e.taken = &vector.Batch{Len: e.old.stored.Len, Columns: slices.Clone(e.old.stored.Columns)}, 0
	for i, field := range e.table.fields {
		if e.held.Columns[i].Type != field.Type {
			e.held.Columns[i] = &vector.Vector{Type: field.Type}
			e.held.Columns[i].ResetNull(e.held.Len)
		}
	}
	return true, nil
}

func (e *Editor) add(b *vector.Batch, from, to int) error {
	for from < to {
		end := min(to, from+vector.BatchRows-e.pending.Len)
		e.pending.Append(b, vector.All(end)[from:])
		from = end
		if e.pending.Len < vector.BatchRows && !e.holdsMuchText() {
			continue
		}
		if err := e.flush(); err != nil {
			return err
		}
	}
	return nil
}

func (e *Editor) holdsMuchText() bool {
	bytes := 0
	for _, column := range e.pending.Columns {
		bytes += len(column.Data)
	}
	return bytes >= splitSize
}

func (e *Editor) flush() error {
	if e.pending.Len == 0 {
		return nil
	}
	e.chunk = e.pending.Encode(e.chunk[:0])
	e.pending.Reset(0)
	return e.Write(e.chunk)
}
