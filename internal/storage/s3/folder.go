package s3

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/minio/minio-go/v7"
	"golang.org/x/sync/errgroup"

	"mrsql/internal/storage"
)

const (
	requestsAtOnce = 16
	// mostCopied is the largest object that S3 copies in one request.
	mostCopied = 5 << 30
)

// folderDraft is a hidden prefix beside its target. S3 cannot rename, so a commit copies each key within
// the server to the target's Staged, and then writes the journal.
type folderDraft struct {
	ctx            context.Context
	store          *store
	target, hidden object
	existing       storage.Existing
	// files holds the name below hidden of each file of the target.
	files      map[string]string
	superseded []string
	forget     func()

	// mu keeps Abandon from removing the draft while it is committed.
	mu        sync.Mutex
	discarded bool
}

func (s *store) CreateFolder(ctx context.Context, name string, existing storage.Existing) (storage.FolderDraft, error) {
	o, old, err := s.target(ctx, name, storage.Replace)
	if err != nil {
		return nil, err
	} else if o.key == "" || o.bucket == s.dir.bucket && o.key == s.dir.key {
		return nil, s.failure("write", o, errors.New("it is a folder that cannot be replaced; give a name inside it"))
	} else if old.Name != "" && existing == storage.Refuse && (!old.IsDir || s.isTaken(ctx, o)) {
		return nil, s.failure("write", o, fs.ErrExist)
	} else if old.Name != "" && !old.IsDir { // it would stay, and hide the folder from readers
		return nil, s.failure("write", o, errors.New(
			"it is a file, which a folder cannot replace on S3; remove it, or choose another name"))
	}
	parent, _ := path.Split(o.key)
	hidden := object{o.name, o.bucket, parent + ".mrsql-" + rand.Text()}
	f := &folderDraft{ctx: ctx, store: s, target: o, hidden: hidden, existing: existing, files: map[string]string{}}
	f.forget = storage.OnAbandon(f.remove)
	return f, nil
}

// isTaken reports whether a folder may hold more than what a writer staged and never committed.
func (s *store) isTaken(ctx context.Context, folder object) bool {
	for entry := range s.client.ListObjectsIter(ctx, folder.bucket, minio.ListObjectsOptions{Prefix: folder.prefix(), Recursive: true}) {
		if entry.Err != nil || !strings.HasPrefix(entry.Key, folder.child(storage.Staged).prefix()) {
			return true
		}
	}
	return false
}

func (f *folderDraft) Create(name string) (storage.Draft, error) {
	f.files[name] = name
	return &draft{ctx: f.ctx, store: f.store, object: f.hidden.child(name), existing: storage.Replace}, nil
}

func (f *folderDraft) Location() string { return "s3://" + f.hidden.bucket + "/" + f.hidden.key }

func (f *folderDraft) Adopt(added, name string) error {
	f.files[name] = added
	return nil
}

func (f *folderDraft) Supersede(partition string) { f.superseded = append(f.superseded, partition) }

func (f *folderDraft) Commit() error {
	defer f.Discard()
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.existing == storage.Refuse && f.store.isTaken(f.ctx, f.target) {
		return f.store.failure("write", f.target, fs.ErrExist)
	}
	content, err := json.Marshal(f.journal())
	if err != nil {
		return err
	}
	if err := f.stage(); err != nil {
		return err
	}

	// After a failure the staged files stay, since the journal may yet arrive.
	var options minio.PutObjectOptions
	options.SetMatchETagExcept("*")
	if _, err := f.store.put(context.WithoutCancel(f.ctx), f.target.child(storage.JournalName), content, options); err != nil {
		return f.store.failure("write", f.target, err)
	}
	return nil
}

func (f *folderDraft) journal() storage.Journal {
	if !f.existing.Joins() {
		return storage.Journal{ID: rand.Text(), Whole: true}
	}
	return storage.NewJournal(f.existing, slices.Collect(maps.Keys(f.files)), f.superseded)
}

// stage makes the target's Staged hold the draft's files, and none that a killed writer left there.
func (f *folderDraft) stage() error {
	s, staged := f.store, f.target.child(storage.Staged)
	sizes, err := s.sizes(f.ctx, f.hidden)
	if err != nil {
		return err
	}
	if err := s.removeAll(f.ctx, staged); err != nil {
		return s.failure("write", f.target, err)
	}
	err = inParallel(slices.Collect(maps.Keys(f.files)), func(name string) error {
		added := f.files[name]
		size, written := sizes[added]
		if !written {
			return errors.New("its draft has lost " + name)
		}
		return s.copy(f.ctx, f.hidden.child(added), staged.child(name), size)
	})
	if err != nil {
		f.clear(staged)
		return s.failure("write", f.target, err)
	}
	return nil
}

func (f *folderDraft) Discard() {
	f.remove()
	f.forget()
}

func (f *folderDraft) remove() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.discarded {
		f.discarded = true
		f.clear(f.hidden)
	}
}

// clear removes what it can, also after the query was cancelled: keys that stay are hidden from tables.
func (f *folderDraft) clear(folder object) {
	_ = f.store.removeAll(context.WithoutCancel(f.ctx), folder)
}

// sizes returns the size of each object below a folder.
func (s *store) sizes(ctx context.Context, folder object) (map[string]int64, error) {
	sizes := map[string]int64{}
	err := s.each(ctx, folder, true, func(name string, entry minio.ObjectInfo) {
		if !strings.HasSuffix(entry.Key, "/") {
			sizes[name] = entry.Size
		}
	})
	return sizes, err
}

func newGroup() *errgroup.Group {
	group := new(errgroup.Group)
	group.SetLimit(requestsAtOnce)
	return group
}

// inParallel starts nothing more after a failure.
func inParallel(names []string, do func(name string) error) error {
	var failed atomic.Bool
	group := newGroup()
	for _, name := range names {
		if failed.Load() {
			break
		}
		group.Go(func() error {
			err := do(name)
			failed.CompareAndSwap(false, err != nil)
			return err
		})
	}
	return group.Wait()
}

func (s *store) copy(ctx context.Context, source, target object, size int64) (err error) {
	from := minio.CopySrcOptions{Bucket: source.bucket, Object: source.key}
	to := minio.CopyDestOptions{Bucket: target.bucket, Object: target.key}
	if size > mostCopied {
		_, err = s.client.ComposeObject(ctx, to, from)
	} else {
		_, err = s.client.Client.CopyObject(ctx, to, from)
	}
	return err
}

func (s *store) remove(ctx context.Context, o object) error {
	return s.client.RemoveObject(ctx, o.bucket, o.key, minio.RemoveObjectOptions{})
}

func (s *store) removeAll(ctx context.Context, folder object) error {
	sizes, err := s.sizes(ctx, folder)
	if err != nil {
		return err
	}
	return inParallel(slices.Collect(maps.Keys(sizes)), func(name string) error { return s.remove(ctx, folder.child(name)) })
}
