package write

import (
	"context"
	"fmt"
	"path"

	"mrsql/catalog"
	"mrsql/catalog/formats"
	"mrsql/internal/delta"
	"mrsql/internal/storage"
	"mrsql/plan/logical"
)

// Folder is the Draft of a COPY with PARTITION_BY, or of an append to a folder. Its files come from the rows that it is given, or
// from other processes, through its Share.
type Folder struct {
	*partitioned
	ctx    context.Context
	fs     storage.FS
	copy   *logical.Copy
	target string
	draft  storage.FolderDraft
	// prefix starts the name of each file.
	prefix string
	// parts counts each folder's files. It has several if several tasks write to it, or if values that
	// sort as equal are spelled differently, as 0 and -0 are.
	parts map[string]int
}

func newFolder(ctx context.Context, fsys storage.FS, c *logical.Copy, l Layout, inputs []*catalog.Table) (Draft, error) {
	existing, err := mayReplace(ctx, fsys, c, l, inputs)
	if err != nil {
		return nil, err
	}
	folder, err := startFolder(ctx, fsys, c, l, existing)
	if err != nil {
		return nil, err
	}
	return folder, nil
}

func startFolder(ctx context.Context, fsys storage.FS, c *logical.Copy, l Layout, existing storage.Existing) (*Folder, error) {
	p, err := newPartitioned(l)
	if err != nil {
		return nil, err
	}
	draft, err := fsys.CreateFolder(ctx, c.Path, existing)
	if err != nil {
		return nil, refusal(c.Path, err)
	}
	f := &Folder{partitioned: p, ctx: ctx, fs: fsys, copy: c, target: c.Path, draft: draft, prefix: "part-", parts: map[string]int{}}
	p.create = func(folder string) (storage.Draft, error) { return draft.Create(f.nextPart(folder)) }
	return f, nil
}

func (f *Folder) nextPart(folder string) string {
	f.noteEmptyValue(folder)
	f.parts[folder]++
	return fmt.Sprintf("%s%s%05d%s", folder, f.prefix, f.parts[folder]-1, formats.Extension(f.Options))
}

// Close implements format.Writer. It is called in the turn of its target.
func (f *Folder) Close() error {
	if err := f.partitioned.Close(); err != nil {
		return err
	}
	success, err := f.draft.Create(storage.Success)
	if err != nil {
		return err
	}
	defer success.Discard()
	if err := success.Commit(); err != nil {
		return err
	}
	// Another writer may have made or replaced the folder since this one began.
	if _, err := mayReplace(f.ctx, f.fs, f.copy, f.Layout, nil); err != nil {
		return err
	}
	if err := f.supersedeRespelled(); err != nil {
		return err
	}
	return refusal(f.target, f.draft.Commit())
}

func (f *Folder) supersedeRespelled() error {
	if !f.copy.OverwritePartitions {
		return nil
	}
	var written []string
	for folder := range f.parts {
		written = append(written, path.Clean(folder))
	}
	old, err := findRespelled(f.ctx, f.fs, f.target, written)
	for _, partition := range old {
		f.draft.Supersede(partition)
	}
	return err
}

// Discard implements Draft.
func (f *Folder) Discard() {
	f.partitioned.Discard()
	f.draft.Discard()
}

// Shared is a Draft to which other processes can add files.
type Shared interface {
	Share() *Share
	// Adopt takes in a file that the writer of a Share has told of.
	Adopt(file string) error
	// NeedsSort reports whether tasks may write only rows that are sorted by partition.
	NeedsSort() bool
}

// Share is what another process needs to add files to a Shared. It is plain data.
type Share struct {
	Layout
	Location string
	// Delta is set if the files are those of a Delta table.
	Delta *delta.Layout
}

// NeedsSort implements Shared.
func (f *Folder) NeedsSort() bool { return len(f.Keys) > 0 }

// Share returns the folder's.
func (f *Folder) Share() *Share { return &Share{Layout: f.Layout, Location: f.draft.Location()} }

// Adopt takes in a file that the writer of a Share has made, as the next part of its folder.
func (f *Folder) Adopt(name string) error {
	folder, _ := path.Split(name)
	return f.draft.Adopt(name, f.nextPart(folder))
}

// Open returns the writer of one task's rows, which tells created of each file. Names follow from the
// task's number, so a task that runs again replaces its own files, and are hidden until they are adopted.
func (s *Share) Open(ctx context.Context, files *storage.System, task int, created func(name string)) (Draft, error) {
	if s.Delta != nil {
		return s.openDelta(ctx, files, created)
	}
	p, err := newPartitioned(s.Layout)
	count := 0
	p.create = func(folder string) (storage.Draft, error) {
		name := fmt.Sprintf("%s.task-%d-%d", folder, task, count)
		count++
		created(name)
		return files.CreateIn(ctx, s.Location, name)
	}
	return p, err
}
