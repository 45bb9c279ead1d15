package engine

import (
	"context"
	"slices"
	"unsafe"

	"mrsql/catalog"
	"mrsql/exec"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/memory"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// runAhead runs a query whose rows the binder needs. It is a part of the attempt, so a guess that it disproves
// starts the statement again.
func (s *statement) runAhead(ctx context.Context, q *logical.Query) ([][]types.Value, error) {
	tables := tablesOf(q.Root, map[*logical.Shared]bool{})
	readsFiles := slices.ContainsFunc(tables, func(t *catalog.Table) bool { return !t.Local })
	kept := keptRows{most: s.trees.most / 4}
	out := format.Batches(q.Columns.Types(q.Output), kept.add)

	defer func() { s.outcome.Plan = nil }()
	err := s.plan(q, 0)
	if err != nil {
		return nil, err
	}
	if readsFiles {
		_, err = s.runPlan(ctx, &rowCounter{Writer: out})
	} else {
		_, err = exec.Run(ctx, s.outcome.Plan, exec.Env{Env: s.env, Catalog: s.catalog}, out)
	}
	if err != nil {
		return nil, err
	}
	return kept.rows, s.trees.growTo(s.trees.bytes + kept.bytes)
}

// keptRows is a result as values, of at most so many bytes.
type keptRows struct {
	rows        [][]types.Value
	bytes, most int64
}

func (k *keptRows) add(b *vector.Batch) error {
	for i := range b.Len {
		row := make([]types.Value, len(b.Columns))
		for j, column := range b.Columns {
			row[j] = column.Value(i)
			k.bytes += int64(unsafe.Sizeof(row[j])) + int64(len(row[j].Text))
		}
		if k.bytes > k.most {
			return fault.New(fault.TooLarge, "the values that this statement is planned from take over %s; raise --memory",
				memory.FormatSize(k.most))
		}
		k.rows = append(k.rows, row)
	}
	return nil
}
