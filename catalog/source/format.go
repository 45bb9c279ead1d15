package source

import (
	"context"
	"io"

	"mrsql/internal/format"
	"mrsql/internal/format/output"
	"mrsql/internal/types"
)

// Format is a kind of file that can be read, written, or both.
type Format struct {
	// Function is the table function that reads a file of any name so, such as read_csv. It is "" for a
	// format that is only written.
	Function string
	Aliases  []string
	// Extensions, in lower case and with their dot, select the format where no function does.
	Extensions []string
	// Shared, if set, is one of the Extensions that selects the format only by what a file starts with.
	Shared SharedExtension
	// Yields is set if a table's name takes such a file only where nothing else has that name, as for sales.xlsx
	// beside sales.csv. Formats that release 1 did not read must set it.
	Yields bool
	// Options are the names that Function takes, in the order in which DESCRIBE shows them. Each is among
	// the Reader's Setters or is one that the catalog applies: columns, types, filename, all_varchar, union_by_name.
	Options []string
	// Offsets is set if its tables have the hidden column file_offset.
	Offsets bool
	// Paths is set if its scans read columns that have a Path.
	Paths bool
	// Parsed is set if its values are converted from text, which makes them worth caching.
	Parsed bool
	// NewReader returns a reader with no option set.
	NewReader func() Reader
	// Outputs are the ways in which it is written.
	Outputs []Output
}

// SharedExtension is an extension that files of text may have too.
type SharedExtension struct {
	Extension string
	// Claims reports whether a file is of the format, from its first HeadSize bytes or all that it has.
	Claims   func(head []byte) bool
	HeadSize int
}

// Reader reads a format's files under one table's options, which are its exported fields: it goes to
// other processes with gob. It is not changed once they are set, and is then used concurrently.
type Reader interface {
	// Setters returns how each of its options is set.
	Setters() Setters
	// Inspect says what one file holds, or returns nil for a file that holds nothing, not even columns.
	Inspect(ctx context.Context, in *Inspection) (*Schema, error)
	// Scan starts a pass over files that Inspect has seen. Values take the types of the request's
	// columns, which may be wider than a file's own, or declared.
	Scan(ctx context.Context, env format.Env, request *Request) (format.Scan, error)
}

// Output is a way to write a result, as COPY's FORMAT, --format and the server's format= name it.
type Output struct {
	Name string
	// Aliases are taken by COPY too.
	Aliases []string
	// Extensions select the output. The first is given to the files of a partitioned folder.
	Extensions []string
	MediaType  string
	// Separator is the usual one of an output that takes a delimiter, and else "".
	Separator string
	// Settings are the names of the options of COPY that are its own.
	Settings []string
	// Binary outputs are not for a terminal, and compress inside the file, so their names get no .gz.
	Binary bool
	// Nests is set if it tells nested values from their text.
	Nests bool
	// OneResult is set if a second result cannot follow the first in a file.
	OneResult bool
	// NewWriter starts no goroutine and does not close w. What one writer encodes, any other of the same
	// fields and options can write.
	NewWriter func(w io.Writer, fields []types.Field, options output.Options) (format.Writer, error)
}
