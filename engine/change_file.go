package engine

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"mrsql/catalog"
	"mrsql/exec/spark"
	"mrsql/exec/write"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql"
)

// isOneFile reports whether the statement's table was named as a file, and not as a folder or a glob that has just one.
func (s *statement) isOneFile(t *catalog.Table) bool {
	return len(t.Sources) == 1 && s.locked != "" && path.Clean(t.Sources[0]) == path.Clean(s.locked)
}

func (s *statement) insertIntoFile(ctx context.Context, i *logical.Insert) error {
	if err := s.appendRows(ctx, i); err != nil {
		return err
	}
	s.reportInsert(s.locked)
	return nil
}

func (s *statement) appendRows(ctx context.Context, i *logical.Insert) (err error) {
	if err := s.confirmGuesses(ctx, i.Table); err != nil {
		return err
	}
	i.Table, err = s.catalog.WithItsFile(ctx, i.Table)
	if err != nil {
		return err
	}
	return s.rewriteFile(ctx, i.Table, i.Query, func() (write.Draft, error) { return write.Append(ctx, s.env.FS, s.catalog, i) })
}

func (s *statement) modifyFile(ctx context.Context, m *logical.Modify) (err error) {
	if s.onCluster() {
		return fault.New(fault.Query, "UPDATE and DELETE rewrite one file, as does MERGE, and %w", spark.ErrLocal)
	}
	if slices.ContainsFunc(m.Clauses, func(c logical.Clause) bool { return c.Action == logical.InsertRow }) {
		if err := s.confirmGuesses(ctx, m.Table); err != nil {
			return err
		}
	}
	m.Table, err = s.catalog.WithItsFile(ctx, m.Table)
	if err != nil {
		return err
	}

	// A change's clause tells the rewriter its action.
	changes, action := *m.Query, m.ActionOutput()
	changes.Output = slices.Concat(changes.Output[:action], changes.Output[action+1:])
	changes.Names = slices.Concat(changes.Names[:action], changes.Names[action+1:])
	err = s.rewriteFile(ctx, m.Table, &changes, func() (write.Draft, error) { return write.Modify(ctx, s.env.FS, s.catalog, m) })
	if err != nil {
		return err
	}
	s.reportModify(m, s.locked)
	return nil
}

// confirmGuesses starts the statement again unless all of a file bears out what its sample showed: a late row may
// have a further column, or settle how one is spelled. It fails for a damaged file, whose open quote would swallow new rows.
func (s *statement) confirmGuesses(ctx context.Context, t *catalog.Table) error {
	changed, err := s.catalog.Confirm(ctx, t)
	switch {
	case err != nil:
		return err
	case changed:
		return errTurnTaken
	}
	return s.catalog.Verify(ctx, t, nil)
}

// rewriteFile runs a query into the next content of a table's file, whose turn the statement has.
func (s *statement) rewriteFile(ctx context.Context, t *catalog.Table, q *logical.Query, open func() (write.Draft, error)) error {
	return s.execute(ctx, q, q.Fields(), 0, func([]types.Field) (format.Writer, error) {
		draft, err := open()
		if err != nil {
			return nil, err
		}
		if !slices.Equal(t.Paths(), []string{s.locked}) {
			draft.Discard()
			return nil, fault.New(fault.Data, "%s changed while it was being locked; run the statement again", t.Name)
		}
		return turnDraft{Draft: draft, ctx: ctx, statement: s}, nil
	})
}

// appendsToFile reports whether a COPY whose target is no folder adds rows to a file that has content, whose turn the
// statement then has. It makes one to a missing or empty file an ordinary COPY, in that file's turn.
func (s *statement) appendsToFile(ctx context.Context, c *logical.Copy) (bool, error) {
	if !c.Append || storage.IsWeb(c.Path) {
		return false, nil
	}
	target, err := s.conn.fs.Stat(ctx, c.Path)
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !missing:
		return false, err
	case target.Stream:
	case s.turn == nil:
		s.locked = c.Path
		if err := s.takeTurn(ctx, c.Path); err != nil {
			return false, err
		}
		return false, errTurnTaken
	case target.Size > 0:
		return true, nil
	}
	c.Append, c.Overwrite = false, !missing
	return false, nil
}

// copyIntoFile carries out a COPY as an INSERT.
func (s *statement) copyIntoFile(ctx context.Context, c *logical.Copy) error {
	ref, err := write.AppendTarget(c)
	if err != nil {
		return err
	}
	table, err := s.catalog.Table(ctx, ref)
	if err != nil {
		return err
	}
	insert, err := sql.AppendedRows(ctx, c.Query, table)
	if err != nil {
		return err
	}
	if err := s.appendRows(ctx, insert); err != nil {
		return err
	}
	s.reportRows("COPY", c.Path)
	return nil
}
