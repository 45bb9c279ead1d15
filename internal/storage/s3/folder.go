package s3

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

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
// the server, and marks the target as Unfinished for as long as that takes.
type folderDraft struct {
	ctx            context.Context
	store          *store
	target, hidden object
	existing       storage.Existing
	// files holds the name below hidden of each file of the target.
	files     map[string]string
	discarded bool
}

func (s *store) CreateFolder(ctx context.Context, name string, existing storage.Existing) (storage.FolderDraft, error) {
	o, old, err := s.target(ctx, name, existing)
	if err != nil {
		return nil, err
	} else if o.key == "" || o.bucket == s.dir.bucket && o.key == s.dir.key {
		return nil, s.failure("write", o, errors.New("it is a folder that cannot be replaced; give a name inside it"))
	} else if old.Name != "" && !old.IsDir { // it would stay, and hide the folder from readers
		return nil, s.failure("write", o, errors.New("it is a file, which a folder cannot replace on S3; remove it, or choose another name"))
	}
	parent, _ := path.Split(o.key)
	hidden := object{o.name, o.bucket, parent + ".mrsql-" + rand.Text()}
	return &folderDraft{ctx: ctx, store: s, target: o, hidden: hidden, existing: existing, files: map[string]string{}}, nil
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

func (f *folderDraft) Commit() error {
	defer f.Discard()
	sizes := map[string]int64{}
	if err := f.store.each(f.ctx, f.hidden, true, func(name string, entry minio.ObjectInfo) { sizes[name] = entry.Size }); err != nil {
		return err
	}
	// Files at the top, such as _SUCCESS, speak for the whole folder, so they come last.
	var deep, top []string
	leaves := map[string]bool{}
	for name, added := range f.files {
		if _, written := sizes[added]; !written {
			return f.store.failure("find", f.hidden.child(name), fs.ErrNotExist)
		}
		if strings.Contains(name, "/") {
			deep, leaves[path.Dir(name)] = append(deep, name), true
		} else {
			top = append(top, name)
		}
	}
	var stale []string
	err := f.store.each(f.ctx, f.target, true, func(name string, _ minio.ObjectInfo) {
		if f.existing != storage.ReplaceLeaves || f.files[name] != "" || isBelow(name, leaves) {
			stale = append(stale, name)
		}
	})
	if err != nil {
		return err
	} else if f.existing == storage.Refuse && stale != nil {
		return f.store.failure("write", f.target, fs.ErrExist)
	}
	// Once begun, the exchange is better finished than cancelled.
	ctx := context.WithoutCancel(f.ctx)
	mark := &draft{ctx: ctx, store: f.store, object: f.target.child(storage.Unfinished), existing: f.existing}
	if err := mark.Commit(); err != nil {
		return err
	}
	copyIn := func(name string) error { return f.copy(ctx, name, sizes[f.files[name]]) }
	remove := func(name string) error { return f.remove(ctx, f.target.child(name)) }
	for _, step := range []struct {
		names []string
		do    func(string) error
	}{
		{top, remove},
		{deep, copyIn},
		{slices.DeleteFunc(stale, func(name string) bool { return f.files[name] != "" || name == storage.Unfinished }), remove},
		{top, copyIn},
		{[]string{storage.Unfinished}, remove},
	} {
		if err := inParallel(step.names, step.do); err != nil {
			return f.store.failure("write", f.target, err)
		}
	}
	return nil
}

// isBelow reports whether a name is in one of the folders, at any depth.
func isBelow(name string, folders map[string]bool) bool {
	for i := range len(name) {
		if name[i] == '/' && folders[name[:i]] {
			return true
		}
	}
	return false
}

func inParallel(names []string, do func(name string) error) error {
	var group errgroup.Group
	group.SetLimit(requestsAtOnce)
	for _, name := range names {
		group.Go(func() error { return do(name) })
	}
	return group.Wait()
}

func (f *folderDraft) copy(ctx context.Context, name string, size int64) (err error) {
	from := minio.CopySrcOptions{Bucket: f.hidden.bucket, Object: f.hidden.child(f.files[name]).key}
	to := minio.CopyDestOptions{Bucket: f.target.bucket, Object: f.target.child(name).key}
	if size > mostCopied {
		_, err = f.store.client.ComposeObject(ctx, to, from)
	} else {
		_, err = f.store.client.Client.CopyObject(ctx, to, from)
	}
	return err
}

func (f *folderDraft) remove(ctx context.Context, o object) error {
	return f.store.client.RemoveObject(ctx, o.bucket, o.key, minio.RemoveObjectOptions{})
}

// Discard removes what it can: keys that stay are hidden from tables.
func (f *folderDraft) Discard() {
	if f.discarded {
		return
	}
	f.discarded = true
	ctx := f.ctx
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), cleanUpTime)
		defer cancel()
	}
	var names []string
	_ = f.store.each(ctx, f.hidden, true, func(name string, _ minio.ObjectInfo) { names = append(names, name) })
	_ = inParallel(names, func(name string) error { return f.remove(ctx, f.hidden.child(name)) })
}
