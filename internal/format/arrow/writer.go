package arrow

import (
	"io"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/ipc"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// recordWriter is the library's writer of a stream or of a file.
type recordWriter interface {
	Write(record arrow.Record) error
	io.Closer
}

type writer struct {
	format.Writer
	records recordWriter
}

// NewWriter returns a writer of an IPC stream, whose buffers are compressed with zstd, lz4, or
// not at all.
func NewWriter(w io.Writer, fields []types.Field, compression string) (format.Writer, error) {
	return newWriter(fields, compression, func(options []ipc.Option) (recordWriter, error) { return ipc.NewWriter(w, options...), nil })
}

// NewFileWriter is like NewWriter, but for the IPC file format, which is also called Feather.
func NewFileWriter(w io.Writer, fields []types.Field, compression string) (format.Writer, error) {
	return newWriter(fields, compression, func(options []ipc.Option) (recordWriter, error) {
		return ipc.NewFileWriter(&positioned{Writer: w}, options...)
	})
}

func newWriter(fields []types.Field, compression string, start func([]ipc.Option) (recordWriter, error)) (format.Writer, error) {
	schema := Schema(fields)
	options := []ipc.Option{ipc.WithSchema(schema)}
	switch compression {
	case "", "none":
	case "zstd":
		options = append(options, ipc.WithZstd())
	case "lz4":
		options = append(options, ipc.WithLZ4())
	default:
		return nil, fault.New(fault.Usage, "Arrow cannot be compressed with %q; choose zstd, lz4 or none", compression)
	}
	records, err := start(options)
	if err != nil {
		return nil, err
	}
	var r recorder
	take := func(b *vector.Batch) error { return records.Write(r.record(schema, b)) }
	return &writer{Writer: format.Batches(types.Of(fields), take), records: records}, nil
}

func (w *writer) Close() error { return w.records.Close() }

// positioned lets the library write a file to what cannot seek. It seeks only to learn where it is.
type positioned struct {
	io.Writer
	written int64
}

func (p *positioned) Write(b []byte) (int, error) {
	n, err := p.Writer.Write(b)
	p.written += int64(n)
	return n, err
}

func (p *positioned) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, fault.New(fault.Bug, "internal error: Arrow's writer wants to seek")
	}
	return p.written, nil
}
