// Package output writes results: batches go in, and the bytes of one file come out.
//
// The text formats (CSV, TSV, JSON, JSON Lines, Markdown) share one writer. A layout says what
// stands before, between and after the cells; a printer spells one column's cells at a time.
// Compression wraps that writer, and makes a stream of independent gzip members, zstd frames or xz
// streams, so that workers compress side by side. Arrow, Parquet and workbooks have packages of their own.
package output
