// Package cache keeps the converted columns of text files.
package cache

// DefaultSize is the most bytes on disk, unless Config.Size says otherwise.
const DefaultSize = 10 << 30

// Config says where columns are kept. The zero Config keeps none.
type Config struct {
	// InMemory keeps those of a table that an earlier statement has read too.
	InMemory bool
	// Dir, if not "", is a local folder that keeps them from the first read on, up to Size bytes.
	Dir  string
	Size int64
}
