package write

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"

	"mrsql/catalog"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/delimited"
	"mrsql/internal/storage"
	"mrsql/plan/logical"
)

// rewrite is the next content of a table's file.
type rewrite struct {
	format.Writer
	ctx     context.Context
	fs      storage.FS
	table   *catalog.Table
	old     storage.Info
	draft   storage.Draft
	changed bool
}

// Modify returns the writer of an UPDATE, a DELETE or a MERGE, which takes the rows of m.Query. The caller
// holds the file's turn, from before the table was resolved until the draft is closed.
func Modify(ctx context.Context, fsys storage.FS, cat *catalog.Catalog, m *logical.Modify) (Draft, error) {
	var changes []delimited.Change
	for _, clause := range m.Clauses {
		change := delimited.Change{Deletes: clause.Action == logical.DeleteRow, Inserts: clause.Action == logical.InsertRow}
		for i, position := range m.Set {
			if clause.Action == logical.UpdateRow && slices.Contains(clause.Assigned, position) {
				change.Assigned = append(change.Assigned, i)
			}
		}
		changes = append(changes, change)
	}
	valueTypes := m.Query.Columns.Types(m.Query.Output[m.FirstValue():])
	return newRewrite(ctx, fsys, m.Table, func(w io.Writer) (format.Writer, error) {
		return cat.NewRewriter(ctx, m.Table, m.Set, valueTypes, changes, w)
	})
}

// Append is Modify for an INSERT into a table that is one file.
func Append(ctx context.Context, fsys storage.FS, cat *catalog.Catalog, i *logical.Insert) (Draft, error) {
	return newRewrite(ctx, fsys, i.Table, func(w io.Writer) (format.Writer, error) {
		return cat.NewAppender(ctx, i.Table, i.Query.Columns.Types(i.Query.Output), w)
	})
}

func newRewrite(ctx context.Context, fsys storage.FS, t *catalog.Table, open func(io.Writer) (format.Writer, error)) (Draft, error) {
	r := &rewrite{ctx: ctx, fs: fsys, table: t}
	// The catalog goes first: it knows why a table cannot be rewritten.
	w, err := open(draftWriter{r})
	if err == nil {
		r.Writer = w
		err = r.startDraft()
	}
	if err != nil {
		r.Discard()
		return nil, err
	}
	return r, nil
}

// startDraft does nothing the second time. A compressor may write its header as soon as it is opened.
func (r *rewrite) startDraft() error {
	if r.draft != nil {
		return nil
	}
	r.old = r.table.Files[0].Info
	draft, err := r.fs.Create(r.ctx, r.old.Name, storage.Replace)
	if err != nil {
		return err
	}
	r.draft = draft
	return nil
}

type draftWriter struct{ *rewrite }

func (w draftWriter) Write(p []byte) (int, error) {
	if err := context.Cause(w.ctx); err != nil {
		return 0, err
	}
	if err := w.startDraft(); err != nil {
		return 0, err
	}
	return w.draft.Write(p)
}

func (r *rewrite) Write(chunk []byte) error {
	r.changed = r.changed || len(chunk) > 0
	return r.Writer.Write(chunk)
}

func (r *rewrite) Close() error {
	defer r.Discard()
	if !r.changed {
		return nil
	}
	if err := r.Writer.Close(); err != nil {
		return err
	}
	// Other programs do not take the lock.
	err := storage.CommitOver(r.ctx, r.fs, r.draft, r.old)
	if errors.Is(err, fs.ErrExist) {
		return fault.New(fault.Data, "another program changed %s meanwhile, "+
			"so it was left as that program wrote it; run the statement again", r.old.Name)
	}
	return err
}

func (r *rewrite) Discard() {
	if rewriter, holdsFiles := r.Writer.(Draft); holdsFiles {
		rewriter.Discard()
	}
	if r.draft != nil {
		r.draft.Discard()
	}
}
