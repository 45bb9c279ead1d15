package engine

import (
	"context"
	"io"

	"mrsql/catalog/source"
	"mrsql/catalog/temporary"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/arrow"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
	"mrsql/internal/types"
)

// Scratch returns a nameless file in the connection's folder for spills.
func (c *Conn) Scratch() (storage.Scratch, error) { return c.fs.Scratch() }

// Register copies an Arrow stream into a temporary table, which replaces whatever had its name, and counts the rows.
func (c *Conn) Register(ctx context.Context, name string, stream *io.SectionReader, notify func(string)) (rows int64, err error) {
	defer fault.Recover(&err)
	if name == "" {
		return 0, fault.New(fault.Usage, "a table's name cannot be empty")
	}

	told := notices{deliver: notify}
	defer told.release()
	var claim memory.Claim
	for {
		table, again, err := c.copyWithin(ctx, &claim, name, stream, &told)
		if again {
			continue
		} else if err != nil {
			return 0, err
		}
		count, _ := table.Size()
		return int64(count), c.session.define(definition{name: name, rows: newSharedRows(table)}, creation{replace: true}, nil)
	}
}

// copyWithin copies a stream under a claim. If a larger one may help, it raises the claim and asks to be called again.
func (c *Conn) copyWithin(
	ctx context.Context, claim *memory.Claim, name string, stream *io.SectionReader, told *notices,
) (table *temporary.Table, again bool, err error) {
	account, err := c.pool.Grant(ctx, *claim)
	if err != nil {
		return nil, false, err
	}
	defer account.Close()

	table, err = copyStream(ctx, format.Env{FS: c.fs, Memory: account, Notify: told.add}, name, stream)
	next, again := account.NextClaim(err)
	again = again && claim.Guarantee < c.pool.Capacity()
	*claim = next
	return table, again, err
}

func copyStream(ctx context.Context, env format.Env, name string, content *io.SectionReader) (*temporary.Table, error) {
	stream, err := arrow.OpenStream(env, name, content)
	if err != nil {
		return nil, err
	}
	defer stream.Close()

	fields, err := tableFields(name, stream.Fields)
	if err != nil {
		return nil, err
	}
	draft, err := temporary.Create(name, fields, env.FS)
	if err != nil {
		return nil, err
	}
	if err := pushAll(ctx, stream, draft); err != nil {
		draft.Discard()
		return nil, err
	}
	table := draft.Table()
	table.Marked = types.Of(stream.Fields)
	return table, nil
}

// tableFields names a stream's columns as those of a file are named.
func tableFields(table string, given []types.Field) ([]types.Field, error) {
	switch {
	case len(given) == 0:
		return nil, fault.New(fault.Data, "%s has no columns", table)
	case len(given) > source.MaxColumns:
		return nil, source.ErrTooManyColumns(table)
	}

	names := make([]string, len(given))
	for i, field := range given {
		names[i] = field.Name
	}
	fields := make([]types.Field, len(given))
	for i, named := range source.NewFields(names) {
		fields[i] = types.Field{Name: named.Name, Type: given[i].Type.Unmarked()}
	}
	return fields, nil
}

func pushAll(ctx context.Context, stream *arrow.Stream, w format.Writer) error {
	push := format.Pusher(w)
	for {
		b, err := stream.Next(ctx)
		if b == nil {
			return err
		}
		if err := push(b); err != nil {
			return err
		}
	}
}
