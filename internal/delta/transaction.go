package delta

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"mrsql/internal/storage"
)

// Intent is what a transaction does to the rows that the table has.
type Intent uint8

// The intents.
const (
	// Append only adds rows.
	Append Intent = iota
	// Overwrite takes out whole files, and adds rows that do not come from them.
	Overwrite
	// Rewrite updates or deletes rows, by writing their files again.
	Rewrite
	// Compact moves rows to other files, and changes none.
	Compact
)

// Transaction is the next commit of a table, and owns the data files that are written for it. It serves one goroutine.
type Transaction struct {
	// Table is the version that was read, with the protocol and the metadata that the commit leaves. The Version of
	// a table that is being created is -1.
	Table  *Snapshot
	Intent Intent
	// ReadsRows is set if the outcome depends on the table's rows. An Append without it is blind.
	ReadsRows bool

	fsys storage.FS
	id   string
	// definition is the protocol and the metadata, where they are new.
	definition []Action
	adds       []*Add
	removes    []*Remove
	// marker and madeFolder belong to a table that is being created.
	marker     string
	madeFolder bool
	forget     func()

	// mu keeps storage.Abandon from removing files in the middle of a commit.
	mu sync.Mutex
	// written holds the paths of the data files that this process began. shared is set if others write some too.
	written []string
	shared  bool
	// ended is set once the files are either removed, or may be part of the table.
	ended bool
}

// Begin starts a transaction on the version that a statement has read, or refuses one that the table does not allow.
// The caller must End it.
func Begin(fsys storage.FS, table *Snapshot, intent Intent) (*Transaction, error) {
	if err := table.checkIntent(intent); err != nil {
		return nil, err
	}
	return newTransaction(fsys, table, intent), nil
}

func newTransaction(fsys storage.FS, table *Snapshot, intent Intent) *Transaction {
	own := *table
	t := &Transaction{Table: &own, Intent: intent, ReadsRows: intent == Overwrite || intent == Rewrite, fsys: fsys, id: rand.Text()}
	t.forget = storage.OnAbandon(func() { t.abort(context.Background()) })
	return t
}

// Add makes a data file part of the commit.
func (t *Transaction) Add(file *Add) {
	file.DataChange = t.Intent != Compact
	t.adds = append(t.adds, file)
}

// Remove has the commit take out one of the table's files.
func (t *Transaction) Remove(file *Add) {
	size := file.Size
	partition := file.PartitionValues
	if partition == nil {
		partition = PartitionValues{}
	}
	t.removes = append(t.removes, &Remove{
		Path: file.Path, DeletionTimestamp: time.Now().UnixMilli(), DataChange: t.Intent != Compact,
		ExtendedFileMetadata: true, PartitionValues: partition, Size: &size, DeletionVector: file.DeletionVector,
	})
}

// Added returns the files that have been added so far.
func (t *Transaction) Added() []*Add { return t.adds }

// Track notes, before it is created, the path in the table's folder of a file that must go if there is no commit.
func (t *Transaction) Track(relative string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ended {
		return storage.ErrAbandoned
	}
	t.written = append(t.written, relative)
	return nil
}

// Share notes that other processes write files of the transaction's Layout, which only a listing will find.
func (t *Transaction) Share() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.shared = true
}

// End removes the transaction's files unless it was committed, so it can be deferred.
func (t *Transaction) End(ctx context.Context) {
	t.abort(context.WithoutCancel(ctx))
	t.forget()
}

// abort removes what it can. A file that stays is in no version, and VACUUM finds it.
func (t *Transaction) abort(ctx context.Context) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ended {
		return
	}
	t.ended = true
	if t.shared {
		t.written = t.filesBelow(ctx, "")
	}
	for _, relative := range t.written {
		_ = t.fsys.Remove(ctx, storage.Join(t.Table.Folder, relative))
	}
	if t.marker != "" {
		t.removeFolders(ctx)
	}
}

// filesBelow lists the data files, at or below a partition, that bear the transaction's ID.
func (t *Transaction) filesBelow(ctx context.Context, partition string) (found []string) {
	names, _ := t.fsys.Names(ctx, storage.Join(t.Table.Folder, partition))
	for _, name := range names {
		deeper := strings.Count(partition, "=") < len(t.Table.Metadata.PartitionColumns)
		if deeper && storage.IsPartition(name) {
			found = append(found, t.filesBelow(ctx, path.Join(partition, name))...)
		} else if strings.Contains(name, t.id) {
			found = append(found, path.Join(partition, name))
		}
	}
	return found
}

// removeStrays removes the files of tasks whose work was done again.
func (t *Transaction) removeStrays(ctx context.Context) {
	added := map[string]bool{}
	for _, file := range t.adds {
		added[file.Path] = true
	}
	for _, relative := range t.filesBelow(ctx, "") {
		if !added[uriOf(relative)] {
			_ = t.fsys.Remove(ctx, storage.Join(t.Table.Folder, relative))
		}
	}
}

// removeFolders takes back the folders of a table that was never created, unless another writer is at work in them.
func (t *Transaction) removeFolders(ctx context.Context) {
	_ = t.fsys.Remove(ctx, t.marker)
	log := storage.Join(t.Table.Folder, LogFolder)
	names, err := t.fsys.Names(ctx, log)
	if len(names) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) || t.fsys.Remove(ctx, log) != nil {
		return
	}
	var folders []string
	for _, relative := range t.written {
		for folder := path.Dir(relative); folder != "."; folder = path.Dir(folder) {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	for _, folder := range slices.Backward(slices.Compact(folders)) {
		_ = t.fsys.Remove(ctx, storage.Join(t.Table.Folder, folder))
	}
	if t.madeFolder {
		_ = t.fsys.Remove(ctx, t.Table.Folder)
	}
}
