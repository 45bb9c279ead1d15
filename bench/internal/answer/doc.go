// Package answer decides whether CSV that a program printed is a right answer
// to a query. DuckDB gives the expectation.
//
// A result is a sequence of tie groups: runs of rows that ORDER BY does not tell
// apart (the whole result, if there is no ORDER BY). Any order within a group is
// right, and so is any choice from the group that LIMIT cuts. Nothing else is:
// NULL differs from the empty string, text and integers must be spelled alike,
// and only numbers with a fraction get a tolerance. Column names are not compared.
//
// A result too large to hold is compared by its digest.
package answer
