package format

import (
	"context"

	"mrsql/internal/vector"
)

// Scan is one pass over a table, shared by the workers of a stage.
type Scan interface {
	// Splits estimates how many splits there are, so that small inputs get few workers.
	Splits() int
	// NewReader returns a reader for one worker.
	NewReader() Reader
	// Progress returns the bytes that were read, and how many there are in all, or 0 if unknown.
	Progress() (done, total int64)
	// Close ends the scan, also before its end, once no reader is in use. It gives the notices
	// that count rows.
	Close() error
}

// Reader reads splits of a Scan, one after another.
type Reader interface {
	// Claim takes the next split that no reader has. Splits are numbered from 0, without gaps, in the
	// table's order; ok is false when none is left. An error belongs to the split that is returned
	// with it. Claim and Next wait for other readers only while those are inside Claim, never for
	// one that has gone off with a batch, and stop waiting when ctx ends.
	Claim(ctx context.Context) (split int, ok bool, err error)
	// Next returns the next batch of the claimed split, valid until the next call, or nil at its
	// end. Rows before a bad row are returned before its error. Of several errors, that of the
	// first split counts.
	Next() (*vector.Batch, error)
}

// Cast converts a vector. Its result holds until the next call.
type Cast func(*vector.Vector) (*vector.Vector, error)
