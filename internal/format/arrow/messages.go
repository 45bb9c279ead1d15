package arrow

import (
	"sync"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/ipc"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// EndMark ends a stream.
const EndMark = continuation + "\x00\x00\x00\x00"

// Encoder makes the messages of a stream apart from each other, so that all workers can do it at once. Head, any
// of the messages and EndMark make a stream. It is safe for concurrent use.
type Encoder struct {
	// Head is the message with the schema.
	Head   []byte
	schema *arrow.Schema
	// workers holds a messageWriter for each.
	workers sync.Pool
}

// messageWriter is one of the library's streams, whose record batches go to one slice after another.
type messageWriter struct {
	recorder
	out     appender
	records *ipc.Writer
}

// NewEncoder returns an encoder of batches with these columns.
func NewEncoder(fields []types.Field) (*Encoder, error) {
	schema := Schema(fields)
	var empty appender
	if err := ipc.NewWriter(&empty, ipc.WithSchema(schema)).Close(); err != nil {
		return nil, err
	}
	return &Encoder{Head: empty.bytes[:len(empty.bytes)-len(EndMark)], schema: schema}, nil
}

// Encode appends b to dst as a record batch.
func (e *Encoder) Encode(dst []byte, b *vector.Batch) ([]byte, error) {
	if b.Len == 0 {
		return dst, nil
	}
	w, pooled := e.workers.Get().(*messageWriter)
	if !pooled {
		w = &messageWriter{out: appender{skip: len(e.Head)}} // the library starts each stream with its schema
		w.records = ipc.NewWriter(&w.out, ipc.WithSchema(e.schema))
	}

	w.out.bytes = dst
	if err := w.records.Write(w.record(e.schema, b)); err != nil {
		return nil, err
	}
	dst, w.out.bytes = w.out.bytes, nil
	e.workers.Put(w)
	return dst, nil
}

// appender keeps what is written to it, after the first skip bytes.
type appender struct {
	bytes []byte
	skip  int
}

func (a *appender) Write(b []byte) (int, error) {
	skipped := min(a.skip, len(b))
	a.skip -= skipped
	a.bytes = append(a.bytes, b[skipped:]...)
	return len(b), nil
}
