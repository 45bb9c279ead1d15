package delta

import (
	"cmp"
	"context"
	"errors"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// segment is the files that make up one version: a checkpoint, whose version is -1 if there is none, and the commits after it.
type segment struct {
	*listing
	version    int64
	checkpoint checkpoint
}

var (
	// errEnough ends a reading that has found what it was looking for.
	errEnough = errors.New("enough was read")
	// errCheckpoint marks the error of a checkpoint that cannot be read.
	errCheckpoint = errors.New("the checkpoint is damaged")
)

// head is the newest protocol and metadata that a reading has met.
type head struct {
	protocol *Protocol
	metadata *Metadata
}

func (h *head) take(action Action) {
	h.protocol = cmp.Or(h.protocol, action.Protocol)
	h.metadata = cmp.Or(h.metadata, action.Metadata)
}

// stopIfWhole returns errEnough once nothing is missing.
func (h *head) stopIfWhole() error {
	if h.protocol == nil || h.metadata == nil {
		return nil
	}
	return errEnough
}

// head reads back from the segment's version only as far as it must.
func (s *segment) head(ctx context.Context) (head, error) {
	var found head
	err := s.eachCommit(ctx, s.version, s.checkpoint.version+1, func(commit commitFile) error {
		err := commit.read(ctx, true, func(action Action) error {
			found.take(action)
			return nil
		})
		return cmp.Or(err, found.stopIfWhole())
	})
	if err == nil {
		err = s.headOfCheckpoint(ctx, &found)
	}
	if errors.Is(err, errEnough) {
		return found, nil
	}
	return head{}, err
}

// headOfCheckpoint returns errEnough if it completes what was found, and else the reason why not.
func (s *segment) headOfCheckpoint(ctx context.Context, found *head) error {
	err := s.readCheckpoint(ctx, headColumns, func(action Action) error {
		found.take(action)
		return found.stopIfWhole()
	})
	if err == nil {
		err = damaged(s.folder, "version %d has no protocol or no metadata", s.version)
	}
	if fault.KindOf(err) == fault.Data {
		return storage.Mark(err, errCheckpoint)
	}
	return err
}

// replay calls visit for the actions that no later one overrides. It reads only some columns of a checkpoint.
func (s *segment) replay(ctx context.Context, columns []string, visit func(Action) error) error {
	r := newReconciler(s.folder)
	err := s.eachCommit(ctx, s.version, s.checkpoint.version+1, func(commit commitFile) error {
		return commit.read(ctx, false, func(action Action) error {
			holds, err := r.ofCommit(action, commit.version)
			if !holds {
				return err
			}
			return visit(action)
		})
	})
	if err != nil {
		return err
	}
	return s.readCheckpoint(ctx, columns, func(action Action) error {
		if !r.ofCheckpoint(action) {
			return nil
		}
		return visit(action)
	})
}
