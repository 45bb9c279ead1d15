// Package types says what SQL's types are, and how a single value of each is held, ordered and printed.
//
// A Type is a tree: a Kind, its parameters, and the types of what it contains. Equal types are ==.
// Each Kind has one descriptor, in kind.go, which every operator goes by:
//
//	layout    how a value is held: in one word, in two, or as a span of bytes
//	ordering  how values compare, and so how they hash and what their sort key is
//	print     the text of a value
//
// The words of the kinds are:
//
//	BOOLEAN          0 or 1
//	BIGINT           itself
//	DECIMAL          the number times 10^scale; the second word holds bits 64 to 127
//	DOUBLE           its bits
//	DATE             days since 1970-01-01
//	TIME, TIMESTAMP  microseconds since midnight, and since 1970-01-01
//	INTERVAL         microseconds; the second word holds months and days
//
// TEXT, JSON and BLOB are their bytes. A LIST, STRUCT or MAP is one span too, which holds its parts as
// elements (element.go), so that shuffles, spills and Spark carry it as they carry text. A value of a JSON
// file stays its text, and its type says which shape it has (JSONOf). A formatted number, date or time
// stays its text too, and its type says how to read it (TextWith).
//
// A Datum is a value on its way through a kernel, and a Value one that is kept, such as a literal.
package types
