package engine

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"mrsql/exec/write"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/storage"
	"mrsql/plan/logical"
)

const (
	// patientAttempts is how often a reader is overtaken before it has the writers wait for it.
	patientAttempts = 3
	// mostOvertaken ends a statement that cannot do that.
	mostOvertaken = 100
)

// errTurnTaken ends an attempt that read its target before it had its turn.
var errTurnTaken = errors.New("the statement must read its tables again")

// takeTurn waits for the other writers of a name, and forgets what was read before.
func (s *statement) takeTurn(ctx context.Context, name string) (err error) {
	s.letWritersIn()
	s.turn, err = storage.TakeTurn(ctx, s.conn.fs, name)
	s.forgetTables()
	return err
}

func (s *statement) endTurn() {
	s.letWritersIn()
	if s.turn != nil {
		s.turn.End()
		s.turn = nil
	}
}

func (s *statement) letWritersIn() {
	if s.held != nil {
		_ = s.held.Close() // nothing was written under it
		s.held = nil
	}
}

func (s *statement) forgetTables() {
	s.catalog.Forget()
	for _, snapshot := range s.snapshots {
		snapshot.Reset()
	}
}

// takeTurnToModify takes the turn of an UPDATE or a DELETE before anything is read from its file. A
// target that is not one file is left for the binder to refuse, with its place in the SQL.
func (s *statement) takeTurnToModify(ctx context.Context) error {
	ref, modifies := s.parsed.Target()
	if !modifies || s.turn != nil {
		return nil
	}
	names, err := s.catalog.Locate(ctx, ref)
	if err != nil && fault.KindOf(err) != fault.Query {
		return err
	} else if len(names) != 1 {
		return nil
	}
	s.locked = names[0]
	if err := s.takeTurn(ctx, s.locked); err != nil {
		return err
	}

	// In a partitioned folder, the writer before may have given the file another name.
	if table := storage.TableOf(s.locked); table != s.locked {
		names, err = s.catalog.Locate(ctx, ref)
		if len(names) == 1 && storage.TableOf(names[0]) == table {
			s.locked = names[0]
		}
	}
	return err
}

// takeTurnToCopy takes the turn of a COPY that reads the table it writes. Any other needs it only to commit.
func (s *statement) takeTurnToCopy(ctx context.Context, c *logical.Copy) error {
	if s.turn != nil || !needsTurn(c) || storage.IsWeb(c.Path) {
		return nil
	}
	reads, err := s.readsTable(ctx, storage.TableOf(c.Path))
	if err != nil || !reads {
		return err
	}
	if err := s.takeTurn(ctx, c.Path); err != nil {
		return err
	}
	return errTurnTaken
}

// needsTurn is false for a new file outside any partition, which its commit alone keeps from other writers.
func needsTurn(c *logical.Copy) bool {
	return c.Overwrite || len(c.PartitionBy) > 0 || storage.TableOf(c.Path) != c.Path
}

// readsTable reports whether the statement may have read a file or a partitioned folder, by whatever name.
func (s *statement) readsTable(ctx context.Context, table string) (bool, error) {
	files, names := s.catalog.Inputs()
	if len(names) == 0 {
		return false, nil
	}
	target, err := s.conn.fs.Stat(ctx, table)
	if isOutOfReach(err) {
		return false, nil
	} else if err != nil || target.Stream {
		return false, err
	}
	if target.IsDir {
		return s.readsFolder(ctx, target, files, names)
	}
	return s.readsFile(ctx, target, files)
}

func (s *statement) readsFile(ctx context.Context, target storage.Info, files []storage.Info) (bool, error) {
	for _, file := range files {
		if isSame(file, target) {
			return true, nil
		}
		if file.Identity == "" {
			continue
		}
		// A file that has been replaced since may have been the target, under another name.
		now, err := s.conn.fs.Stat(ctx, file.Name)
		if err != nil && !isOutOfReach(err) {
			return false, err
		}
		if err == nil && now.Version != file.Version {
			return true, nil
		}
	}
	return false, nil
}

