package write

import (
	"context"
	"slices"

	"mrsql/catalog"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/storage"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// rewrite is the next content of a table's file.
type rewrite struct {
	format.Writer
	ctx     context.Context
	fs      storage.FS
	old     storage.Info
	draft   storage.Draft
	changed bool
}

// Modify returns the writer of an UPDATE or a DELETE, which takes the rows of m.Query. The caller
// holds the file's turn, from before the table was resolved until the draft is closed.
func Modify(ctx context.Context, fsys storage.FS, cat *catalog.Catalog, m *logical.Modify) (Draft, error) {
	r := &rewrite{ctx: ctx, fs: fsys}
	var err error
	// The catalog goes first: it knows why a table cannot be rewritten.
	r.Writer, err = cat.NewRewriter(ctx, m.Table, m.Set, m.Query.Columns.Types(m.Query.Output[m.FirstValue():]), draftWriter{r})
	if err != nil {
		return nil, err
	}
	r.old = m.Table.Files[0].Info
	r.draft, err = fsys.Create(ctx, r.old.Name, storage.Replace)
	if err != nil {
		r.discardRewriter()
		return nil, err
	}
	return r, nil
}

type draftWriter struct{ *rewrite }

func (w draftWriter) Write(p []byte) (int, error) {
	if err := context.Cause(w.ctx); err != nil {
		return 0, err
	}
	return w.draft.Write(p)
}

func (r *rewrite) Encode(dst []byte, b *vector.Batch) ([]byte, error) {
	change := *b
	change.Columns = slices.Concat(b.Columns[:1], b.Columns[3:])
	return r.Writer.Encode(dst, &change)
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
	now, err := r.fs.Stat(r.ctx, r.old.Name)
	if err != nil {
		return err
	}
	if now.Version != r.old.Version {
		return fault.New(fault.Data, "another program changed %s meanwhile, "+
			"so it was left as that program wrote it; run the statement again", r.old.Name)
	}
	return r.draft.Commit()
}

func (r *rewrite) Discard() {
	r.discardRewriter()
	r.draft.Discard()
}

func (r *rewrite) discardRewriter() {
	if rewriter, holdsFiles := r.Writer.(Draft); holdsFiles {
		rewriter.Discard()
	}
}
