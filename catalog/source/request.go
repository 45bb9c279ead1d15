package source

import (
	"mrsql/internal/storage"
	"mrsql/internal/types"
)

// Request is what to read of a table.
type Request struct {
	// Table is the ID to put into a fault.Disproved.
	Table string
	// Columns are all of the table's, and Positions those to read, in the order of a batch's vectors.
	Columns   []Column
	Positions []int
	Files     []File
	// Ranges bound the rows that the query wants. A scan may leave out others, but need not.
	Ranges []Range
	// Listed holds the columns that the user has listed as all that are wanted, or is nil.
	Listed []types.Field
	// Ahead is set for a pass that only checks guesses, and so writes no rejects.
	Ahead bool
	// Shard and Report are set for a task of a cluster. Its scan gives no notices and writes no rejects,
	// but fills the report.
	Shard  *Shard
	Report *ShardReport
}

// Types returns those of the columns to read.
func (r *Request) Types() []types.Type {
	columnTypes := make([]types.Type, len(r.Positions))
	for i, position := range r.Positions {
		columnTypes[i] = r.Columns[position].Type
	}
	return columnTypes
}

// Column is what a scan knows of a table's column.
type Column struct {
	types.Field
	// Declared is set if the user gave the type, and Guessed while a later row may disprove it.
	Declared, Guessed bool
	// Style is set for a declared type whose cells are formatted, and spells their style.
	Style string
	// DoublesIn names a file that makes the column DOUBLE, where others have exact numbers in it.
	DoublesIn string

	// Path, if not nil, makes this a part of the column at the position Parent: what these fields of structs lead
	// to, or NULL where a struct on the way is. File.Origin gives the parent's place. The names are spelled as in the
	// parent's type. The part may itself be nested, and its parent may be read too. Only a Format with Paths gets one.
	Parent int
	Path   []string
	// Used, unless its kind is Null, is the column's Decoded type with only those fields of its structs that the query
	// looks at, which may be none. Values still have the column's whole type, but any other field may be given as NULL.
	Used types.Type
	// Taken is set for shaped JSON whose shape the query does not rely on, so that a scan need not check it.
	Taken Taken
	// Plain is set for TEXT that a sample decided, if an object or an array would be written differently from its text.
	Plain bool
}

// Taken is the ways in which a query takes JSON without opening it. They differ only for a string.
type Taken uint8

// The ways, which may be combined.
const (
	// AsText wants a string bare, as it is in JSON without a shape. Nothing looks into the value.
	AsText Taken = 1 << iota
	// AsJSON wants valid JSON, so a string keeps its quotes.
	AsJSON
)

// File is a file to scan.
type File struct {
	storage.Info
	Layout Layout
	// Origin says where the file's values of the column at a position come from: its own column at that
	// place, or else PlaceOffset, or PlaceConstant with the value.
	Origin func(position int) (place int, constant types.Value)
}

// The places of columns that are not among a file's own.
const (
	// PlaceConstant is one value for all rows: the file's name, a folder's value, or NULL.
	PlaceConstant = -1
	// PlaceOffset is where each row starts, in a Format that has Offsets, and its number in a Delta table.
	PlaceOffset = -2
)

// Range bounds the values of the column at Position, ends included. A NULL bound is open.
type Range struct {
	Position int
	Min, Max types.Value
}
