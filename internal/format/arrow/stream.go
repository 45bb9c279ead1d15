package arrow

import (
	"context"
	"io"

	"mrsql/internal/format"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Stream reads all the columns of a stream that is no file of a table, each in its own type.
type Stream struct {
	// Fields have the UTC mark on timestamps with a zone.
	Fields []types.Field
	scan   *scan
	batch  *vector.Batch
}

// OpenStream reads the schema. The name is for errors.
func OpenStream(env format.Env, name string, content *io.SectionReader) (*Stream, error) {
	info := storage.Info{Name: name, Size: content.Size()}
	f := &file{File: &File{Info: info}, stored: unchanging{content, info}, allocator: allocator{account: env.Memory}}
	if err := f.readSchema(); err != nil {
		f.close()
		return nil, explain(name, "", err)
	}

	s := &Stream{scan: &scan{env: env, file: f, rows: vector.BatchRows}, batch: &vector.Batch{}}
	for i := range f.records.Schema().NumFields() {
		c, err := f.openColumn(Column{Field: i}, types.Null.Type())
		if err != nil {
			f.close()
			return nil, err
		}
		s.scan.columns = append(s.scan.columns, c)
		s.Fields = append(s.Fields, types.Field{Name: c.name, Type: c.decoder.Type})
		s.batch.Columns = append(s.batch.Columns, vector.New(c.decoder.Type.Unmarked()))
	}
	return s, nil
}

// Next returns some rows, which are valid until the next call, or nil after the last.
func (s *Stream) Next(ctx context.Context) (*vector.Batch, error) {
	found, err := s.scan.advance(ctx)
	if !found {
		return nil, err
	}
	if err := s.scan.take(s.batch); err != nil {
		return nil, err
	}
	return s.batch, nil
}

// Close gives back the stream's memory.
func (s *Stream) Close() { s.scan.closeFile() }

// unchanging is a storage.File that its maker closes.
type unchanging struct {
	io.ReaderAt
	info storage.Info
}

func (u unchanging) Info() (storage.Info, error) { return u.info, nil }
func (u unchanging) Close() error                { return nil }
