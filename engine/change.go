package engine

import (
	"context"
	"slices"

	"mrsql/exec/spark"
	"mrsql/exec/write"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// insert carries out an INSERT, by the kind of its table.
func (s *statement) insert(ctx context.Context, i *logical.Insert) error {
	if i.Table.Temporary {
		return s.insertIntoTemporary(ctx, i)
	}
	if err := s.refuseFileOfTemporary(); err != nil {
		return err
	}

	if i.Table.Delta != nil {
		return s.insertDelta(ctx, i)
	}
	if isFolder, err := s.isFolder(ctx, i.Table.Sources...); err != nil {
		return err
	} else if isFolder {
		return s.insertIntoFolder(ctx, i)
	}

	return fault.New(fault.Query, "INSERT cannot write to %s", i.Table.Name)
}

// modify carries out an UPDATE, a DELETE or a MERGE, by the kind of its table.
func (s *statement) modify(ctx context.Context, m *logical.Modify) error {
	if m.Table.Temporary {
		return s.modifyTemporary(ctx, m)
	}
	if m.Verb == "MERGE" {
		if err := s.refuseFileOfTemporary(); err != nil {
			return err
		}
	}

	if m.Table.Delta != nil {
		return s.modifyDelta(ctx, m)
	}

	return s.modifyFile(ctx, m)
}

// reportInsert tells of an INSERT that is done, whose rows s.outcome.Rows counts.
func (s *statement) reportInsert(table string) {
	s.env.Inform(count(s.outcome.Rows, "row") + " inserted into " + table)
}

// reportModify tells of a Modify that is done, whose changes s.outcome.Rows counts.
func (s *statement) reportModify(m *logical.Modify, table string) {
	done := map[string]string{"UPDATE": " updated in ", "DELETE": " deleted from ", "MERGE": " merged into "}
	s.env.Inform(count(s.outcome.Rows, "row") + done[m.Verb] + table)
}

func (s *statement) modifyFile(ctx context.Context, m *logical.Modify) error {
	// The rewriter does the same to every row that it is given.
	if len(m.Clauses) != 1 || m.Clauses[0].Action == logical.InsertRow {
		return fault.New(fault.Query, "MERGE into the file %s takes one clause, which updates or deletes", m.Table.Name)
	}
	if s.onCluster() {
		return fault.New(fault.Query, "UPDATE and DELETE rewrite one file, and %w", spark.ErrLocal)
	}
	for _, name := range m.Table.Paths() {
		if s.conn.options.SchemeOf(name) == "s3" {
			return fault.New(fault.Query, "%s is on S3, where UPDATE and DELETE change no file; "+
				"write the new rows with COPY … (OVERWRITE)", name)
		}
	}
	err := s.execute(ctx, m.Query, m.Query.Fields(), 0, func([]types.Field) (format.Writer, error) {
		draft, err := write.Modify(ctx, s.env.FS, s.catalog, m)
		if err == nil && !slices.Equal(m.Table.Paths(), []string{s.locked}) {
			draft.Discard()
			return nil, fault.New(fault.Data, "%s changed while it was being locked; run the statement again", m.Table.Name)
		}
		return draft, err
	})
	if err != nil {
		return err
	}
	s.reportModify(m, s.locked)
	return nil
}
