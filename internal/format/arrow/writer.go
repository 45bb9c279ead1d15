package arrow

import (
	"io"

	"github.com/apache/arrow/go/v17/arrow/ipc"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

type writer struct {
	format.Writer
	stream *ipc.Writer
}

// NewWriter returns a writer of an IPC stream, whose buffers are compressed with zstd, lz4, or
// not at all.
func NewWriter(w io.Writer, fields []types.Field, compression string) (format.Writer, error) {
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
	stream := ipc.NewWriter(w, options...)
	take := func(b *vector.Batch) error { return stream.Write(Record(schema, b)) }
	return &writer{Writer: format.Batches(types.Of(fields), take), stream: stream}, nil
}

func (w *writer) Close() error { return w.stream.Close() }
