package catalog

import (
	"slices"
	"strings"

	"mrsql/catalog/source"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Table is a resolved table. It is plain data, so that a stage that scans it can go to another
// process, and is not changed once it is returned.
type Table struct {
	// ID is equal for references that read the same files in the same way.
	ID string
	// Name is what messages and plans call the table.
	Name string
	// Columns holds the files' own columns, then those of column=value folders, then the hidden ones,
	// then the paths that a query reads.
	Columns []Column
	// Rows and Bytes estimate its size.
	Rows  float64
	Bytes int64

	// Reader names the files' format, as read_csv does; it is "" if they have several, and for a
	// temporary table, which has no files.
	Reader string
	// Sources are the paths and globs that were asked for, and Files what they came to.
	Sources []string
	Files   []File
	Options Options
	// Readers hold the options of each format that the files may have, by the format's function.
	Readers map[string]source.Reader
	// Ranges bound the rows that the query wants. A scan may leave out others, but need not.
	Ranges []Range
	// Open is set while rows beyond the sample may have further columns.
	Open bool
	// Trusted is set if the files are read through Scope.Trusted.
	Trusted bool
	// Local is set for a pipe or a temporary table, which no other process can read.
	Local bool
	// Temporary is set for a table of the connection. Its last column is hidden, and numbers its rows from 0.
	Temporary bool
	// Delta is nil unless the files are those of a Delta Lake table's log.
	Delta *Delta

	// shard and report are set by Within.
	shard  *source.Shard
	report *source.ShardReport
	// partial is set by UnderLimit.
	partial bool
}

// Column is a column of a table.
type Column struct {
	types.Field
	// Marked is the column's type with the UTC mark on the timestamps that its files store as instants.
	// It need not be set if there are none.
	Marked types.Type
	// Hidden columns, filename and file_offset, are left out of *.
	Hidden bool
	// PerFile columns, filename and those of column=value folders, have one value in each file.
	PerFile bool
	// Declared is set if the user gave the type.
	Declared bool
	// Guessed is set while the type rests on a sample, so that a later row may disprove it.
	Guessed bool
	// Style is set for a declared type whose cells are formatted, and spells their style.
	Style string
	// Notice is given to the user when a query names the column.
	Notice string
	// Ambiguity is set for a text column that has two readings. It is the error for computing with
	// the column, sorting it or comparing its order.
	Ambiguity string
	// DoublesIn names a file that makes the column DOUBLE, where others have exact numbers in it.
	DoublesIn string

	// Parent, Path, Used, Taken and Plain are set by the planner, and mean what they do in a source.Column.
	Parent int
	Path   []string
	Used   types.Type
	Taken  source.Taken
	Plain  bool
}

// MayBeDisproved reports whether a scan checks a guess in the column's values.
func (c *Column) MayBeDisproved() bool { return c.Guessed || c.Plain }

// StaysText reports whether the column has a reading, and is text whatever later rows hold. One with an Ambiguity
// gets a type from the row that settles it.
func (c *Column) StaysText() bool { return c.Type.HasReading() && c.Ambiguity == "" }

// File is one file of a table.
type File struct {
	storage.Info
	// Reader names its format. The files of one format stand together in a table.
	Reader string
	Rows   float64
	// Places holds, for each of the table's columns that come from inside its files, the number of
	// this file's column that it is, or -1 if the file lacks it.
	Places []int
	// Folders holds the file's value for each column that comes from column=value folders.
	Folders []types.Value
	// Fills holds, by position, its folders' values for columns that other files have inside them.
	Fills map[int]types.Value
	// Layout is what the format found out about the file and needs to read it.
	Layout source.Layout
}

// size returns the file's bytes; a stream of unknown size is taken to be large.
func (f *File) size() int64 {
	if f.Stream && f.Size == 0 {
		return source.StreamSize
	}
	return f.Size
}

// Range bounds the values of one of a table's columns.
type Range = source.Range

// maxVerified is the most bytes that are read twice so that output can wait for guesses to be checked.
const maxVerified = 1 << 30

// CanVerify reports whether the table can be read ahead of a query, and soon enough.
func (t *Table) CanVerify() bool {
	return t.Bytes <= maxVerified && !slices.ContainsFunc(t.Files, func(f File) bool { return f.Stream && !isArriving(f.Info) })
}

// GuessesReadings reports whether the reading of some column rests on a sample.
func (t *Table) GuessesReadings() bool {
	return slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Guessed && c.StaysText() })
}

