package hdfs

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"sync"

	"mrsql/internal/storage"
)

// folderDraft is a hidden folder beside its target.
type folderDraft struct {
	entry
	*hidden
	ctx      context.Context
	existing storage.Existing
	// id tells the folder from one that took its name after a sweep, and lacks the earlier files.
	id         uint64
	superseded []string

	filesMu sync.Mutex
	files   []string
}

func (s *store) CreateFolder(ctx context.Context, name string, existing storage.Existing) (storage.FolderDraft, error) {
	e, _, err := s.target(ctx, name, existing)
	if err != nil {
		return nil, err
	}
	if e.path == "/" || e.holds(s.dir) {
		return nil, e.failure("write", errors.New("it is a folder that cannot be replaced; give a name inside it"))
	}

	d := &folderDraft{entry: e, hidden: e.newHidden(), ctx: ctx, existing: existing}
	var status fs.FileInfo
	err = e.makeFolders(d.at)
	if err == nil {
		status, err = e.client.Stat(d.at)
	}
	if err != nil {
		d.Discard()
		return nil, e.failure("write", err)
	}
	d.id = fileID(status)
	return d, nil
}

func (d *folderDraft) Create(name string) (storage.Draft, error) {
	d.noteFile(name)
	var file *plainFile
	create := func() (err error) {
		file, err = d.child(name).createAt(d.ctx, path.Join(d.at, name))
		return err
	}
	if err := d.change(create); err != nil {
		return nil, err
	}
	return file, nil
}

func (d *folderDraft) Location() string { return "hdfs://" + d.authority + d.at }

func (d *folderDraft) Adopt(added, name string) error {
	d.noteFile(name)
	return d.child(name).failure("write", d.client.Rename(path.Join(d.at, added), path.Join(d.at, name)))
}

func (d *folderDraft) noteFile(name string) {
	d.filesMu.Lock()
	defer d.filesMu.Unlock()
	d.files = append(d.files, name)
}

func (d *folderDraft) Supersede(partition string) { d.superseded = append(d.superseded, partition) }

func (d *folderDraft) Commit() error {
	defer d.Discard()
	return d.failure("write", d.change(d.publish))
}

func (d *folderDraft) publish() error {
	status, err := d.client.Stat(d.at)
	if isMissing(err) || err == nil && fileID(status) != d.id {
		return errors.New("its draft was removed; run the statement again")
	} else if err != nil {
		return err
	}

	old, err := d.stat()
	switch {
	case isMissing(err), d.existing == storage.Refuse:
		return d.claim(d.at, d.path)
	case err != nil:
		return err
	case d.existing.Joins():
		return d.stage(d.ctx, d.at, storage.NewJournal(d.existing, d.files, d.superseded))
	case old.IsDir():
		if err := d.inherit(d.at, old); err != nil {
			return err
		}
	}
	return d.swap(d.at)
}

func (d *folderDraft) Discard() { d.discard() }
