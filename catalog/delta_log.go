package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"mrsql/catalog/deltalake"
	"mrsql/catalog/source"
	"mrsql/internal/delta"
	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/internal/types"
)

// statisticsShare is the part of the memory budget that a table's statistics may take.
const statisticsShare = 8

// resolveDelta makes an entry the table that the log in a folder describes. It opens no data file.
func (c *Catalog) resolveDelta(ctx context.Context, e *entry, folder storage.Info, forAppend bool) error {
	if forAppend {
		e.id += " without files"
	}
	r := e.request
	options := r.deltaOptions()
	env := c.env.Quiet()
	env.FS = c.deltaFS(folder.Name, r.trusted)
	snapshot, err := c.openDelta(ctx, env.FS, folder.Name, options)
	if err != nil {
		return err
	}

	reader := options.Of(snapshot)
	t := &Table{
		ID: e.id, Name: r.name, Sources: r.paths, Options: Options{Filename: r.options.Filename}, Trusted: r.trusted,
		Reader: deltalake.Function, Readers: map[string]source.Reader{deltalake.Function: reader},
		Delta: &Delta{Folder: folder.Name, Version: snapshot.Version, Pinned: options.Pinned(), snapshot: snapshot},
	}
	partitions, err := t.setDeltaColumns()
	if err != nil {
		return err
	}
	if err := t.checkDeclared(&r.options); err != nil {
		return err
	}
	if !forAppend {
		if err := t.setDeltaFiles(ctx, folder, partitions, c.env.Memory.Limit()/statisticsShare); err != nil {
			return err
		}
	}
	e.inference = &inference{table: t, sampleOf: sampleOnDemand(ctx, reader, source.Inspection{Env: env, Budget: source.MaxBudget})}
	return nil
}

// deltaOptions returns the options of delta_scan, none of which is set for a table that is read without it.
func (r *request) deltaOptions() *deltalake.Reader {
	if given, is := r.readers[deltalake.Function].(*deltalake.Reader); is {
		return given
	}
	return &deltalake.Reader{}
}

// openDelta gives all of a statement's references to a folder's latest version the same one.
func (c *Catalog) openDelta(ctx context.Context, fsys storage.FS, folder string, options *deltalake.Reader) (*delta.Snapshot, error) {
	for _, e := range c.entries {
		if known := e.table.Delta; known != nil && known.Folder == folder && !known.Pinned && !options.Pinned() {
			return known.snapshot, nil
		}
	}
	return options.Open(ctx, fsys, folder)
}

// setDeltaColumns gives the table the log's columns and the hidden ones, and returns those that are partitions.
func (t *Table) setDeltaColumns() (partitions []*deltalake.Partition, err error) {
	snapshot := t.Delta.snapshot
	var names []string
	for position, field := range snapshot.Schema.Fields {
		marked, err := field.Type.SQL()
		if err != nil {
			return nil, fault.New(fault.Query, "cannot read column %q of the Delta table '%s': %w", field.Name, snapshot.Folder, err)
		}
		column := Column{Field: types.Field{Name: field.Name, Type: marked.Unmarked().From(types.Legacy)}, Marked: marked}
		if partition := deltalake.PartitionOf(snapshot, field, column.Type); partition != nil {
			column.PerFile = true
			partitions = append(partitions, partition)
			t.Delta.Partitions = append(t.Delta.Partitions, position)
		}
		t.Columns = append(t.Columns, column)
		names = append(names, field.Name)
	}
	if len(names) > source.MaxColumns {
		return nil, source.ErrTooManyColumns(snapshot.Folder)
	}

	filename := types.Field{Name: freeName("filename", names), Type: types.Text.Type()}
	rowNumber := types.Field{Name: freeName("file_row_number", names), Type: types.Int.Type()}
	t.Columns = append(t.Columns, Column{Field: filename, Hidden: !t.Options.Filename, PerFile: true})
	t.Columns = append(t.Columns, Column{Field: rowNumber, Hidden: true})
	return partitions, nil
}

// checkDeclared lets the user repeat a Delta table's columns, but not change them: a rewrite would store the change.
func (t *Table) checkDeclared(o *Options) error {
	own := t.fields()[:t.FilenamePosition()]
	same := func(a, b types.Field) bool {
		return strings.EqualFold(a.Name, b.Name) && a.Type.String() == b.Type.String()
	}
	if o.Types == nil && !o.AllText && (o.Columns == nil || slices.EqualFunc(o.Columns, own, same)) {
		return nil
	}
	return fault.New(fault.Query,
		"%s is a Delta table, whose log gives its columns; declare none, and cast or rename them in a view", t.Name)
}

// setDeltaFiles gives the table the snapshot's files, oldest first, and keeps as many of their statistics as there is room for.
func (t *Table) setDeltaFiles(ctx context.Context, folder storage.Info, partitions []*deltalake.Partition, room int64) error {
	snapshot := t.Delta.snapshot
	err := snapshot.Files(ctx, func(add *delta.Add) error {
		name, err := snapshot.Locate(add.Path)
		if err != nil {
			return err
		}
		room -= int64(len(add.Stats))
		layout := deltalake.NewLayout(add, room >= 0)
		info := storage.Info{
			Name: name, Size: add.Size, ModTime: time.UnixMilli(add.ModificationTime),
			Remote: storage.Scheme(name) != "" || folder.Remote, Packed: folder.Packed,
		}

		file := File{Info: info, Reader: deltalake.Function, Rows: float64(layout.LiveRows()), Layout: layout}
		for _, partition := range partitions {
			value, err := partition.Value(add)
			if err != nil {
				return err
			}
			file.Folders = append(file.Folders, value)
		}
		t.Files = append(t.Files, file)
		return nil
	})

	slices.SortFunc(t.Files, func(a, b File) int { return cmp.Or(a.ModTime.Compare(b.ModTime), strings.Compare(a.Name, b.Name)) })
	t.measure()
	return err
}

// sampleOnDemand returns what inspects a file when its sample is first asked for. After an error there is no
// sample; the scan will meet the error again.
func sampleOnDemand(ctx context.Context, reader source.Reader, in source.Inspection) func(*File) source.Sample {
	var mu sync.Mutex
	samples := map[string]source.Sample{}
	return func(f *File) source.Sample {
		mu.Lock()
		defer mu.Unlock()
		if _, tried := samples[f.Name]; tried {
			return samples[f.Name]
		}

		samples[f.Name] = nil
		in.File = f.Info
		if schema, err := reader.Inspect(ctx, &in); err == nil {
			samples[f.Name] = schema.Sample
		}
		return samples[f.Name]
	}
}
