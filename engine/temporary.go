package engine

import (
	"context"

	"mrsql/catalog/temporary"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

func (s *statement) createTableAs(ctx context.Context, c *logical.CreateTableAs) error {
	how := creation{replace: c.Replace, ifNotExists: c.IfNotExists}
	if proceed, err := how.allows(definition{name: c.Name}, s.defined); !proceed {
		s.settled = true
		return err
	}
	var draft *temporary.Draft
	err := s.execute(ctx, c.Query, c.Query.Fields(), 0, func(fields []types.Field) (_ format.Writer, err error) {
		draft, err = temporary.Create(c.Name, fields, s.env.FS)
		return draft, err
	})
	if err != nil {
		return err
	}
	return s.conn.session.define(definition{name: c.Name, rows: newSharedRows(draft.Table())}, how, s.defined)
}

// seeDefinitions takes the statement's snapshot of the session, which end releases. A statement that changes a
// temporary table first waits for the others that do, so that it starts from their result.
func (s *statement) seeDefinitions(ctx context.Context, below definitions) (end func(), err error) {
	session := &s.conn.session
	s.defined, err = session.snapshot(below)
	target, changes := s.parsed.Target()
	if err != nil || !changes || !s.defined.table(target.Name).mayBeTemporary() {
		return s.defined.release, err
	}

	s.defined.release()
	endTurn, err := session.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	s.defined, err = session.snapshot(below)
	if err != nil {
		endTurn()
		return nil, err
	}
	return func() {
		endTurn()
		s.defined.release()
	}, nil
}

// refuseFileOfTemporary keeps rows that are meant for CREATE TEMP TABLE t (…) out of a file that is also named t.
func (s *statement) refuseFileOfTemporary() error {
	target, _ := s.parsed.Target()
	if !s.defined.table(target.Name).mayBeTemporary() {
		return nil
	}
	s.settled = true
	return fault.New(fault.Query, "%s was created as TEMP, but a file or folder has its name, and would get the new rows; "+
		"leave out TEMP if it should, or choose another name", target.Name)
}

func (s *statement) insertIntoTemporary(ctx context.Context, i *logical.Insert) error {
	old := s.defined.table(i.Table.Name)
	var draft *temporary.Draft
	err := s.execute(ctx, i.Query, i.Query.Fields(), 0, func(fields []types.Field) (_ format.Writer, err error) {
		draft, err = old.temporary().Append(ctx, types.Of(fields), s.env.FS)
		return draft, err
	})
	if err != nil {
		return err
	}
	if err := s.conn.session.advance(old, draft.Table()); err != nil {
		return err
	}
	s.noteRows("INSERT", i.Table.Name)
	return nil
}

func (s *statement) modifyTemporary(ctx context.Context, m *logical.Modify) error {
	// No other process can read the table.
	s.request.here = true
	old := s.defined.table(m.Table.Name)
	changes := &temporaryChanges{modify: m}
	err := s.execute(ctx, m.Query, m.Query.Fields(), 0, func(fields []types.Field) (_ format.Writer, err error) {
		changes.Writer = format.Batches(types.Of(fields), changes.apply)
		changes.editor, err = old.temporary().Edit(ctx, types.Of(fields[m.FirstValue():]), s.env.FS)
		return changes, err
	})
	if err != nil {
		return err
	}
	if err := s.conn.session.advance(old, changes.editor.Table()); err != nil {
		return err
	}
	s.noteRows(m.Verb, m.Table.Name)
	return nil
}

// temporaryChanges is the draft that takes the rows of a Modify's query for a temporary table.
type temporaryChanges struct {
	format.Writer
	modify *logical.Modify
	editor *temporary.Editor
}

func (c *temporaryChanges) apply(b *vector.Batch) (err error) {
	values := &vector.Batch{Len: b.Len, Columns: b.Columns[c.modify.FirstValue():]}
	for row, word := range b.Columns[c.modify.ActionOutput()].Words {
		action := logical.Action(word)
		if action == logical.InsertRow {
			err = c.editor.KeepRest()
		} else {
			err = c.editor.Remove(b.Columns[0].Words[row])
		}
		if err == nil && action != logical.DeleteRow {
			err = c.editor.Add(values, row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *temporaryChanges) Close() error { return c.editor.Close() }

func (c *temporaryChanges) Discard() { c.editor.Discard() }
