// Package delta reads and writes the log of a Delta Lake table, as PROTOCOL.md of delta-io/delta specifies it.
//
// A table is a folder of Parquet files and a log, _delta_log, that says which of them count. Each commit
// is a file of actions in JSON, and a checkpoint sums up the commits until its version.
//
// Open finds a version's protocol and metadata, which is all that an append needs. The Snapshot that it
// returns streams the table's files on demand, newest first, so that a reader keeps only those it will scan.
package delta
