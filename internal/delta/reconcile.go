package delta

import (
	"fmt"

	"github.com/zeebo/xxh3"
)

// reconciler is shown a log's actions from the newest to the oldest, and tells which of them hold.
// It remembers files by a hash, and only those that commits name: a checkpoint is reconciled already.
type reconciler struct {
	folder string
	// files has the newest mention of each logical file, which is a path with a deletion vector.
	files map[xxh3.Uint128]mention
	// added has the paths that are in the table, each of which is so under only one deletion vector.
	added         map[xxh3.Uint128]bool
	apps, domains map[string]bool
}

type mention struct {
	version int64
	isAdd   bool
}

func newReconciler(folder string) *reconciler {
	return &reconciler{
		folder:  folder,
		files:   map[xxh3.Uint128]mention{},
		added:   map[xxh3.Uint128]bool{},
		apps:    map[string]bool{},
		domains: map[string]bool{},
	}
}

// keys returns the hashes of a path and of its logical file. Two spellings of one URI have the same.
func (r *reconciler) keys(uri string, vector *DeletionVector) (path, file xxh3.Uint128) {
	name, err := locate(r.folder, uri)
	if err != nil {
		name = uri // whoever opens the file hears of it
	}
	path = xxh3.HashString128(name)
	if vector == nil {
		return path, path
	}
	return path, xxh3.HashString128(fmt.Sprintf("%s\x00%s%s@%d", name, vector.StorageType, vector.PathOrInlineDV, vector.start()))
}

func (r *reconciler) ofCommit(action Action, version int64) (holds bool, err error) {
	switch {
	case action.Add != nil:
		return r.add(action.Add, version), nil
	case action.Remove != nil:
		return r.remove(action.Remove, version)
	default:
		return r.ofName(action), nil
	}
}

// add lets a commit remove a file and then add it again.
func (r *reconciler) add(add *Add, version int64) (holds bool) {
	path, file := r.keys(add.Path, add.DeletionVector)
	newest, mentioned := r.files[file]
	if mentioned && newest.version > version || r.added[path] {
		return false
	}
	r.files[file] = mention{version: version, isAdd: true}
	r.added[path] = true
	return true
}

func (r *reconciler) remove(remove *Remove, version int64) (holds bool, err error) {
	_, file := r.keys(remove.Path, remove.DeletionVector)
	newest, mentioned := r.files[file]
	if !mentioned {
		r.files[file] = mention{version: version}
		return true, nil
	}
	if newest.isAdd && newest.version == version {
		// The protocol forbids this, and readers disagree on what it means.
		return false, damaged(r.folder, "version %d both adds and removes %s", version, remove.Path)
	}
	return false, nil
}

func (r *reconciler) ofCheckpoint(action Action) (holds bool) {
	switch {
	case action.Add != nil:
		path, file := r.keys(action.Add.Path, action.Add.DeletionVector)
		_, mentioned := r.files[file]
		return !mentioned && !r.added[path]
	case action.Remove != nil:
		_, file := r.keys(action.Remove.Path, action.Remove.DeletionVector)
		_, mentioned := r.files[file]
		return !mentioned
	default:
		return r.ofName(action)
	}
}

// ofName reconciles the actions of which the newest under each name holds.
func (r *reconciler) ofName(action Action) (holds bool) {
	switch {
	case action.Txn != nil:
		holds = !r.apps[action.Txn.AppID]
		r.apps[action.Txn.AppID] = true
	case action.Domain != nil:
		holds = !r.domains[action.Domain.Domain] && !action.Domain.Removed
		r.domains[action.Domain.Domain] = true
	}
	return holds
}
