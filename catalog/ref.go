package catalog

import (
	"mrsql/catalog/source"
	"mrsql/internal/types"
)

// Ref is a table as a query names it: by Name, or by Paths with a Reader and its Options.
type Ref struct {
	// Name is a declared table, stdin, the base name of a file or folder, or a path written as a name.
	Name string
	// Paths are files, folders and globs.
	Paths []string
	// Reader is one of Readers, such as "read_csv", or "" to go by the files' names.
	Reader  string
	Options []Option
	// Trusted Paths, those that a macro of mrsql.sql spells out, are read through Scope.Trusted.
	Trusted bool
	// ForAppend asks only for what it takes to add rows: a Delta table comes without its files, however many it has.
	ForAppend bool
}

// Option is one `name = value` of a reader or of a declaration.
type Option = source.Option

// Declaration is a CREATE TABLE. Without Columns they are inferred.
type Declaration struct {
	Name    string
	Columns []types.Field
	Options []Option
	// Trusted declarations, those of mrsql.sql, are read through Scope.Trusted.
	Trusted bool
	// Temp is set if it says TEMP.
	Temp bool
}

// IsTemporary reports whether d is an empty temporary table where no file or folder has its name.
func (d *Declaration) IsTemporary() bool { return d.Temp && !d.Trusted && d.Options == nil }
