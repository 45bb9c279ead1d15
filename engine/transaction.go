package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"mrsql/catalog"
	"mrsql/exec/write"
	"mrsql/internal/delta"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql"
)

// A change of a Delta table is beginDelta or beginModify, a deferred End, any number of writeDelta and of the
// transaction's Remove, and commitDelta.

// beginDelta starts a transaction on the version of a table that the statement has read.
func (s *statement) beginDelta(ctx context.Context, table *catalog.Table, intent delta.Intent) (*delta.Transaction, error) {
	if table.Delta.Pinned {
		return nil, fault.New(fault.Query, "an earlier version of %s cannot be changed; name the table without one", table.Delta.Folder)
	}
	snapshot, err := delta.Open(ctx, s.env.FS, table.Delta.Folder, table.Delta.Version)
	if err != nil {
		return nil, err
	}
	return delta.Begin(s.env.FS, snapshot, intent)
}

// beginModify is beginDelta for an UPDATE, a DELETE or a MERGE, whose clauses the table must allow.
func (s *statement) beginModify(ctx context.Context, m *logical.Modify) (*delta.Transaction, error) {
	intent := delta.Append
	if slices.ContainsFunc(m.Clauses, func(c logical.Clause) bool { return c.Action != logical.InsertRow }) {
		intent = delta.Rewrite
	}
	t, err := s.beginDelta(ctx, m.Table, intent)
	if err != nil {
		return nil, err
	}
	t.ReadsRows = true
	for _, clause := range m.Clauses {
		check := t.CheckUpdate
		if clause.Action == logical.InsertRow {
			check = t.CheckMergeInsert
		}
		if err := check(clause.Assigned); err != nil {
			t.End(ctx)
			return nil, err
		}
	}
	return t, nil
}

// writeDelta writes a query's rows as data files of a transaction, and counts them in s.outcome.Rows. The query has all
// the table's columns, in their order. Its rows are cast, checked against the table's rules and sorted into partitions here.
func (s *statement) writeDelta(ctx context.Context, t *delta.Transaction, q *logical.Query) error {
	sources := make([]int, len(q.Output))
	for i := range sources {
		sources[i] = i
	}
	return s.writeDeltaRows(ctx, t, q, sources, "")
}

// writeDeltaRows is writeDelta for a query whose columns are as in sql.DeltaRows.
func (s *statement) writeDeltaRows(ctx context.Context, t *delta.Transaction, q *logical.Query, sources []int, compression string) error {
	rules, err := t.Rules()
	if err != nil {
		return err
	}
	rows, err := sql.DeltaRows(ctx, q, sources, rules)
	if err != nil {
		return err
	}
	return s.execute(ctx, rows, rows.Fields(), 0, func([]types.Field) (format.Writer, error) {
		return write.NewDeltaFiles(ctx, s.env, t, compression)
	})
}

// commitDelta commits a transaction. If another writer has overtaken it, the error starts the statement again.
func (s *statement) commitDelta(ctx context.Context, t *delta.Transaction, operation delta.Operation) error {
	if err := s.env.MayPublish(); err != nil {
		return err
	}
	s.settled = true
	version, err := t.Commit(ctx, operation)
	if errors.Is(err, delta.ErrConflict) {
		return s.yield(ctx, t.Table.Folder, err)
	} else if err != nil {
		return err
	}
	if err := t.Checkpoint(ctx, version); err != nil {
		s.env.Inform(fmt.Sprintf("version %d is committed, but has no checkpoint: %v", version, err))
	}
	return nil
}

// yield prepares the next attempt of a statement that lost a race. Those that lost take turns, lest they overtake each
// other without end. A turn is no condition for a commit, so the attempt goes ahead where none can be had.
func (s *statement) yield(ctx context.Context, folder string, conflict error) error {
	if s.overtaken == mostOvertaken {
		return conflict
	}
	s.overtaken++
	s.settled = false
	if s.turn == nil {
		_ = s.takeTurn(ctx, folder)
	}
	s.forgetTables()
	return errTurnTaken
}
