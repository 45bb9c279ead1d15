package delta

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"mrsql/internal/storage"
)

// references is the files that a log names, by their names in storage. The value is true if a retained version needs the file.
type references map[string]bool

// referencesSince finds which files are needed by the versions that the table has had from a time on.
func (s *Snapshot) referencesSince(ctx context.Context, fsys storage.FS, since time.Time) (references, error) {
	named := references{}
	err := s.Replay(ctx, func(action Action) error {
		switch add, remove := action.Add, action.Remove; {
		case add != nil:
			return named.note(s, add.Path, add.DeletionVector, true)
		case remove != nil:
			return named.note(s, remove.Path, remove.DeletionVector, remove.DeletionTimestamp > since.UnixMilli())
		default:
			return nil
		}
	})
	if err != nil {
		return nil, err
	}

	// Only the commits have the change files, and the tombstones that a checkpoint has let expire.
	for version := s.Version; version >= 0; version-- {
		commit, err := fsys.Stat(ctx, CommitName(s.Folder, version))
		if errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil {
			return nil, err
		}
		if commit.ModTime.Before(since.Add(-longestWrite)) {
			break // its files are old enough to go without being named
		}
		recent := commit.ModTime.After(since)
		err = ReadCommit(ctx, fsys, s.Folder, version, func(action Action) error {
			return named.noteCommitted(s, action, since, recent)
		})
		if err != nil {
			return nil, err
		}
	}
	return named, nil
}

// noteCommitted notes the file of an action that does not hold it in the table. One without a time has that of its commit.
func (r references) noteCommitted(s *Snapshot, action Action, since time.Time, recent bool) error {
	switch remove := action.Remove; {
	case action.Change != nil:
		return r.note(s, action.Change.Path, nil, recent)
	case remove == nil:
		return nil
	case remove.DeletionTimestamp == 0:
		return r.note(s, remove.Path, remove.DeletionVector, recent)
	default:
		return r.note(s, remove.Path, remove.DeletionVector, remove.DeletionTimestamp > since.UnixMilli())
	}
}

func (r references) note(s *Snapshot, uri string, deleted *DeletionVector, needed bool) error {
	name, err := s.Locate(uri)
	if err != nil {
		return err
	}
	r[name] = r[name] || needed
	if deleted == nil {
		return nil
	}

	name, err = deleted.Locate(s.Folder)
	if name != "" {
		r[name] = r[name] || needed
	}
	return err
}
