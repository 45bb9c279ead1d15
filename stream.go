package mrsql

import (
	"context"
	"io"
	"slices"
	"sync"

	"mrsql/catalog/formats"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// stream turns a running query, which pushes batches, into something to pull them from. The query
// waits for its reader, so memory does not grow with the result.
type stream struct {
	// fields are final once open has returned.
	fields  []types.Field
	cancel  context.CancelFunc
	batches chan *vector.Batch
	first   *vector.Batch
	// err is set before batches is closed.
	err error

	mu      sync.Mutex
	notices []string
}

// jsonForm is how a stream gives the nested values of JSON files.
type jsonForm bool

const (
	asWritten jsonForm = false
	decoded   jsonForm = true
)

// open starts a query, and waits for its first rows or its end, so that most errors come from here.
func (db *DB) open(ctx context.Context, sql string, args []any, form jsonForm) (*stream, error) {
	r, err := db.request(sql, args)
	if err != nil {
		return nil, err
	}
	ctx, leave, err := db.enter(ctx)
	if err != nil {
		return nil, err
	}
	s := &stream{batches: make(chan *vector.Batch)}
	ctx, s.cancel = context.WithCancel(ctx)
	output := func(fields []types.Field) (format.Writer, error) {
		s.fields = fields
		return format.Batches(types.Of(fields), func(b *vector.Batch) error { return s.send(ctx, b) }), nil
	}
	r.Output = output
	if form == decoded {
		r.Output = func(fields []types.Field) (format.Writer, error) { return formats.Decoding(fields, output) }
	}
	r.Notify = func(notice string) {
		s.note(notice)
		if db.options.Notify != nil {
			db.options.Notify(notice)
		}
	}
	go func() {
		defer close(s.batches)
		defer leave()
		_, err := db.conn.Run(ctx, r)
		s.err = exported(err)
	}()
	s.first = <-s.batches
	if s.first == nil && s.err != nil {
		return nil, s.err
	}
	return s, nil
}

func (s *stream) send(ctx context.Context, b *vector.Batch) error {
	if b.Len == 0 {
		return nil
	}
	own := vector.NewBatch(types.Of(s.fields))
	own.Append(b, vector.All(b.Len))
	select {
	case s.batches <- own:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// next returns a batch that has rows, or io.EOF after the last.
func (s *stream) next() (*vector.Batch, error) {
	b := s.first
	s.first = nil
	if b == nil {
		b = <-s.batches
	}
	switch {
	case b != nil:
		return b, nil
	case s.err != nil:
		return nil, s.err
	default:
		return nil, io.EOF
	}
}

// close cancels the query and waits for it to let go of all that it holds.
func (s *stream) close() {
	s.cancel()
	for range s.batches {
	}
}

func (s *stream) note(notice string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notices = append(s.notices, notice)
}

func (s *stream) noted() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.notices)
}
