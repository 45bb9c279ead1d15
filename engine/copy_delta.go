package engine

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"mrsql/internal/delta"
	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/plan/logical"
)

// insertDelta appends to a Delta table.
func (s *statement) insertDelta(ctx context.Context, insert *logical.Insert) error {
	t, err := s.beginDelta(ctx, insert.Table, delta.Append)
	if err != nil {
		return err
	}
	defer t.End(ctx)
	if err := t.CheckInsert(insert.Given); err != nil {
		return err
	}
	if err := s.noteReading(ctx, t, insert.Query); err != nil {
		return err
	}
	sources := slices.Repeat([]int{-1}, len(insert.Query.Output))
	for _, column := range insert.Given {
		sources[column] = column
	}
	if err := s.writeDeltaRows(ctx, t, insert.Query, sources, ""); err != nil {
		return err
	}
	if err := s.commitDelta(ctx, t, s.writeOperation(t, "Append")); err != nil {
		return err
	}
	s.reportInsert(t.Table.Folder)
	return nil
}

// noteReading marks a transaction whose query reads the table that it writes, by whatever name. It starts the
// statement again if the query has read an earlier version than the transaction.
func (s *statement) noteReading(ctx context.Context, t *delta.Transaction, q *logical.Query) error {
	for _, table := range tablesOf(q.Root, map[*logical.Shared]bool{}) {
		if table.Delta == nil || table.Delta.Pinned {
			continue
		}
		input, err := s.env.FS.Stat(ctx, table.Delta.Folder)
		if isOutOfReach(err) {
			continue
		} else if err != nil {
			return err
		}
		target, err := s.env.FS.Stat(ctx, t.Table.Folder)
		if err != nil {
			return err
		}
		if !isSame(input, target) {
			continue
		}
		t.ReadsRows = true
		if table.Delta.Version != t.Table.Version && table.Delta.Snapshot().Metadata.ID == t.Table.Metadata.ID {
			return s.yield(ctx, t.Table.Folder, overtakenError{t.Table.Folder})
		}
	}
	return nil
}

func (s *statement) writeOperation(t *delta.Transaction, mode string) delta.Operation {
	partitionBy, _ := json.Marshal(t.Table.Metadata.PartitionColumns) // texts always have a JSON form
	metrics := map[string]int64{"numFiles": int64(len(t.Added())), "numOutputRows": s.outcome.Rows}
	for _, file := range t.Added() {
		metrics["numOutputBytes"] += file.Size
	}
	return delta.Operation{Name: "WRITE", Parameters: map[string]string{"mode": mode, "partitionBy": string(partitionBy)}, Metrics: metrics}
}

// copiesToDelta reports whether a COPY writes a Delta table. It refuses one that would put plain files into such a table's
// folder, where no reader would see them, or would replace its log.
func (s *statement) copiesToDelta(ctx context.Context, c *logical.Copy) (bool, error) {
	if storage.IsWeb(c.Path) {
		return false, nil
	}
	folder, err := deltaTableAround(ctx, s.env.FS, c.Path)
	switch {
	case err != nil:
		return false, err
	case folder == "":
		return c.Format == "delta", nil
	case folder != c.Path:
		return false, liesInDelta(c.Path, folder)
	case c.Format == "delta", c.Format == "" && c.Append:
		return true, nil
	}
	return false, fault.New(fault.Query, "%s is a Delta table; write it with FORMAT delta, and APPEND or OVERWRITE", c.Path)
}

// CheckOutsideDelta refuses a plain file that would lie in a Delta table's folder, where no reader would see it.
func CheckOutsideDelta(ctx context.Context, fsys storage.FS, file string) error {
	if storage.IsWeb(file) {
		return nil
	}
	folder, err := deltaTableAround(ctx, fsys, file)
	if err != nil || folder == "" {
		return err
	}
	return liesInDelta(file, folder)
}

func liesInDelta(file, table string) error {
	return fault.New(fault.Query, "%s lies in the Delta table '%s', whose files only its log may add; "+
		"use INSERT, or write elsewhere", file, table)
}

