package s3

import (
	"context"
	"io"
	"maps"
	"net/http"
	"slices"

	"github.com/minio/minio-go/v7"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

func (s *store) State(ctx context.Context, folder string) (storage.FolderState, error) {
	o, err := s.object(folder)
	if fault.KindOf(err) == fault.Denied {
		return storage.FolderState{}, nil
	} else if err != nil {
		return storage.FolderState{}, err
	}
	journal, err := s.readJournal(ctx, o)
	if err != nil || journal.ID != "" {
		// Staged objects stay for as long as their journal does, so all of it is pending.
		return storage.FolderState{Version: journal.ID, Pending: journal}, err
	}

	success, err := s.client.StatObject(ctx, o.bucket, o.child(storage.Success).key, minio.StatObjectOptions{})
	if isAbsent(err) {
		return storage.FolderState{}, nil
	} else if err != nil {
		return storage.FolderState{}, s.failure("read", o, err)
	}
	// All empty objects have one ETag, and times are in seconds.
	return storage.FolderState{Version: success.UserMetadata[writeIDKey] + success.LastModified.String()}, nil
}

// isAbsent reports whether an object is missing. Without the right to list, S3 says so with a 403.
func isAbsent(err error) bool {
	return statusOf(err) == http.StatusNotFound || statusOf(err) == http.StatusForbidden
}

// readJournal returns the zero Journal if the folder has none.
func (s *store) readJournal(ctx context.Context, folder object) (storage.Journal, error) {
	o := folder.child(storage.JournalName)
	body, _, _, err := s.client.GetObject(ctx, o.bucket, o.key, minio.GetObjectOptions{})
	if isAbsent(err) {
		return storage.Journal{}, nil
	} else if err != nil {
		return storage.Journal{}, s.failure("read", o, err)
	}
	content, err := io.ReadAll(body)
	_ = body.Close()
	if err != nil {
		return storage.Journal{}, s.failure("read", o, err)
	}
	return storage.ParseJournal(folder.name, content)
}

// Finish copies what is staged into place. Each step can be repeated, and is taken only while the lease holds.
func (l *lease) Finish(ctx context.Context, folder string) error {
	s := l.store
	o, err := s.object(folder)
	if err != nil {
		return err
	}
	journal, err := s.readJournal(ctx, o)
	if err != nil || journal.ID == "" {
		return err
	}
	staged := o.child(storage.Staged)
	sizes, err := s.sizes(ctx, staged)
	if err != nil {
		return err
	}
	if _, complete := sizes[storage.Success]; !complete {
		return fault.New(fault.Data, "%s has a journal, but the files in %s are gone; check its partitions, and remove %s",
			folder, storage.Staged, storage.JournalName)
	}
	stale, err := s.staleNames(ctx, o, journal, sizes)
	if err != nil {
		return err
	}

	all := slices.Sorted(maps.Keys(sizes))
	data := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return name == storage.Success })
	copyIn := func(name string) error { return s.copy(ctx, staged.child(name), o.child(name), sizes[name]) }
	remove := func(name string) error { return s.remove(ctx, o.child(name)) }
	for _, step := range []struct {
		names []string
		do    func(string) error
	}{
		{[]string{storage.Success}, remove},
		{data, copyIn},
		{append(stale, storage.Unfinished), remove},
		{[]string{storage.Success}, copyIn},
		{[]string{storage.JournalName}, remove},
		{all, func(name string) error { return s.remove(ctx, staged.child(name)) }},
	} {
		if err := inParallel(step.names, l.guard(step.do)); err != nil {
			return s.failure("write", o, err)
		}
	}
	return nil
}

func (l *lease) guard(do func(string) error) func(string) error {
	return func(name string) error {
		if err := l.Check(); err != nil {
			return err
		}
		return do(name)
	}
}

// staleNames returns the keys that a journal removes and no staged file replaces. It lists only the partitions in question.
func (s *store) staleNames(ctx context.Context, folder object, journal storage.Journal, staged map[string]int64) ([]string, error) {
	partitions := slices.Concat(journal.Replace, journal.Remove)
	if journal.Whole {
		partitions = []string{""}
	}
	found := make([][]string, len(partitions))
	group := newGroup()
	for i, partition := range partitions {
		below := folder
		if partition != "" {
			below = folder.child(partition)
		}
		group.Go(func() error {
			return s.each(ctx, below, true, func(_ string, entry minio.ObjectInfo) {
				name := entry.Key[len(folder.prefix()):]
				if _, replaced := staged[name]; !replaced && !storage.IsOwn(name) {
					found[i] = append(found[i], name)
				}
			})
		})
	}
	err := group.Wait()
	return slices.Concat(found...), err
}
