package delta

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"mrsql/internal/format"
	"mrsql/internal/format/parquet"
	"mrsql/internal/memory"
	"mrsql/internal/vector"
)

// A checkpoint has a column for each kind of action. A reading takes one of these sets.
var (
	headColumns  = []string{"protocol", "metaData"}
	fileColumns  = []string{"add", "sidecar"}
	stateColumns = []string{"add", "remove", "txn", "domainMetadata", "sidecar"}
)

// readCheckpoint calls visit for the actions of the segment's checkpoint, if it has one, and perhaps for more kinds than were asked for.
func (s *segment) readCheckpoint(ctx context.Context, columns []string, visit func(Action) error) error {
	var sidecars []string
	for _, part := range s.checkpoint.parts {
		err := s.readCheckpointFile(ctx, part, columns, func(action Action) error {
			if action.Sidecar == nil {
				return visit(action)
			}
			name, err := locate(logName(s.folder, "_sidecars"), action.Sidecar.Path)
			// A sidecar is always in the table's own log, wherever that was when the checkpoint was written.
			sidecars = append(sidecars, logName(s.folder, "_sidecars/"+path.Base(name)))
			return err
		})
		if err != nil {
			return s.explainMissing(err)
		}
	}
	if !slices.Contains(columns, "sidecar") {
		return nil
	}
	for _, sidecar := range sidecars {
		if err := s.readParquet(ctx, sidecar, columns, visit); err != nil {
			return s.explainMissing(err)
		}
	}
	return nil
}

func (l *listing) readCheckpointFile(ctx context.Context, name string, columns []string, visit func(Action) error) error {
	if strings.HasSuffix(name, ".json") {
		return jsonLines{folder: l.folder, name: name, withoutFiles: !slices.Contains(columns, "add")}.read(ctx, l.fsys, visit)
	}
	return l.readParquet(ctx, name, columns, visit)
}

func (l *listing) readParquet(ctx context.Context, name string, columns []string, visit func(Action) error) (err error) {
	info, err := l.stat(ctx, name)
	if err != nil {
		return err
	}
	fields, footer, err := parquet.Inspect(ctx, l.fsys, info)
	if err != nil {
		return err
	}
	rows := newCheckpointRows(info, footer, fields, columns)
	if len(rows.actions) == 0 {
		return nil
	}

	// A snapshot may outlive the query that opened it, so the few pages that are read at a time have a budget of their own.
	account, err := memory.NewPool(memory.MinBudget).Admit(ctx)
	if err != nil {
		return err
	}
	defer account.Close()
	scan := parquet.NewScan(format.Env{FS: l.fsys, Memory: account, Threads: 1}.Quiet(), rows.request)
	defer func() { err = errors.Join(err, scan.Close()) }()

	return eachBatch(ctx, scan.NewReader(), func(batch *vector.Batch) error {
		for row := range batch.Len {
			action, err := rows.decode(batch, row)
			if err != nil {
				return damaged(l.folder, "a row of %s is not an action: %v", path.Base(name), err)
			}
			if err := visit(action); err != nil {
				return err
			}
		}
		return nil
	})
}

func eachBatch(ctx context.Context, reader format.Reader, visit func(*vector.Batch) error) error {
	for {
		_, claimed, err := reader.Claim(ctx)
		if !claimed || err != nil {
			return err
		}
		if err := eachBatchOfSplit(ctx, reader, visit); err != nil {
			return err
		}
	}
}

func eachBatchOfSplit(ctx context.Context, reader format.Reader, visit func(*vector.Batch) error) error {
	for ctx.Err() == nil {
		batch, err := reader.Next()
		if batch == nil || err != nil {
			return err
		}
		if err := visit(batch); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}
