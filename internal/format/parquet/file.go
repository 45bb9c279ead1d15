package parquet

import (
	"context"
	"errors"
	"fmt"
	"io"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/internal/types"
)

// file is an open file and its footer.
type file struct {
	storage.Info
	stored storage.File
	*Footer
	// reach, unless 0, is how many rows of each row group a sample reads.
	reach int
	// labels are those of the scan.
	labels []Label
}

// Field is a column of a file.
type Field struct {
	types.Field
	// Marked is the type with the UTC mark on the timestamps that are stored as instants.
	Marked types.Type
	Width  Width
}

// Inspect returns the columns of a file, and its footer.
func Inspect(ctx context.Context, fs storage.FS, info storage.Info) (fields []Field, footer *Footer, err error) {
	f, err := open(ctx, fs, info, nil)
	if err != nil {
		return nil, nil, err
	}
	for _, column := range f.root.children {
		shape := columnShape(column)
		field := types.Field{Name: column.Name, Type: shape.columnType()}
		fields = append(fields, Field{Field: field, Marked: shape.markedType(), Width: column.narrowWidth()})
	}
	return fields, f.Footer, f.stored.Close()
}

// open reads a file's footer, but decodes it only if it is not the known one, which may be nil.
func open(ctx context.Context, fs storage.FS, info storage.Info, known *Footer) (*file, error) {
	if info.Stream {
		return nil, fault.New(fault.Data, "%s is a pipe, but Parquet is read from its end; save it as a file first", info.Name)
	}
	stored, err := fs.Open(ctx, info.Name)
	if err != nil {
		return nil, err
	}
	f, err := withFooter(stored, info, known)
	if err != nil {
		_ = stored.Close() // the first error says more
	}
	return f, err
}

// withFooter is open for a file that the storage has opened.
func withFooter(stored storage.File, info storage.Info, known *Footer) (*file, error) {
	f := &file{Info: info, stored: stored}
	if info.Version == "" { // nobody has looked at the file, so its size is hearsay
		seen, err := stored.Info()
		if err != nil {
			return nil, err
		}
		f.Size = seen.Size
	}

	if known != nil && info.Remote && info.Tagged {
		f.Footer = known // the version vouches for it, which spares two requests
	} else if err := f.readFooter(known); err != nil {
		return nil, f.explain("", err)
	}
	if err := f.checkVersion(); err != nil {
		return nil, err
	}
	return f, nil
}

// unsupported is the error of a sound file that has a feature which this package lacks.
func unsupported(feature string) error { return fault.New(fault.Data, "%s is not supported", feature) }

// recoverDamage makes an error of a panic in parquet-go, whose decoders trust some of what they read.
func recoverDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("it cannot be decoded (%v)", cause)
	}
}

// storageError is a failure to read or to spill, as opposed to a fault in what was read.
type storageError struct{ error }

// ReadAt fills p or fails.
func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	n, err := f.stored.ReadAt(p, offset)
	switch {
	case n == len(p) && (err == nil || errors.Is(err, io.EOF)):
		return n, nil
	case errors.Is(err, io.EOF):
		return n, errors.New("it is cut short")
	}
	return n, storageError{err}
}

func (f *file) checkVersion() error {
	now, err := f.stored.Info()
	if err == nil && f.Version != "" && now.Version != f.Version {
		return fault.New(fault.Data, "%s changed while it was being read; run the query again", f.Name)
	}
	return err
}

// explain gives an error of reading its true cause, and names the file and the place in it.
func (f *file) explain(place string, err error) error {
	if failure, ok := errors.AsType[storageError](err); ok {
		return failure.error
	}
	if changed := f.checkVersion(); changed != nil {
		return changed
	}
	if kind := fault.KindOf(err); kind != fault.System {
		return fault.New(kind, "%s%s: %w", f.Name, place, err)
	}
	if place == "" {
		return fault.New(fault.Data, "%s is not a Parquet file, or is cut short or damaged: %s", f.Name, err.Error())
	}
	return fault.New(fault.Data, "%s%s is damaged or cannot be read: %s", f.Name, place, err.Error())
}
