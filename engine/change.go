package engine

import (
	"context"

	"mrsql/internal/fault"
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
	if s.isOneFile(i.Table) {
		return s.insertIntoFile(ctx, i)
	}

	return fault.New(fault.Query, "INSERT cannot write to %s, as it takes the name of one file, a folder or a Delta table; "+
		"for a glob or a list, name the file that is to get the rows, or the folder, which gets a new file", i.Table.Name)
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
func (s *statement) reportInsert(path string) { s.reportRows("INSERT", path) }

// reportModify tells of a Modify that is done, whose changes s.outcome.Rows counts.
func (s *statement) reportModify(m *logical.Modify, path string) { s.reportRows(m.Verb, path) }

// reportRows tells of rows that a statement has committed to files.
func (s *statement) reportRows(verb, path string) {
	s.noteRows(verb, path)
	s.committed(path, s.describeRows(verb, path))
}

// noteRows gives the notice that counts a statement's rows, unless the caller shows that count itself.
func (s *statement) noteRows(verb, table string) {
	if !s.request.NoCountNotice {
		s.env.Inform(s.describeRows(verb, table))
	}
}

func (s *statement) describeRows(verb, table string) string {
	done := map[string]string{
		"COPY": " written to ", "INSERT": " inserted into ", "UPDATE": " updated in ", "DELETE": " deleted from ", "MERGE": " merged into ",
	}
	return count(s.outcome.Rows, "row") + done[verb] + table
}

// reportUpkeep tells of a change of files that leaves the rows as they were.
func (s *statement) reportUpkeep(path, message string) {
	s.env.Inform(message)
	s.committed(path, message)
}

func (s *statement) committed(path, message string) {
	if s.request.Committed != nil {
		s.request.Committed(Write{Path: path, Rows: s.outcome.Rows, Message: message})
	}
}
