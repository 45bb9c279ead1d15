// Package sniff is the one place that guesses about text: the dialect of a delimited file, where its
// table starts, whether it has a header, and the type of each column. It does no reading, and the
// readers do no guessing. It is not part of mrsql's Go API, and may change.
//
//	head of a file ─ Find → Layout     dialect.go: the separator and quoting
//	                                   header.go:  titles and the header
//	cells ─ Column.Add → Profile       column.go:  which readings fit
//	                                   profile.go: the type that changes no value
//
// A reading is one way to take a column's cells: as numbers with a decimal point, say, or as dates
// with the day first. A column has a type if exactly one reading fits all its values; if two do, and
// they disagree, it is ambiguous. A marker is a cell such as NA, which is NULL where the rest is not text.
package sniff
