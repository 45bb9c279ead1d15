package format

import (
	"mrsql/internal/memory"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Writer takes the result of a query. The costly half of its work, Encode, runs on all workers at
// once; the cheap half, Write, runs in the result's order.
type Writer interface {
	// Encode appends b to dst. It is safe for concurrent use.
	Encode(dst []byte, b *vector.Batch) ([]byte, error)
	// Write takes what one or more calls of Encode appended, and does not keep it. Nothing, not even
	// a header, is put out before the first Write or Close.
	Write(chunk []byte) error
	// Close finishes a complete result; it is not called after an error.
	Close() error
}

// Buffering is a Writer that keeps many rows in memory before it puts them out.
type Buffering interface {
	// BufferSize returns about the most bytes that it holds.
	BufferSize() int64
}

// BufferSize returns the memory to reserve while w is written to.
func BufferSize(w Writer) int64 {
	if buffering, is := w.(Buffering); is {
		return buffering.BufferSize()
	}
	return 0
}

// ReserveBuffers counts w's buffers in an account, and returns the bytes to release afterwards. It
// leaves most of even the least share to the operators.
func ReserveBuffers(w Writer, account *memory.Account) int64 {
	size := min(BufferSize(w), account.Limit()/3)
	account.Reserve(size)
	return size
}

// Pusher returns a function that encodes and writes one batch after another.
func Pusher(w Writer) func(*vector.Batch) error {
	var chunk []byte
	return func(b *vector.Batch) (err error) {
		chunk, err = w.Encode(chunk[:0], b)
		if err != nil {
			return err
		}
		return w.Write(chunk)
	}
}

// Batches returns a Writer that hands each batch of the result to take, in order.
func Batches(columnTypes []types.Type, take func(*vector.Batch) error) Writer {
	return &batchWriter{batch: vector.NewBatch(columnTypes), take: take}
}

type batchWriter struct {
	batch *vector.Batch
	take  func(*vector.Batch) error
}

func (w *batchWriter) Encode(dst []byte, b *vector.Batch) ([]byte, error) { return b.Encode(dst), nil }

func (w *batchWriter) Write(chunk []byte) error {
	for len(chunk) > 0 {
		chunk = w.batch.Decode(chunk)
		if err := w.take(w.batch); err != nil {
			return err
		}
	}
	return nil
}

func (w *batchWriter) Close() error { return nil }
