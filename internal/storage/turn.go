package storage

import (
	"context"
	"errors"
	"io/fs"
	"sync"

	"mrsql/internal/fault"
)

// Turn is one writer's right to change a file or a folder. All that lies in the partitions of a folder
// shares that folder's turn.
type Turn struct {
	name   string
	forget func()

	// mu keeps Abandon from ending the turn in the middle of a commit.
	mu   sync.Mutex
	lock Lock
}

// TakeTurn waits for the other writers of a name, and finishes what a killed one has committed.
func TakeTurn(ctx context.Context, fsys FS, name string) (*Turn, error) {
	lock, folders, err := lockOutermost(ctx, fsys, append(enclosing(name), name))
	if err != nil {
		return nil, err
	}
	t := &Turn{name: name, lock: lock}
	t.forget = OnAbandon(t.release)
	for _, folder := range folders {
		if err := lock.Finish(ctx, folder); err != nil {
			t.End()
			return nil, err
		}
	}
	return t, nil
}

// lockOutermost locks the first of some nested names that may be locked, and returns the names from that one on.
func lockOutermost(ctx context.Context, fsys FS, names []string) (Lock, []string, error) {
	for {
		lock, err := fsys.Lock(ctx, names[0])
		forbidden := fault.KindOf(err) == fault.Denied || errors.Is(err, fs.ErrPermission)
		if !forbidden || len(names) == 1 {
			return lock, names, err
		}
		names = names[1:]
	}
}

// Commit calls a draft's commit, and moves what that has staged into place.
func (t *Turn) Commit(ctx context.Context, commit func() error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lock == nil {
		return ErrAbandoned
	}
	if err := t.lock.Check(); err != nil {
		return err
	}
	if err := commit(); err != nil {
		return err
	}
	if err := t.lock.Finish(context.WithoutCancel(ctx), t.name); err != nil {
		const advice = "mrsql reads the new rows, and its next write there moves them into place"
		return fault.New(fault.Resource, "the write to %s is committed, but not finished: %w; %s", t.name, err, advice)
	}
	return nil
}

// End lets the next writer in.
func (t *Turn) End() {
	t.release()
	t.forget()
}

func (t *Turn) release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lock != nil {
		release(t.lock)
		t.lock = nil
	}
}
