package write

import (
	"context"
	"encoding/json"
	"strings"

	"mrsql/catalog"
	"mrsql/internal/delta"
	"mrsql/internal/format"
	"mrsql/internal/format/output"
	"mrsql/internal/format/parquet"
	"mrsql/internal/storage"
	"mrsql/internal/vector"
)

// DeltaFileBytes is the size past which a data file takes no more rows.
const DeltaFileBytes = 128 << 20

// DeltaFiles is the Draft that writes whole rows of a Delta table as data files, and adds them to a transaction. The
// rows come sorted by the partition columns. Closing it commits nothing, and the transaction removes the files if it fails.
type DeltaFiles struct {
	*dataFiles
	transaction *delta.Transaction
}

// NewDeltaFiles returns the writer of a transaction's rows. The compression is Parquet's usual one if it is "".
func NewDeltaFiles(ctx context.Context, env format.Env, t *delta.Transaction, compression string) (*DeltaFiles, error) {
	table, err := t.Layout()
	if err != nil {
		return nil, err
	}
	options := output.Options{Format: "parquet", Compression: compression, Threads: env.Threads}
	files, err := newDataFiles(ctx, env.FS, table, Layout{Options: options, Fields: table.Fields, Keys: table.Keys})
	if err != nil {
		return nil, err
	}
	files.track, files.done = t.Track, t.Add
	return &DeltaFiles{dataFiles: files, transaction: t}, nil
}

// Share implements Shared.
func (d *DeltaFiles) Share() *Share {
	d.transaction.Share()
	return &Share{Layout: d.runs.Layout, Location: d.table.Folder, Delta: d.table}
}

// NeedsSort implements Shared. Any task may add files to any partition, and the rows of a rewrite come a file at a time.
func (d *DeltaFiles) NeedsSort() bool { return false }

// Adopt implements Shared. A task tells of a file by its add action.
func (d *DeltaFiles) Adopt(action string) error {
	file := new(delta.Add)
	if err := json.Unmarshal([]byte(action), file); err != nil {
		return err
	}
	// A task on another machine may have written to a disk that only it has.
	name, err := d.transaction.Table.Locate(file.Path)
	if err != nil {
		return err
	}
	if _, err := d.fs.Stat(d.ctx, name); err != nil {
		return err
	}
	d.transaction.Add(file)
	return nil
}

func (s *Share) openDelta(ctx context.Context, fsys storage.FS, created func(action string)) (Draft, error) {
	files, err := newDataFiles(ctx, fsys, s.Delta, s.Layout)
	if err != nil {
		return nil, err
	}
	files.track = func(string) error { return nil }
	files.done = func(file *delta.Add) {
		action, _ := json.Marshal(file) // it holds only texts and numbers
		created(string(action))
	}
	return files, nil
}

// dataFiles writes one data file after another.
type dataFiles struct {
	ctx   context.Context
	fs    storage.FS
	table *delta.Layout
	// runs encodes the rows, in runs of one partition.
	runs *partitioned
	// track is told of each file before it is made, and done when it is complete.
	track func(relative string) error
	done  func(*delta.Add)

	current *dataFile
	count   int
}

// dataFile is the file that is open.
type dataFile struct {
	partition, name string
	draft           storage.Draft
	rows            *parquet.Writer
	size            int64
}

func (f *dataFile) Write(p []byte) (int, error) {
	f.size += int64(len(p))
	return f.draft.Write(p)
}

func newDataFiles(ctx context.Context, fsys storage.FS, table *delta.Layout, l Layout) (*dataFiles, error) {
	runs, err := newPartitioned(l)
	return &dataFiles{ctx: ctx, fs: fsys, table: table, runs: runs}, err
}

func (d *dataFiles) BufferSize() int64 { return d.runs.BufferSize() }

func (d *dataFiles) Encode(dst []byte, b *vector.Batch) ([]byte, error) {
	if err := d.table.Check(b); err != nil {
		return nil, err
	}
	return d.runs.Encode(dst, b)
}

func (d *dataFiles) Write(chunk []byte) error {
	for len(chunk) > 0 {
		var partition, rows []byte
		partition, chunk = cutSection(chunk)
		rows, chunk = cutSection(chunk)
		if d.current == nil || d.current.partition != string(partition) || d.current.size >= DeltaFileBytes {
			if err := d.startFile(string(partition)); err != nil {
				return err
			}
		}
		if err := d.current.rows.Write(rows); err != nil {
			return err
		}
	}
	return nil
}

func (d *dataFiles) startFile(partition string) error {
	if err := d.Close(); err != nil {
		return err
	}
	folder := delta.PartitionFolder(partition)
	f := &dataFile{partition: partition, name: folder + d.table.FileName(d.count)}
	d.count++
	var err error
	f.rows, err = parquet.NewWriterOf(f, d.runs.keptFields, d.table.Forms(), d.runs.Options.Compression)
	if err != nil {
		return err
	}
	f.rows.Threads = d.runs.Options.Threads
	if err := d.track(f.name); err != nil {
		return err
	}
	if partition != "" {
		if err := d.fs.MakeFolder(d.ctx, storage.Join(d.table.Folder, folder)); err != nil {
			return err
		}
	}
	f.draft, err = d.fs.Create(d.ctx, storage.Join(d.table.Folder, f.name), storage.Refuse)
	if err == nil {
		d.current = f
	}
	return err
}

// Close ends the file that is open.
func (d *dataFiles) Close() error {
	f := d.current
	if f == nil {
		return nil
	}
	defer d.Discard()
	if err := f.rows.Close(); err != nil {
		return err
	}
	if err := f.draft.Commit(); err != nil {
		return err
	}
	var values []*string
	for folder := range strings.FieldsFuncSeq(f.partition, func(r rune) bool { return r == '/' }) {
		values = append(values, catalog.FolderValue(folder))
	}
	d.done(d.table.NewAdd(f.name, values, f.rows.Summary()))
	return nil
}

func (d *dataFiles) Discard() {
	if d.current != nil {
		d.current.draft.Discard()
		d.current = nil
	}
}
