// Package source is what the catalog asks of a kind of table. It is not part of mrsql's Go API, and may change.
//
//	options ─ Format.NewReader, Setters → Reader
//	a file  ─ Reader.Inspect → Schema, with a Layout     the catalog merges the schemas into a table
//	files, their Layouts, the wanted columns ─ Reader.Scan → batches
//
// A file format is a package that declares one Format, and has a line in catalog/formats. Names, globs,
// folders, the merging of columns and restarts are the catalog's, so a format knows nothing of them.
// What only some formats can do is an optional interface of their Reader, in capabilities.go.
//
// A place is the number of a column in one file, and a position its number in the table.
package source
