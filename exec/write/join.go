package write

import (
	"context"
	"fmt"
	"slices"

	"mrsql/catalog"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/parquet"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// Join returns the writer of a COPY in a form whose files suit the folder that they join.
// It takes over w, also if it fails.
func Join(ctx context.Context, env format.Env, c *logical.Copy, w format.Writer) (format.Writer, error) {
	folder, partitions := w.(*Folder)
	if !partitions {
		return w, nil
	}
	folder.notify = env.Inform
	if !c.OverwritePartitions {
		return folder, nil
	}

	joined, err := join(ctx, env, c, folder)
	if err != nil {
		folder.Discard()
	}
	return joined, err
}

func join(ctx context.Context, env format.Env, c *logical.Copy, folder *Folder) (format.Writer, error) {
	// One partition is too few to go by, as it may be the odd one that is being replaced.
	search := neighbourSearch{env: env, wanted: 2}
	if err := search.below(ctx, c.Path, "", len(folder.Keys)); err != nil {
		return nil, err
	}
	if len(search.found) == 0 {
		return folder, nil
	}

	layout := folder.Layout
	layout.Options = search.found[0].options(c, layout.Options)
	differs := func(n neighbour) bool { return !folder.suits(&n, layout.Options.Format) }
	if !slices.ContainsFunc(search.found, differs) {
		return folder, folder.setLayout(layout)
	}

	rows := newSpool(env, c.Query.Columns.Types(c.Query.Output))
	return &joiner{spool: rows, ctx: ctx, folder: folder, env: env, statement: c, first: search.found[0]}, nil
}

// suits reports whether files of a format can stand beside a neighbour as they are.
func (p *partitioned) suits(n *neighbour, fileFormat string) bool {
	differs := func(own types.Field) bool {
		stored, found := n.field(own.Name)
		return !found || !takes(stored, own.Type)
	}
	return n.format == fileFormat && (n.Fields == nil || !slices.ContainsFunc(p.keptFields, differs))
}

// joiner is the Draft of rows that differ from the folder they join. It holds them back, since only the
// last one settles which partitions remain, and whether every value fits their types.
type joiner struct {
	*spool
	ctx       context.Context
	folder    *Folder
	env       format.Env
	statement *logical.Copy
	// first is the folder's first file, which may be among those replaced.
	first neighbour
}

// Close implements format.Writer.
func (j *joiner) Close() error {
	defer j.chunks.Reset()
	return j.writeFiles(j.ctx)
}

// Discard implements Draft.
func (j *joiner) Discard() {
	j.chunks.Reset()
	j.folder.Discard()
}

func (j *joiner) writeFiles(ctx context.Context) error {
	layout, notices, err := j.settle(ctx)
	if err != nil {
		return err
	}
	if err := j.env.MayPublish(); err != nil {
		return err
	}
	casts := make([]*columnCast, len(layout.Fields))
	for i, field := range layout.Fields {
		casts[i] = newColumnCast(j.folder.Fields[i].Type.Unmarked(), field.Type.Unmarked())
	}
	if err := j.folder.setLayout(layout); err != nil {
		return err
	}

	var chunk []byte
	err = j.replay(ctx, func(b *vector.Batch) (err error) {
		cast := &vector.Batch{Len: b.Len, Columns: make([]*vector.Vector, len(casts))}
		for i := range casts {
			cast.Columns[i], err = casts[i].apply(b.Columns[i])
			if err != nil {
				return err
			}
		}
		chunk, err = j.folder.Encode(chunk[:0], cast)
		if err != nil {
			return err
		}
		return j.folder.Write(chunk)
	})
	if err != nil {
		return err
	}
	if err := j.folder.Close(); err != nil {
		return err
	}
	for _, notice := range notices {
		j.env.Inform(notice)
	}
	return nil
}

// settle returns the layout of the new files, and notices of how they differ from those that remain.
func (j *joiner) settle(ctx context.Context) (layout Layout, notices []string, err error) {
	layout = j.folder.Layout
	n, err := j.remainingNeighbour(ctx)
	if n == nil || err != nil {
		layout.Options = j.first.options(j.statement, layout.Options)
		return layout, nil, err
	}

	layout.Options = n.options(j.statement, layout.Options)
	layout.Options.Widths = map[string]parquet.Width{}
	layout.Fields = slices.Clone(layout.Fields)
	if layout.Options.Format != n.format {
		notices = append(notices, fmt.Sprintf("the new files are %s, but %s is %s; few other programs read such a folder",
			layout.Options.Format, n.name, n.format))
	}
	if j.statement.Append {
		if err := j.settleKeys(ctx, &layout); err != nil {
			return layout, nil, err
		}
	}
	for _, i := range j.folder.kept {
		field := &layout.Fields[i]
		stored, found := n.field(field.Name)
		if !found && n.Fields != nil {
			j.env.Notify(fmt.Sprintf("column %q is new: %s lacks it, and it is NULL there", field.Name, n.name))
		}
		if stored.Type.Kind == types.Null || storedAlike(stored.Marked, field.Type) && stored.Width == 0 {
			continue
		}

		stored.Type = filledFrom(stored.Type, field.Type.Unmarked().Decoded())
		chosen, err := j.chooseType(ctx, i, stored, n.name)
		if err != nil {
			return layout, nil, err
		}
		field.Type, layout.Options.Widths[field.Name] = chosen.Type.MarkedLike(stored.Marked), chosen.Width
		if chosen != stored && !n.inferred {
			notices = append(notices, fmt.Sprintf("column %q is written as %s, since not every value fits the %s of %s; "+
				"programs that take a folder's types from one file may misread it", field.Name, field.Type, typeName(stored), n.name))
		}
	}
	return layout, notices, nil
}

func typeName(f parquet.Field) string {
	switch {
	case f.Width == 0:
		return f.Type.String()
	case f.Type.Kind == types.Double:
		return "FLOAT"
	}
	return fmt.Sprintf("%d-bit integer", f.Width)
}

// remainingNeighbour returns the first file of the partitions that are not replaced, or nil.
func (j *joiner) remainingNeighbour(ctx context.Context) (*neighbour, error) {
	if j.statement.Append {
		return &j.first, nil
	}
	search := neighbourSearch{env: j.env, skipped: map[string]bool{}, wanted: 1}
	err := j.replay(ctx, func(b *vector.Batch) error {
		for row := range b.Len {
			if row == 0 || !j.folder.samePartition(b, row-1, row) {
				search.skipped[decodedPartition(string(j.folder.appendFolder(nil, b, row)))] = true
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	err = search.below(ctx, j.statement.Path, "", len(j.folder.Keys))
	if err != nil || len(search.found) == 0 {
		return nil, err
	}
	return &search.found[0], nil
}

// chooseType returns the type that a file stores a column as if every value fits it, or else a wider one.
func (j *joiner) chooseType(ctx context.Context, column int, stored parquet.Field, file string) (parquet.Field, error) {
	own := j.folder.Fields[column]
	own.Type = own.Type.Unmarked().Decoded()
	misfit, err := j.firstMisfit(ctx, column, stored)
	if misfit.Null || err != nil {
		return stored, err
	}

	wider := parquet.Field{Field: types.Field{Name: own.Name, Type: catalog.CommonType(stored.Type, own.Type)}}
	if wider.Type.Kind == types.Text {
		return stored, fault.New(fault.Data, "column %q is %s in %s, and cannot take the %s value %q; "+
			"cast it, or write to another folder",
			own.Name, typeName(stored), file, own.Type, misfit.String())
	}
	misfit, err = j.firstMisfit(ctx, column, wider)
	if misfit.Null {
		return wider, err
	}
	return parquet.Field{Field: own}, err
}

// firstMisfit returns the first of a column's values that a type would change, or NULL.
func (j *joiner) firstMisfit(ctx context.Context, column int, stored parquet.Field) (types.Value, error) {
	given := j.folder.Fields[column].Type.Unmarked()
	own := filledFrom(given.Decoded(), stored.Type)
	decode := newColumnCast(given, own)
	there, back := newColumnCast(own, stored.Type), newColumnCast(stored.Type, own)
	misfit := types.NullValue(own)
	if stored.Type.Kind == types.Text {
		return misfit, nil
	}

	err := j.replay(ctx, func(b *vector.Batch) error {
		if !misfit.Null {
			return nil
		}
		values, err := decode.apply(b.Columns[column])
		if err != nil {
			return err
		}
		cast, err := there.apply(values)
		if err != nil {
			return err
		}
		returned, err := back.apply(cast)
		if err != nil {
			return err
		}
		for row := range b.Len {
			if values.IsNull(row) {
				continue
			}
			returns := !returned.IsNull(row) && vector.Same(values, row, returned, row)
			if !returns || stored.Width != 0 && !stored.Width.Holds(cast, row) {
				misfit = values.Value(row)
				break
			}
		}
		return nil
	})
	return misfit, err
}
