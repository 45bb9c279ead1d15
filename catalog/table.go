package catalog

import "mrsql/internal/vector"

// Ref is a table as a query names it: by Name, or by Paths with a Reader and its Options.
type Ref struct {
	// Name is a declared table, stdin, the base name of a file or folder, or a path written as a name.
	Name string
	// Paths are files, folders and globs.
	Paths []string
	// Reader is "read_csv", "read_lines", "read_json", "read_parquet", or "" to go by the files' names.
	Reader  string
	Options []Option
}

// Option is one `name = value` of read_csv or of a declaration.
type Option struct {
	// Name is in lower case.
	Name string
	// Values holds a single value as text (true and false so spelled), or those of a list or a struct.
	Values []string
	// Keys holds a struct's keys.
	Keys []string
	// Types holds Values read as SQL types, for the options types and columns.
	Types []vector.Type
}

// Declaration is a CREATE TABLE. Without Columns they are inferred.
type Declaration struct {
	Name    string
	Columns []vector.Field
	Options []Option
}

// Table is a resolved table. It is plain data, so that a stage that scans it can go to another
// process, and is not changed once it is returned.
type Table struct {
	// ID is equal for references that read the same files in the same way.
	ID string
	// Name is what messages and plans call the table.
	Name    string
	Columns []Column
	// Rows and Bytes estimate its size.
	Rows  float64
	Bytes int64
}

// Column is a column of a table.
type Column struct {
	vector.Field
	// Hidden columns, filename and file_offset, are left out of *.
	Hidden bool
	// PerFile columns, filename and those of column=value folders, have one value in each file.
	PerFile bool
	// Guessed is set while the type rests on a sample, so that a later row may disprove it.
	Guessed bool
	// Notice is given to the user when a query names the column.
	Notice string
	// Ambiguity is set for a text column that has two readings. It is the error for computing with
	// the column, sorting it or comparing its order.
	Ambiguity string
}
