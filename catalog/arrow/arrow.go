// Package arrow is the format of Arrow IPC, which is only written. It is not part of mrsql's Go API, and may change.
package arrow

import (
	"io"

	"mrsql/catalog/source"
	"mrsql/internal/format"
	"mrsql/internal/format/arrow"
	"mrsql/internal/format/output"
	"mrsql/internal/types"
)

// Format is the output arrow.
var Format = source.Format{
	Outputs: []source.Output{{
		Name: "arrow", Extensions: []string{".arrow", ".arrows"}, MediaType: "application/vnd.apache.arrow.stream",
		Binary: true, Nests: true, OneResult: true, NewWriter: newWriter,
	}},
}

func newWriter(w io.Writer, fields []types.Field, o output.Options) (format.Writer, error) {
	return arrow.NewWriter(w, fields, o.Compression)
}
