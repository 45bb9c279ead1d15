// Package cell turns the text of cells into values, and values back into cells.
//
// A Spelling says, as plain data, how one column of one file is written. A Parser for it converts a
// vector of cells at a time, and tells whether a single cell fits. Inference asks the same Parser,
// and Measure, so what it concludes from a row is what a scan later accepts.
//
// A guessed spelling is strict: a cell fits only if its value says all that its text says, so 007
// is no BIGINT and 1.25 no DECIMAL(9,1). A declared spelling reads what a cast would.
//
// Each common type has a kernel for its usual form, which leaves every other cell to the general parser.
package cell