func (s *statement) readsFolder(ctx context.Context, target storage.Info, files []storage.Info, names []string) (bool, error) {
	for _, file := range files {
		if folder := storage.TableOf(file.Name); folder != file.Name {
			names = append(names, folder)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		input, err := s.conn.fs.Stat(ctx, storage.TableOf(name))
		if err != nil && !isOutOfReach(err) {
			return false, err
		}
		if err == nil && isSame(input, target) {
			return true, nil
		}
	}
	return false, nil
}

func isOutOfReach(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, storage.ErrUnlisted) ||
		fault.KindOf(err) == fault.Denied
}

// isSame goes by the last part of a remote name, which may be relative or a URL. A false match costs only a wait.
func isSame(a, b storage.Info) bool {
	if a.Remote && b.Remote {
		return path.Base(a.Name) == path.Base(b.Name) || a.Name == "." || b.Name == "."
	}
	return path.Clean(a.Name) == path.Clean(b.Name) || a.Identity != "" && a.Identity == b.Identity
}

// turnDraft is a draft that commits in its turn. Only that of a COPY may have yet to take it.
type turnDraft struct {
	write.Draft
	ctx       context.Context
	statement *statement
	copy      *logical.Copy
}

func (s *statement) inTurn(ctx context.Context, c *logical.Copy, w format.Writer) format.Writer {
	draft, isDraft := w.(write.Draft)
	if !isDraft || !needsTurn(c) {
		return w
	}
	return turnDraft{Draft: draft, ctx: ctx, statement: s, copy: c}
}

func (d turnDraft) BufferSize() int64 { return format.BufferSize(d.Draft) }

func (d turnDraft) Close() error {
	s := d.statement
	if s.turn == nil {
		err := s.takeTurn(d.ctx, d.copy.Path)
		unlockable := errors.Is(err, errors.ErrUnsupported) || errors.Is(err, fs.ErrPermission)
		if unlockable && len(d.copy.PartitionBy) == 0 {
			return d.Draft.Close() // one file appears in one step anyway
		} else if err != nil {
			return err
		}
	}
	return s.turn.Commit(d.ctx, d.Draft.Close)
}

// overtakenError says that a folder was committed to while it was being listed.
type overtakenError struct{ folder string }

func (e overtakenError) Error() string {
	return e.folder + " keeps changing while it is being read; run the query again"
}

// checkSnapshots fails unless the files that were listed are one state of each folder. From here on,
// reading a file that has been replaced is an error of its own.
func (s *statement) checkSnapshots(ctx context.Context) error {
	for _, snapshot := range s.snapshots {
		folder, err := snapshot.Changed(ctx)
		if err != nil {
			return err
		}
		if folder != "" {
			return overtakenError{folder}
		}
	}
	return nil
}

// startOver prepares another attempt, and reports true, if a failure may be the doing of another writer.
func (s *statement) startOver(ctx context.Context, failure error) bool {
	if errors.Is(failure, errTurnTaken) {
		return true
	}
	if s.settled || ctx.Err() != nil || s.overtaken == mostOvertaken {
		return false
	}
	cause, changed := errors.AsType[overtakenError](failure)
	if !changed {
		cause, changed = errors.AsType[overtakenError](s.checkSnapshots(ctx))
	}
	if !changed {
		return false
	}
	s.overtaken++
	if s.overtaken >= patientAttempts {
		s.holdWriters(ctx, storage.TableOf(cause.folder))
	}
	s.forgetTables()
	return true
}

// holdWriters locks a local folder, if it can. A statement has one lock at a time, so none waits for
// another in a circle. A remote lock is a write, which is not for a reader to make.
func (s *statement) holdWriters(ctx context.Context, folder string) {
	if s.turn != nil || s.held != nil {
		return
	}
	info, err := s.conn.fs.Stat(ctx, folder)
	if err != nil || info.Remote {
		return
	}
	if lock, err := s.conn.fs.Lock(ctx, folder); err == nil {
		s.held = lock
	}
}
