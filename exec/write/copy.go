package write

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"

	"mrsql/catalog"
	"mrsql/catalog/formats"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/output"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// OutputName returns the name of the format that a COPY writes.
func OutputName(c *logical.Copy) string {
	named, _ := formats.FromPath(c.Path)
	return cmp.Or(c.Format, named, formats.DefaultOutput)
}

// Copy returns the writer of a COPY whose query has these columns and reads these tables. It is a
// Draft unless the target is a pipe or a terminal. escapeFormulas and threads are as in output.Options.
func Copy(
	ctx context.Context, fsys storage.FS, c *logical.Copy, fields []types.Field, inputs []*catalog.Table,
	escapeFormulas bool, threads int,
) (format.Writer, error) {
	if storage.IsWeb(c.Path) {
		return nil, storage.ErrWebWrite(c.Path)
	}
	if err := formats.CheckPath(c.Path); err != nil && c.Format == "" {
		return nil, inSQL(err)
	}
	if err := checkNotInArchive(ctx, fsys, c.Path); err != nil {
		return nil, err
	}
	options := optionsOf(c, escapeFormulas, threads)
	if len(c.PartitionBy) > 0 {
		return newFolder(ctx, fsys, c, Layout{Options: options, Fields: fields, Keys: c.PartitionBy}, inputs)
	}
	if c.OverwritePartitions {
		return nil, fault.New(fault.Query, "OVERWRITE_PARTITIONS needs PARTITION_BY; OVERWRITE replaces one file")
	}
	existing := storage.Refuse
	if c.Overwrite {
		existing = storage.Replace
	}
	draft, err := fsys.Create(ctx, c.Path, existing)
	if err != nil {
		return nil, refusal(c.Path, err)
	}
	f, err := newFile(c.Path, draft, fields, options)
	if err != nil {
		return nil, err
	}
	if storage.IsDevice(draft) {
		return device{f}, nil
	}
	return f, nil
}

func optionsOf(c *logical.Copy, escapeFormulas bool, threads int) output.Options {
	_, compression := formats.FromPath(c.Path)
	return output.Options{
		Format: OutputName(c), Compression: cmp.Or(c.Compression, compression),
		Delimiter: c.Delimiter, NoHeader: c.NoHeader, EscapeFormulas: escapeFormulas, Settings: c.Settings, Threads: threads,
	}
}

// checkNotInArchive refuses a target such as a.zip/x.csv, unless a.zip is a folder.
func checkNotInArchive(ctx context.Context, fsys storage.FS, target string) error {
	archive := path.Dir(target)
	if !strings.EqualFold(path.Ext(archive), ".zip") || strings.Contains(target, "://") {
		return nil
	}
	if info, err := fsys.Stat(ctx, archive); err == nil && info.IsDir {
		return nil
	}
	return fault.New(fault.Query, "cannot write %s: files cannot be added to an archive; COPY to '%s.zip' makes one that holds this file",
		target, path.Base(target))
}

// device is a file that cannot be discarded.
type device struct{ format.Writer }

func (d device) BufferSize() int64 { return format.BufferSize(d.Writer) }

// refusal says what to do about a target that exists.
func refusal(target string, err error) error {
	if errors.Is(err, fs.ErrExist) {
		return fault.New(fault.Query, "%s already exists; choose another name, or add the option OVERWRITE to replace it", target)
	}
	return err
}

// file is one file in one format.
type file struct {
	format.Writer
	name  string
	draft storage.Draft
}

// newFile takes over a draft, also if it fails.
func newFile(name string, draft storage.Draft, fields []types.Field, options output.Options) (*file, error) {
	options.Path = name
	w, err := formats.NewWriter(draft, fields, options)
	if err != nil {
		draft.Discard()
		return nil, inSQL(err)
	}
	return &file{Writer: w, name: name, draft: draft}, nil
}

// inSQL makes a wrong output option the fault of the query that gave it, rather than of a flag.
func inSQL(err error) error {
	if fault.KindOf(err) == fault.Usage {
		return fault.New(fault.Query, "%w", err)
	}
	return err
}

func (f *file) BufferSize() int64 { return format.BufferSize(f.Writer) }

func (f *file) Close() error {
	if err := f.Writer.Close(); err != nil {
		return err
	}
	return refusal(f.name, f.draft.Commit())
}

func (f *file) Discard() { f.draft.Discard() }