// Paths returns the names of the table's files.
func (t *Table) Paths() []string {
	paths := make([]string, len(t.Files))
	for i := range t.Files {
		paths[i] = t.Files[i].Name
	}
	return paths
}

// OffsetPosition returns the position of the hidden column file_offset, or -1 if there is none. The
// column goes by another name where the files have one of their own so named.
func (t *Table) OffsetPosition() int {
	if t.Delta != nil {
		return -1
	}
	return slices.IndexFunc(t.Columns, func(c Column) bool { return c.Hidden && !c.PerFile })
}

// FilenamePosition returns that of filename, which only file_offset or file_row_number may follow.
func (t *Table) FilenamePosition() int {
	last := len(t.ownColumns()) - 1
	if t.Columns[last].PerFile {
		return last
	}
	return last - 1
}

// Filename returns what the column filename holds for a file.
func Filename(name string) string { return escapeInvalid(strings.TrimPrefix(name, "./")) }

// PerFile returns the values of PerFile columns: one row for each file, in order.
func (t *Table) PerFile(positions []int) []*vector.Batch {
	var batches []*vector.Batch
	for files := range slices.Chunk(t.Files, vector.BatchRows) {
		b := vector.NewBatch(t.types(positions))
		b.Len = len(files)
		for i, position := range positions {
			for j := range files {
				_, value := t.origin(&files[j], position)
				b.Columns[i].AppendValue(value)
			}
		}
		batches = append(batches, b)
	}
	return batches
}

// Keep returns the table of only the files with these numbers.
func (t *Table) Keep(files []int) *Table {
	kept := *t
	kept.Files = make([]File, len(files))
	for i, n := range files {
		kept.Files[i] = t.Files[n]
	}
	kept.measure()
	return &kept
}

// WithRanges returns the table for a query that wants only rows within ranges.
func (t *Table) WithRanges(ranges []Range) *Table {
	bounded := *t
	bounded.Ranges = ranges
	if t.Delta != nil {
		return bounded.skipFiles()
	}
	return &bounded
}

// UnderLimit returns the table for a scan that a LIMIT may stop before its end.
func (t *Table) UnderLimit() *Table {
	limited := *t
	limited.partial = true
	return &limited
}

func (t *Table) fields() []types.Field {
	fields := make([]types.Field, len(t.Columns))
	for i := range fields {
		fields[i] = t.Columns[i].Field
	}
	return fields
}

func (t *Table) measure() {
	t.Rows, t.Bytes = 0, 0
	for i := range t.Files {
		t.Rows += t.Files[i].Rows
		t.Bytes += t.Files[i].size()
	}
}

func (t *Table) types(positions []int) []types.Type {
	columnTypes := make([]types.Type, len(positions))
	for i, position := range positions {
		columnTypes[i] = t.Columns[position].Type
	}
	return columnTypes
}

// origin says where f's values of a column come from: the file's column of that number, the offsets
// of its rows, or one value for all of them.
func (t *Table) origin(f *File, position int) (place int, constant types.Value) {
	column := &t.Columns[position]
	switch {
	case column.Path != nil && t.Delta != nil:
		return column.Parent, types.NullValue(column.Type)
	case column.Path != nil:
		return f.Places[column.Parent], types.NullValue(column.Type)
	case position == t.FilenamePosition():
		return source.PlaceConstant, types.TextValue(Filename(f.Name))
	case column.Hidden:
		return source.PlaceOffset, types.Value{}
	case t.Delta != nil:
		return t.Delta.origin(f, position)
	case column.PerFile:
		return source.PlaceConstant, f.Folders[position-len(f.Places)]
	}
	if fill, found := f.Fills[position]; found {
		return source.PlaceConstant, fill
	}
	return f.Places[position], types.NullValue(column.Type)
}
