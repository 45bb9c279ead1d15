package source

import (
	"slices"

	"mrsql/catalog/sniff"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/delimited"
	"mrsql/internal/format/parquet"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

const (
	// MinBudget and MaxBudget bound an Inspection's Budget.
	MinBudget = 8 << 10
	MaxBudget = 128 << 10
	// StreamSize is what estimates take the size of a long pipe to be.
	StreamSize = 1 << 30
	// MaxColumns is the most columns of a table.
	MaxColumns = delimited.MaxColumns
)

// ErrTooManyColumns returns the error for a file that takes its table past MaxColumns.
func ErrTooManyColumns(file string) error {
	return fault.New(fault.Data, "%s: a table has at most %d columns, and this one has more", file, MaxColumns)
}

// Inspection is a file to inspect.
type Inspection struct {
	// Env.Threads is this file's share of the workers.
	Env  format.Env
	File storage.Info
	// Budget is about how many bytes a sample may take. If Whole is set, no sample will do.
	Budget int
	Whole  bool
	// Headerless is set if the table's other files have no header.
	Headerless bool
	// Columns are the names of all the file's columns, if the user has listed them: with the option
	// columns or, if Declared is set, in CREATE TABLE.
	Columns  []string
	Declared bool
}

// Schema is what one file holds.
type Schema struct {
	Fields []Field
	// Rows estimates how many there are.
	Rows float64
	// Unnamed is set if the columns have no names, and so go by position.
	Unnamed *Unnamed
	// HeaderPresumed is set if the first row is taken for names only because nothing speaks against it.
	HeaderPresumed bool
	// Open is set if rows beyond the sample may have further columns.
	Open bool
	// Layout may be nil if a scan needs none, and reads the file as a whole.
	Layout  Layout
	Notices []string
	// Sample may be nil, which leaves the planner with less to estimate from.
	Sample Sample
	// Output, if set, is the one that writes such files, whatever this one's name says. Separator is its delimiter.
	Output, Separator string
}

// Unnamed is what the catalog must know to line up a file without a header with others.
type Unnamed struct {
	// Guessed is set if the user has said nothing of a header or of names.
	Guessed bool
	// TrailingSeparator is set if the file may have one more column, with no values in it.
	TrailingSeparator bool
	// Padded is set if it may lack any number of the last columns.
	Padded bool
}

// Field is a column of one file.
type Field struct {
	// Name differs from those of the file's other columns, in any letter case; see NewFields.
	// Spelled is the file's own, if it has one.
	Name, Spelled string
	// Stored is the type, in a format that stores types. In any other the Profile gives it.
	Stored  types.Type
	Width   parquet.Width
	Profile sniff.Profile
	// Marked is Stored with the UTC mark on the timestamps that are stored as instants.
	Marked types.Type
	// Shape is set if some values are JSON objects or arrays, which the Profile takes for text.
	Shape *sniff.Shape
}

// NewFields returns a field for each of a file's names, which may repeat or be blank.
func NewFields(spelled []string) []Field {
	names := slices.Clone(spelled)
	sniff.DistinctNames(names)
	fields := make([]Field, len(names))
	for i, name := range names {
		fields[i] = Field{Name: name, Spelled: spelled[i]}
	}
	return fields
}

// Sample returns at most limit rows of a file's columns at some places, as the given types.
type Sample func(places []int, columnTypes []types.Type, limit int) *vector.Batch

// Layout is what a Reader notes about a file in order to scan it: plain data, registered with gob.
type Layout interface {
	// Division says how the file is cut into shards.
	Division() Division
}
