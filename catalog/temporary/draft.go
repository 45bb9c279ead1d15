package temporary

import (
	"context"
	"fmt"
	"slices"

	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// splitSize is the size past which a split takes no further chunk.
const splitSize = 256 << 10

// Draft is a format.Writer that adds rows to a table which nobody reads yet.
type Draft struct {
	table *Table
	batch *vector.Batch
}

// Create starts a table.
func Create(name string, fields []types.Field, fs storage.FS) (*Draft, error) {
	file, err := fs.Scratch()
	if err != nil {
		return nil, err
	}
	table := Empty(name, fields)
	table.file = &sharedFile{Scratch: file}
	table.file.users.Store(1)
	return &Draft{table: table, batch: vector.NewBatch(types.Of(fields))}, nil
}

// Append starts the version after t, which has the rows of t and then those that are written. Only one draft at a
// time may continue a table, as they would write to the same place. valueTypes are those of the rows to come.
func (t *Table) Append(ctx context.Context, valueTypes []types.Type, fs storage.FS) (*Draft, error) {
	fields := t.fieldsFor(valueTypes)
	if t.file == nil || !slices.Equal(fields, t.fields) {
		return t.copyFor(ctx, valueTypes, fs)
	}
	next := *t
	next.splits = slices.Clone(t.splits)
	next.sample = vector.NewBatch(t.sample.Types())
	next.sample.Append(t.sample, vector.All(t.sample.Len))
	next.file.users.Add(1)
	return &Draft{table: &next, batch: vector.NewBatch(types.Of(fields))}, nil
}

// copyFor starts the next version in a file of its own.
func (t *Table) copyFor(ctx context.Context, valueTypes []types.Type, fs storage.FS) (*Draft, error) {
	editor, err := t.Edit(ctx, valueTypes, fs)
	if err != nil {
		return nil, err
	}
	if err := editor.Close(); err != nil {
		editor.Discard()
		return nil, err
	}
	return editor.Draft, nil
}

// fieldsFor returns the columns of the next version. One that has held nothing but NULL takes the type of its new values.
func (t *Table) fieldsFor(valueTypes []types.Type) []types.Field {
	fields := slices.Clone(t.fields)
	for i, valueType := range valueTypes {
		if fields[i].Type.Kind == types.Null {
			fields[i].Type = valueType
		}
	}
	return fields
}

// Table returns what was written. It is the caller's to Drop, unless the draft is discarded.
func (d *Draft) Table() *Table { return d.table }

// Encode implements format.Writer.
func (d *Draft) Encode(dst []byte, b *vector.Batch) ([]byte, error) {
	if b.Len == 0 {
		return dst, nil
	}
	return b.Encode(dst), nil
}

// Write implements format.Writer.
func (d *Draft) Write(chunk []byte) error {
	t := d.table
	if _, err := t.file.WriteAt(chunk, t.end.offset); err != nil {
		return fmt.Errorf("writing table %s: %w", t.name, err)
	}
	if len(t.splits) == 0 || t.end.offset-t.splits[len(t.splits)-1].offset >= splitSize {
		t.splits = append(t.splits, t.end)
	}
	t.end.offset += int64(len(chunk))
	for rest := chunk; len(rest) > 0; {
		before := len(rest)
		rest = d.batch.Decode(rest)
		if t.sample.Size()+before-len(rest) <= 4*splitSize {
			d.addToSample()
		}
		t.end.row += int64(d.batch.Len)
	}
	return nil
}

func (d *Draft) addToSample() {
	t := d.table
	numbered := withNumbers(d.batch)
	numbered.Len = d.batch.Len
	number(numbered, t.end.row)
	t.sample.Append(numbered, vector.All(min(numbered.Len, vector.BatchRows-t.sample.Len)))
}

// Close implements format.Writer.
func (d *Draft) Close() error { return nil }

// Discard abandons the draft.
func (d *Draft) Discard() { d.table.Drop() }
