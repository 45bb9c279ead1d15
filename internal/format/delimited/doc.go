// Package delimited reads and rewrites CSV and its relatives. It guesses nothing: the catalog says,
// as plain data, what the dialect of each File is and how its columns are spelled.
//
// A record is what stands between two line ends outside quotes; its fields are divided by
// separators. A row is a record that is neither a comment, nor blank, nor bad. A cell is the text of
// a field without its quotes.
//
// Each split is indexed in one of two ways. Where its quotes are regular and all its records are
// alike, a SIMD kernel, or its portable twin, lists the separators and line ends: a grid, in which
// any field is found by arithmetic. Any other split goes through Records, a plain state machine,
// which defines what a file means. Then only the wanted columns are converted, one at a time.
package delimited
