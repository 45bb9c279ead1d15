// Package mrsql runs SQL on CSV, JSON and Parquet files, as MapReduce stages, within a memory budget.
//
// [Open] makes the files of a folder tables. [DB.Query] streams a result as Arrow records, and
// [DB.Exec] runs statements that write. Importing the package also registers a database/sql driver
// named "mrsql", whose data source is a folder, optionally followed by options:
//
//	db, err := sql.Open("mrsql", "data?memory=256MB&read_only=true")
//
// This is the only package of the module that is offered as an API; the others may change.
package mrsql
