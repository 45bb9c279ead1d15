package storage

import (
	"context"
	"io/fs"
)

// Conditional is a Draft whose store can tie its commit to the version that it replaces.
type Conditional interface {
	// Require makes Commit fail with an error that is fs.ErrExist unless the target has this Info.Version.
	Require(version string)
}

// CommitOver commits a draft that replaces a file. It fails with an error that is fs.ErrExist if that is no longer as old has it.
func CommitOver(ctx context.Context, fsys FS, draft Draft, old Info) error {
	now, err := fsys.Stat(ctx, old.Name)
	if err != nil {
		return err
	}
	if now.Version != old.Version {
		return fs.ErrExist
	}
	if conditional, is := draft.(Conditional); is {
		conditional.Require(old.Version)
	}
	return draft.Commit()
}
