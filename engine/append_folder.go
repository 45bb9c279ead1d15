package engine

import (
	"context"
	"errors"
	"slices"
	"strings"
	"syscall"

	"mrsql/catalog"
	"mrsql/exec/write"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/parquet"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// isFolder reports whether some paths are just one folder.
func (s *statement) isFolder(ctx context.Context, paths ...string) (bool, error) {
	if len(paths) != 1 || storage.IsWeb(paths[0]) {
		return false, nil
	}
	info, err := s.conn.fs.Stat(ctx, paths[0])
	if isOutOfReach(err) || errors.Is(err, syscall.ENOTDIR) {
		return false, nil
	}
	return info.IsDir, err
}

// appendsToFolder reports whether a COPY adds files to a folder, which may be missing.
func (s *statement) appendsToFolder(ctx context.Context, c *logical.Copy) (bool, error) {
	if !c.Append || storage.IsWeb(c.Path) {
		return false, nil
	}
	if len(c.PartitionBy) > 0 || strings.HasSuffix(c.Path, "/") {
		return true, nil
	}
	return s.isFolder(ctx, c.Path)
}

// takeTurnOfFolder starts the statement again unless it has had the folder's turn from its start. So the format, the types
// and the partitions that it finds there still hold when it commits.
func (s *statement) takeTurnOfFolder(ctx context.Context, folder string) error {
	if s.turn != nil && s.locked == folder {
		return nil
	}
	s.endTurn()
	s.locked = folder
	if err := s.takeTurn(ctx, folder); err != nil {
		return err
	}
	return errTurnTaken
}

func (s *statement) insertIntoFolder(ctx context.Context, insert *logical.Insert) error {
	folder := insert.Table.Sources[0]
	if err := s.takeTurnOfFolder(ctx, folder); err != nil {
		return err
	}
	model, err := s.catalog.ModelOf(ctx, insert.Table)
	if err != nil {
		return err
	}
	if err := dropNamedByPath(insert, model); err != nil {
		return err
	}
	if err := s.addFiles(ctx, &logical.Copy{Query: insert.Query, Path: folder, Append: true}, model); err != nil {
		return err
	}
	s.reportInsert(folder)
	return nil
}

// dropNamedByPath leaves out the columns whose values come from the names of the table's folder or files.
func dropNamedByPath(insert *logical.Insert, model *catalog.Model) error {
	q := insert.Query
	for position, column := range insert.Table.Columns {
		isStored := slices.ContainsFunc(model.Fields, func(f parquet.Field) bool { return strings.EqualFold(f.Name, column.Name) })
		if column.Hidden || isStored {
			continue
		}
		if slices.Contains(insert.Given, position) {
			return fault.New(fault.Query, "column %q comes from the path of %s, so INSERT cannot set it; list the other columns",
				column.Name, insert.Table.Name)
		}
		i := slices.Index(q.Names, column.Name)
		q.Output, q.Names = slices.Delete(q.Output, i, i+1), slices.Delete(q.Names, i, i+1)
	}
	return nil
}

func (s *statement) copyIntoFolder(ctx context.Context, c *logical.Copy) error {
	if err := s.takeTurnOfFolder(ctx, c.Path); err != nil {
		return err
	}
	model, err := s.modelOfFolder(ctx, c.Path)
	if err != nil {
		return err
	}
	if err := s.addFiles(ctx, c, model); err != nil {
		return err
	}
	s.reportRows("COPY", c.Path)
	return nil
}

// modelOfFolder returns nil for a folder that is missing, or has no files.
func (s *statement) modelOfFolder(ctx context.Context, folder string) (model *catalog.Model, err error) {
	info, err := s.conn.fs.Stat(ctx, strings.TrimRight(folder, "/"))
	switch {
	case isOutOfReach(err):
		return model, nil
	case err != nil:
		return nil, err
	case !info.IsDir:
		return nil, fault.New(fault.Query, "%s is a file, which has no partitions; leave out PARTITION_BY, or choose another name", folder)
	}

	table, err := s.catalog.Table(ctx, catalog.Ref{Paths: []string{folder}, ForAppend: true})
	if errors.Is(err, catalog.ErrNoFiles) {
		return model, nil
	} else if err != nil {
		return nil, err
	}
	return s.catalog.ModelOf(ctx, table)
}

// addFiles writes the rows of a COPY as new files of its folder, whose turn the statement has.
func (s *statement) addFiles(ctx context.Context, c *logical.Copy, model *catalog.Model) error {
	if model != nil {
		if err := write.Conform(c, model); err != nil {
			return err
		}
	}
	taken := takenBy(write.OutputName(c))
	return s.execute(ctx, c.Query, c.Query.MarkedFields(), taken, func(fields []types.Field) (format.Writer, error) {
		draft, err := write.Add(ctx, s.env, c, fields, model, s.request.EscapeFormulas)
		if err != nil {
			return nil, err
		}
		return turnDraft{Draft: draft, ctx: ctx, statement: s, copy: c}, nil
	})
}
