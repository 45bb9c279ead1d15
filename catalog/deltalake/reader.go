// Package deltalake is the format of Delta Lake tables. Their log says which files and columns there are, so
// the catalog neither lists nor merges anything, and the Parquet scan does the reading. internal/delta reads
// the log. It is not part of mrsql's Go API, and may change.
package deltalake

import (
	"context"
	"encoding/gob"
	"strconv"
	"time"

	parquetfiles "mrsql/catalog/parquet"
	"mrsql/catalog/source"
	"mrsql/catalog/stored"
	"mrsql/internal/delta"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/parquet"
	"mrsql/internal/function"
	"mrsql/internal/storage"
	"mrsql/internal/types"
)

// Function is the table function that reads a Delta table.
const Function = "delta_scan"

// Format is delta_scan.
var Format = source.Format{
	Function:  Function,
	Options:   []string{"version", "timestamp", "filename"},
	Paths:     true,
	NewReader: func() source.Reader { return &Reader{} },
}

// Reader reads one version of a table. A file's places are the numbers of the columns in the log's schema.
type Reader struct {
	// Version or Time, whichever is given, chooses an earlier version.
	Version             int
	Time                time.Time
	HasVersion, HasTime bool

	// Folder and Labels are set by Of.
	Folder string
	Labels []parquet.Label
}

// Layout is what the log says of a data file.
type Layout struct {
	// Rows is an estimate, with the deleted ones.
	Rows    int64
	Deleted *delta.DeletionVector
	// Omitted are further rows to leave out: those that a statement changes, while it rewrites the file.
	Omitted Bitmap
	// statistics are "" if they were not kept, and in another process.
	statistics string
}

func init() { gob.Register(&Layout{}) }

// Division implements source.Layout.
func (*Layout) Division() source.Division { return source.Division{Possible: true} }

// Setters implements source.Reader.
func (r *Reader) Setters() source.Setters {
	return source.Setters{
		"version":   source.SetCount(&r.Version).NoteGiven(&r.HasVersion),
		"timestamp": source.Setter(r.setTime).NoteGiven(&r.HasTime),
	}
}

func (r *Reader) setTime(option source.Option) error {
	text, err := option.Text()
	if err != nil {
		return err
	}
	moment, err := function.Conversion{From: types.Text.Type(), To: types.Timestamp.Type()}.Value(types.TextValue(text))
	if err != nil {
		return option.Wrong("is a time in UTC, such as '2024-01-31 18:00:00'")
	}
	r.Time = time.UnixMicro(moment.Word).UTC()
	return nil
}

// Check implements source.Checker.
func (r *Reader) Check(bool) error {
	if r.HasVersion && r.HasTime {
		return fault.New(fault.Query, "%s takes a version or a timestamp, not both", Function)
	}
	return nil
}

// Pinned reports whether the options choose a version.
func (r *Reader) Pinned() bool { return r.HasVersion || r.HasTime }

// Describe implements source.Describer.
func (r *Reader) Describe(*source.Request) source.Arguments {
	var a source.Arguments
	a.AddIf(r.Pinned(), "version", strconv.Itoa(r.Version))
	return a
}

// Open returns the version of a table that the options choose.
func (r *Reader) Open(ctx context.Context, fsys storage.FS, folder string) (*delta.Snapshot, error) {
	switch {
	case r.HasTime:
		return delta.OpenAt(ctx, fsys, folder, r.Time)
	case r.HasVersion:
		return delta.Open(ctx, fsys, folder, int64(r.Version))
	default:
		return delta.Open(ctx, fsys, folder, delta.Latest)
	}
}

// Of returns the reader of the files of a snapshot that Open gave.
func (r Reader) Of(s *delta.Snapshot) *Reader {
	r.Folder, r.Version = s.Folder, int(s.Version)
	r.Labels = labelsOf(&s.Schema, s.Mapping)
	return &r
}

// labelsOf returns those of the parts of a type.
func labelsOf(t *delta.Type, mapping delta.ColumnMapping) (labels []parquet.Label) {
	for _, part := range []*delta.Type{t.Key, t.Element} {
		if part != nil {
			labels = append(labels, parquet.Label{Parts: labelsOf(part, mapping)})
		}
	}
	for _, field := range t.Fields {
		label := parquet.Label{Name: field.Name, Stored: field.PhysicalName(mapping), Parts: labelsOf(&field.Type, mapping)}
		if mapping == delta.MapByID {
			label.ID, _ = field.ID() // delta.Open has checked that there is one
		}
		labels = append(labels, label)
	}
	return labels
}

// Inspect implements source.Reader. It gives only a data file's Sample, since the log has the rest.
func (r *Reader) Inspect(ctx context.Context, in *source.Inspection) (*source.Schema, error) {
	_, footer, err := parquet.Inspect(ctx, in.Env.FS, in.File)
	if err != nil {
		return nil, err
	}
	file := parquet.File{Info: in.File, Rows: footer.Rows()}
	if parquetfiles.IsWorthKeeping(footer, in) {
		file.Footer = footer
	}
	return &source.Schema{Sample: parquetfiles.LazySample(ctx, in.Env, file, r.Labels)}, nil
}

// Scan implements source.Reader.
func (r *Reader) Scan(ctx context.Context, env format.Env, request *source.Request) (format.Scan, error) {
	files := make([]parquet.File, len(request.Files))
	for i := range files {
		files[i] = parquet.File{Info: request.Files[i].Info, Rows: request.Files[i].Layout.(*Layout).Rows}
	}

	complete := func(number int, file *parquet.File) error {
		parquetfiles.Ask(file, request, number)
		layout := request.Files[number].Layout.(*Layout)
		if layout.Deleted == nil {
			file.Deleted = layout.Omitted.with(nil)
			return nil
		}
		deleted, err := layout.Deleted.Read(ctx, env.FS, r.Folder)
		file.Deleted = layout.Omitted.with(deleted)
		return err
	}
	read := parquet.Request{Files: files, Types: request.Types(), NewCast: stored.NewCast, Labels: r.Labels, Complete: complete}
	return parquet.NewScan(env, read), nil
}
