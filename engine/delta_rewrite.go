package engine

import (
	"context"
	"slices"

	"mrsql/catalog"
	"mrsql/exec/write"
	"mrsql/internal/delta"
	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

const (
	// bitmapShare is the part of a statement's memory that may mark the changed rows of the files being rewritten.
	bitmapShare = 16
	// smallFile is well below the size at which a writer starts another file, so one OPTIMIZE leaves little to the next.
	smallFile = write.DeltaFileBytes / 4
)

// modifyDelta stages a statement's changes, writes the new rows, and copies the other rows of the files that
// held a changed one. That last part is the large one, and is a bare scan: no join, sort or shuffle.
func (s *statement) modifyDelta(ctx context.Context, m *logical.Modify) error {
	t, err := s.beginModify(ctx, m)
	if err != nil {
		return err
	}
	defer t.End(ctx)
	changes, err := write.NewDeltaChanges(m, s.env.FS)
	if err != nil {
		return err
	}
	defer changes.Discard()

	err = s.execute(ctx, m.Query, m.Query.Fields(), 0, func([]types.Field) (format.Writer, error) { return changes, nil })
	if err != nil {
		return err
	}
	outcome := s.outcome
	if err := s.writeNewRows(ctx, t, m, changes); err != nil {
		return err
	}
	copied, err := s.copyUnchanged(ctx, t, changes)
	if err != nil {
		return err
	}
	s.outcome = outcome

	if err := s.commitDelta(ctx, t, modifyOperation(m.Verb, t, changes, copied)); err != nil {
		return err
	}
	s.reportModify(m, t.Table.Folder)
	return nil
}

// writeNewRows writes the updated and inserted rows, which the table's rules are checked on.
func (s *statement) writeNewRows(ctx context.Context, t *delta.Transaction, m *logical.Modify, changes *write.DeltaChanges) error {
	if changes.Count(logical.UpdateRow)+changes.Count(logical.InsertRow) == 0 {
		return nil
	}
	rules, err := t.Rules()
	if err != nil {
		return err
	}
	q := allRows(s.catalog.Staged(changes.NewRows()), 1+len(m.Set))
	clause := q.Columns.Ref(q.Output[0])
	q.Output, q.Names = slices.Clone(q.Output[1:]), q.Names[1:]
	for position, column := range rules.Columns {
		if column.Generated == "" {
			continue
		}
		if err := keepIfAssigned(q, m, clause, position); err != nil {
			return err
		}
	}

	// No other process can read what was staged.
	defer func(here bool) { s.request.here = here }(s.request.here)
	s.request.here = true
	return s.writeDelta(ctx, t, q)
}

// keepIfAssigned makes a generated column NULL, which has it computed anew, in the rows of clauses that give it no value.
func keepIfAssigned(q *logical.Query, m *logical.Modify, clause *expr.Expr, position int) error {
	given := q.Columns.Ref(q.Output[position])
	value := expr.NewConst(types.NullValue(given.Type))
	for i, c := range m.Clauses {
		if !slices.Contains(c.Assigned, position) {
			continue
		}
		chosen, err := expr.NewCall("=", clause, expr.NewConst(types.IntValue(int64(i))))
		if err != nil {
			return err
		}
		value, err = expr.NewCase(chosen, given, value)
		if err != nil {
			return err
		}
	}
	q.Output[position] = q.Columns.Add(given.Name, given.Type)
	q.Root = &logical.Project{Input: q.Root, Columns: []logical.Assignment{{ID: q.Output[position], Expr: value}}}
	return nil
}

// copyUnchanged replaces the files that hold a changed row by their other rows, and counts those.
func (s *statement) copyUnchanged(ctx context.Context, t *delta.Transaction, changes *write.DeltaChanges) (copied int64, err error) {
	for _, files := range changes.Group(s.env.Memory.Limit() / bitmapShare) {
		unchanged, bytes, err := changes.Unchanged(ctx, files)
		if err != nil {
			return 0, err
		}
		s.env.Memory.Reserve(bytes)
		err = s.rewriteFiles(ctx, t, unchanged)
		s.env.Memory.Release(bytes)
		if err != nil {
			return 0, err
		}
		copied += s.outcome.Rows
	}
	return copied, nil
}

// modifyOperation names its metrics as Spark does.
func modifyOperation(verb string, t *delta.Transaction, changes *write.DeltaChanges, copied int64) delta.Operation {
	updated, deleted := changes.Count(logical.UpdateRow), changes.Count(logical.DeleteRow)
	added, removed := int64(len(t.Added())), int64(len(changes.Files()))
	metrics := map[string]int64{"numCopiedRows": copied, "numAddedFiles": added, "numRemovedFiles": removed}
	switch verb {
	case "UPDATE":
		metrics["numUpdatedRows"] = updated
	case "DELETE":
		metrics["numDeletedRows"] = deleted
	default:
		metrics = map[string]int64{
			"numTargetRowsUpdated": updated, "numTargetRowsDeleted": deleted, "numTargetRowsInserted": changes.Count(logical.InsertRow),
			"numTargetRowsCopied": copied, "numTargetFilesAdded": added, "numTargetFilesRemoved": removed,
		}
	}
	return delta.Operation{Name: verb, Metrics: metrics}
}

// optimize writes the small files of each partition again, as large ones.
func (s *statement) optimize(ctx context.Context, o *logical.Optimize) error {
	t, err := s.beginDelta(ctx, o.Table, delta.Compact)
	if err != nil {
		return err
	}
	defer t.End(ctx)
	files := o.Table.Compactable(smallFile)
	if len(files) == 0 {
		s.env.Inform("nothing to compact in " + t.Table.Folder)
		return nil
	}
	if err := s.rewriteFiles(ctx, t, o.Table.Keep(files)); err != nil {
		return err
	}

	added, removed := int64(len(t.Added())), int64(len(files))
	metrics := map[string]int64{"numAddedFiles": added, "numRemovedFiles": removed}
	if err := s.commitDelta(ctx, t, delta.Operation{Name: "OPTIMIZE", Metrics: metrics}); err != nil {
		return err
	}
	s.outcome.Rows = 0
	s.reportUpkeep(t.Table.Folder, count(removed, "file")+" of "+t.Table.Folder+" compacted into "+count(added, "file"))
	return nil
}

// rewriteFiles has a transaction replace the files of a table, which are in the order of their partitions, by
// the rows that a scan gives. Those were checked against the rules when they were first written.
func (s *statement) rewriteFiles(ctx context.Context, t *delta.Transaction, table *catalog.Table) error {
	q := allRows(table, table.FilenamePosition())
	err := s.execute(ctx, q, q.Fields(), 0, func([]types.Field) (format.Writer, error) {
		return write.NewDeltaFiles(ctx, s.env, t, "")
	})
	if err != nil {
		return err
	}

	left := make(map[string]bool, len(table.Files))
	for _, name := range table.Paths() {
		left[name] = true
	}
	err = t.Table.Files(ctx, func(file *delta.Add) error {
		name, err := t.Table.Locate(file.Path)
		if left[name] {
			delete(left, name)
			t.Remove(file)
		}
		return err
	})
	if err == nil && len(left) > 0 {
		return fault.New(fault.Data, "the Delta table '%s' was replaced meanwhile; run the statement again", t.Table.Folder)
	}
	return err
}

// allRows returns the query of a table's first columns.
func allRows(table *catalog.Table, columns int) *logical.Query {
	scan := &logical.Scan{Table: table}
	q := &logical.Query{Root: scan, Columns: &logical.Columns{}}
	for position, column := range table.Columns[:columns] {
		id := q.Columns.Add(column.Name, column.Type)
		scan.Positions, scan.IDs = append(scan.Positions, position), append(scan.IDs, id)
		q.Output, q.Names = append(q.Output, id), append(q.Names, column.Name)
	}
	return q
}
