package storage

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

// Snapshot is an FS whose Stat and List show folders as if their journals were finished.
// A file that is still staged has its staged name, so that any process can open it.
//
// What it has shown is one state of each folder if Changed, called afterwards, finds nothing.
type Snapshot struct {
	FS

	mu      sync.Mutex
	folders map[string]*folderView
}

// folderView is a FolderState, arranged for looking up paths that are relative to the folder.
type folderView struct {
	version         string
	whole           bool
	staged, removed map[string]bool
	// added holds those of staged that are files.
	added map[string]bool
	// children holds, for each folder above staged partitions or files, the names that lead to them.
	children map[string][]string
}

// NewSnapshot returns a Snapshot that has seen nothing yet.
func NewSnapshot(fsys FS) *Snapshot { return &Snapshot{FS: fsys, folders: map[string]*folderView{}} }

// Reset forgets what was seen.
func (s *Snapshot) Reset() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.folders)
}

// Changed returns a folder that has changed since it was first seen, or "".
func (s *Snapshot) Changed(ctx context.Context) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, folder := range slices.Sorted(maps.Keys(s.folders)) {
		now, err := s.State(ctx, folder)
		if err != nil {
			return "", err
		}
		if now.Version != s.folders[folder].version {
			return folder, nil
		}
	}
	return "", nil
}

func (s *Snapshot) view(ctx context.Context, folder string) (*folderView, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.folders[folder]; known != nil {
		return known, nil
	}
	state, err := s.State(ctx, folder)
	if err != nil {
		return nil, err
	}
	s.folders[folder] = newFolderView(state)
	return s.folders[folder], nil
}

func newFolderView(state FolderState) *folderView {
	v := &folderView{
		version: state.Version, whole: state.Pending.Whole,
		staged: map[string]bool{}, removed: map[string]bool{}, added: map[string]bool{}, children: map[string][]string{},
	}
	for _, partition := range state.Pending.Remove {
		v.removed[partition] = true
	}
	for _, name := range state.Pending.Add {
		v.added[name] = true
	}
	for _, staged := range state.Pending.Staging() {
		v.staged[staged] = true
		for name := staged; name != "."; name = path.Dir(name) {
			v.children[path.Dir(name)] = append(v.children[path.Dir(name)], path.Base(name))
		}
	}
	return v
}

// isWithin reports whether a relative name is one of the folders, or below one.
func isWithin(name string, folders map[string]bool) bool {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if folders[name] {
			return true
		}
	}
	return false
}

// position is a name as seen from the folder whose journal is pending for it.
type position struct {
	*folderView
	folder, relative string
}

func (p position) isStaged() bool     { return p.whole || isWithin(p.relative, p.staged) }
func (p position) isRemoved() bool    { return isWithin(p.relative, p.removed) }
func (p position) stagedName() string { return Join(p.folder, path.Join(Staged, p.relative)) }

// find looks at the folders that a name lies in. It returns nil if none of them has a journal.
func (s *Snapshot) find(ctx context.Context, name string, isTable bool) (*position, error) {
	chain := append(enclosing(name), name)
	for i, folder := range chain {
		below := chain[i+1:]
		if len(below) == 0 && !isTable || len(below) > 0 && !IsPartition(below[0]) {
			continue
		}
		v, err := s.view(ctx, folder)
		if err != nil {
			return nil, err
		}
		if !v.whole && len(v.staged)+len(v.removed) == 0 {
			continue
		}
		relative := "."
		for _, step := range below {
			relative = path.Join(relative, path.Base(step))
		}
		return &position{v, folder, relative}, nil
	}
	return nil, nil
}

// Stat implements FS.
func (s *Snapshot) Stat(ctx context.Context, name string) (Info, error) {
	p, err := s.find(ctx, name, false)
	switch {
	case err != nil:
		return Info{}, err
	case p == nil:
		return s.FS.Stat(ctx, name)
	case p.isRemoved():
		return Info{}, &fs.PathError{Op: "cannot read", Path: name, Err: fs.ErrNotExist}
	case p.isStaged(), p.children[p.relative] != nil:
		info, err := s.FS.Stat(ctx, p.stagedName())
		if info.IsDir {
			info.Name = name
		}
		return info, err
	}
	return s.FS.Stat(ctx, name)
}

// List implements FS.
func (s *Snapshot) List(ctx context.Context, folder string) ([]Info, error) {
	p, err := s.find(ctx, folder, false)
	if err != nil {
		return nil, err
	}
	if p == nil {
		// Most folders were never committed to, and are spared the look for a journal.
		entries, err := s.FS.List(ctx, folder)
		if err != nil || !showsTable(folder, entries) {
			return entries, err
		}
		p, err = s.find(ctx, folder, true)
		if err != nil {
			return nil, err
		}
	}
	switch {
	case p == nil:
		return s.FS.List(ctx, folder)
	case p.isRemoved():
		return nil, &fs.PathError{Op: "cannot list", Path: folder, Err: fs.ErrNotExist}
	case p.isStaged():
		return s.listStaged(ctx, folder, p)
	}
	return s.listMerged(ctx, folder, p)
}

// showsTable reports whether a folder may have commits of its own. A listing is not made in one step, so it may
// have some of a commit's files and miss its journal.
func showsTable(folder string, entries []Info) bool {
	isPartition := IsPartition(folder)
	return slices.ContainsFunc(entries, func(entry Info) bool {
		base := path.Base(entry.Name)
		if base == JournalName || entry.IsDir && IsPartition(base) {
			return true
		}
		if isPartition {
			return base == Success
		}
		return isAdded(base)
	})
}

func (s *Snapshot) listStaged(ctx context.Context, folder string, p *position) ([]Info, error) {
	entries, err := s.FS.List(ctx, p.stagedName())
	for i, entry := range entries {
		if entry.IsDir {
			entries[i].Name = Join(folder, path.Base(entry.Name))
		}
	}
	return entries, err
}

// listMerged lists a folder that stays, with what comes and without what goes.
func (s *Snapshot) listMerged(ctx context.Context, folder string, p *position) ([]Info, error) {
	coming := p.children[p.relative]
	entries, err := s.FS.List(ctx, folder)
	if err != nil && (coming == nil || !errors.Is(err, fs.ErrNotExist)) {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(entry Info) bool {
		relative := path.Join(p.relative, path.Base(entry.Name))
		return p.removed[relative] || p.staged[relative]
	})
	for _, name := range coming {
		entry := Info{Name: Join(folder, name), IsDir: true}
		if p.added[path.Join(p.relative, name)] {
			entry, err = s.FS.Stat(ctx, Join(p.stagedName(), name))
			if err != nil {
				return nil, err
			}
		}
		entries = append(entries, entry)
	}
	slices.SortStableFunc(entries, func(a, b Info) int { return strings.Compare(path.Base(a.Name), path.Base(b.Name)) })
	return slices.CompactFunc(entries, func(a, b Info) bool { return a.Name == b.Name }), nil
}
