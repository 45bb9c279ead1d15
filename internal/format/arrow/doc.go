// Package arrow gives results the form of Apache Arrow: fields become a schema, batches become
// records, and a Writer puts them out as an IPC stream. Its API may change.
package arrow
