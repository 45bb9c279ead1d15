// Package write turns a query's rows into files: those of COPY, and the one that UPDATE or DELETE
// rewrites. It is not part of mrsql's Go API, and may change.
//
// Each target is a Draft, which the executor fills like any other result. Closing it commits the
// target in one step; until then, and after any failure, the target is what it was before.
package write

import "mrsql/internal/format"

// Draft is a writer that shows nothing before it is closed.
type Draft interface {
	format.Writer
	// Discard takes back all that was written, unless Close succeeded.
	Discard()
}
