package catalog

import "mrsql/internal/types"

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
	Types []types.Type
}

// Declaration is a CREATE TABLE. Without Columns they are inferred.
type Declaration struct {
	Name    string
	Columns []types.Field
	Options []Option
	// Trusted declarations, those of mrsql.sql, are read through Scope.Trusted.
	Trusted bool
}
