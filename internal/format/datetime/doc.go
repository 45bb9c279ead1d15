// Package datetime reads dates, times, timestamps and intervals from text, and prints timestamps by a
// pattern. It is the one general parser of each type, for casts and for the cells of files.
//
// Values are as in package vector: days or microseconds since 1970-01-01, or microseconds since
// midnight. A timestamp is zoned if its text has an offset; it is then converted to UTC. A pattern is
// text with the % codes of strptime and strftime.
package datetime
