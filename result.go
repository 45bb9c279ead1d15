package mrsql

import (
	"context"
	"errors"
	"io"
	"sync/atomic"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	arrowformat "mrsql/internal/format/arrow"
)

// Result is the rows of a query, as they are computed. It is an [array.RecordReader], for one
// goroutine at a time. Until it is read to its end or released, its query holds a share of the budget.
type Result struct {
	stream *stream
	schema *arrow.Schema
	record arrow.Record
	err    error
	users  atomic.Int64
}

var _ array.RecordReader = (*Result)(nil)

// Query runs statements, separated by ';', and returns the result of the last, which must be released.
//
// Each ? in the SQL takes the next argument: nil, a bool, an integer, a float, a string, a []byte, a
// [time.Time] (as UTC), a [time.Duration], a pointer to one of them, or a [database/sql/driver.Valuer].
// A string adapts to the type that its place needs, as a quoted literal does, so exact decimals go as strings.
// A slice of these is a list, and a map is a MAP. A []byte is text if it is UTF-8 and [Options.Nested] is not set, and else a BLOB.
func (db *DB) Query(ctx context.Context, sql string, args ...any) (*Result, error) {
	s, err := db.open(ctx, sql, args, decoded)
	if err != nil {
		return nil, err
	}
	r := &Result{stream: s, schema: arrowformat.Schema(s.fields)}
	r.users.Store(1)
	return r, nil
}

// Schema returns the result's columns. A statement without a result has none.
func (r *Result) Schema() *arrow.Schema { return r.schema }

// Next moves to the next record. When it returns false, Err tells whether the result was complete.
func (r *Result) Next() bool {
	r.dropRecord()
	b, err := r.stream.next()
	if err == nil {
		r.record = arrowformat.Record(r.schema, b)
	} else if !errors.Is(err, io.EOF) {
		r.err = err
	}
	return err == nil
}

// Record returns the current record. It is valid until the next call of Next, unless it is retained.
func (r *Result) Record() arrow.Record { return r.record }

// Err returns the error that ended the result early, if one did.
func (r *Result) Err() error { return r.err }

// Notices returns what the statements have reported so far about their files; all of it, once Next
// has returned false.
func (r *Result) Notices() []string { return r.stream.noted() }

// Retain adds a user, who must call Release.
func (r *Result) Retain() { r.users.Add(1) }

// Release takes away a user. The last one cancels the query, if it is still running, and waits for it.
func (r *Result) Release() {
	if r.users.Add(-1) == 0 {
		r.dropRecord()
		r.stream.close()
	}
}

func (r *Result) dropRecord() {
	if r.record != nil {
		r.record.Release()
		r.record = nil
	}
}