// deltaTableAround returns the folder of the Delta table that a target is or lies in, or "".
func deltaTableAround(ctx context.Context, fsys storage.FS, target string) (string, error) {
	for _, folder := range foldersAround(target) {
		_, err := fsys.Stat(ctx, storage.Join(folder, delta.LogFolder))
		if err == nil {
			return folder, nil
		} else if !isOutOfReach(err) {
			return "", err
		}
	}
	return "", nil
}

// foldersAround returns a target, and the folder of the table that it would become a part of.
func foldersAround(target string) []string {
	parent, _ := path.Split(strings.TrimRight(target, "/"))
	if strings.HasSuffix(parent, "://") {
		return []string{target}
	}
	if parent != "/" && !strings.HasSuffix(parent, ":///") {
		parent = strings.TrimRight(parent, "/")
	}
	if parent == "" {
		parent = "."
	}
	return []string{target, storage.TableOf(parent)}
}

// copyDelta carries out a COPY to a Delta table.
func (s *statement) copyDelta(ctx context.Context, c *logical.Copy) error {
	if c.Delimiter != "" || c.NoHeader || len(c.Settings) > 0 {
		return fault.New(fault.Query, "FORMAT delta takes only PARTITION_BY, COMPRESSION, APPEND, OVERWRITE and OVERWRITE_PARTITIONS")
	}
	var partitionBy []string
	for _, key := range c.PartitionBy {
		partitionBy = append(partitionBy, c.Query.Names[key])
	}
	t, err := s.beginCopy(ctx, c, partitionBy)
	if err != nil {
		return err
	}
	defer t.End(ctx)

	if c.Overwrite && t.Table.Version >= 0 {
		if err := t.Redefine(c.Query.MarkedFields(), partitionBy); err != nil {
			return err
		}
	}
	if partitionBy != nil && !t.Table.IsPartitionedBy(partitionBy) {
		return fault.New(fault.Query, "the Delta table '%s' is partitioned by (%s), which this COPY cannot change",
			c.Path, strings.Join(t.Table.Metadata.PartitionColumns, ", "))
	}
	sources, err := matchColumns(t, c.Query.Names)
	if err != nil {
		return err
	}
	if err := s.noteReading(ctx, t, c.Query); err != nil {
		return err
	}
	if err := s.writeDeltaRows(ctx, t, c.Query, sources, c.Compression); err != nil {
		return err
	}

	mode := "Append"
	if t.Intent == delta.Overwrite {
		mode = "Overwrite"
		if err := t.RemoveReplaced(ctx, c.OverwritePartitions); err != nil {
			return err
		}
	}
	if err := s.commitDelta(ctx, t, s.writeOperation(t, mode)); err != nil {
		return err
	}
	s.reportRows("COPY", c.Path)
	return nil
}

func (s *statement) beginCopy(ctx context.Context, c *logical.Copy, partitionBy []string) (*delta.Transaction, error) {
	table, err := delta.Open(ctx, s.env.FS, c.Path, delta.Latest)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return delta.Create(ctx, s.env.FS, c.Path, c.Query.MarkedFields(), partitionBy)
	case err != nil:
		return nil, err
	case c.Append:
		return delta.Begin(s.env.FS, table, delta.Append)
	case c.Overwrite || c.OverwritePartitions:
		return delta.Begin(s.env.FS, table, delta.Overwrite)
	}
	return nil, fault.New(fault.Query, "%s already exists; choose another name, or add the option APPEND or OVERWRITE", c.Path)
}

// matchColumns returns, for each of a table's columns, its place among the names of a query's, or -1.
func matchColumns(t *delta.Transaction, names []string) ([]int, error) {
	var columns []string
	for _, field := range t.Table.Schema.Fields {
		columns = append(columns, field.Name)
	}
	sources := slices.Repeat([]int{-1}, len(columns))
	var given []int
	for i, name := range names {
		column := slices.IndexFunc(columns, func(other string) bool { return strings.EqualFold(other, name) })
		if column < 0 || sources[column] >= 0 {
			advice := fault.Suggest(name, columns)
			return nil, fault.New(fault.Query, "the Delta table '%s' has no column %q%s", t.Table.Folder, name, advice)
		}
		sources[column], given = i, append(given, column)
	}
	return sources, t.CheckInsert(given)
}
