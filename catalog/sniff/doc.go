// Package sniff is the one place that guesses about text: the dialect of a delimited file, where its
// table starts, whether it has a header, and the type of each column. It does no reading, and the
// readers do no guessing. It is not part of mrsql's Go API, and may change.
//
//	head of a file ─ Find → Layout     dialect.go: the separator and quoting
//	                                   header.go:  titles and the header
//	cells ─ Column.Add → Profile       column.go:  which readings fit
//	                                   profile.go: the type that changes no value
//	                                   formatted.go: the values that a text stands for
//
// A reading is one way to take a column's cells: as numbers with a decimal point, say, or as dates
// with the day first. A column has a type if exactly one reading fits all its values; if two do, and
// they disagree, it is ambiguous. A marker is a cell such as NA, which is NULL where the rest is not text.
//
// A column that has no type is text, and package style says whether that text is formatted values. A label is the
// cell of a total or unit row: above or below plain values, it leaves them their order.
package sniff
