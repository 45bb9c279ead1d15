package text

import "io"

// DefaultMaxRecord is the most bytes in a record, unless max_line_size says otherwise.
const DefaultMaxRecord = 64 << 20

// defaultSplit keeps a split and its index in a core's second-level cache; see BenchmarkScan in delimited.
const defaultSplit = 256 << 10

// Input is the part of a file's text that holds its rows.
type Input struct {
	Source
	// Start is the offset of the first row, past any mark, title and header. Lines is how many lines come before it.
	Start, Lines int64
	// Stop, if not 0, leaves out the records that start at or after it. With Unsure, Start is any
	// offset past the header, and the first line that starts there or later is taken for a record.
	// They let processes share a file that is not a stream; see Seam.
	Stop   int64
	Unsure bool
	// Footer is how many lines to leave out at the end; see TrimFooter.
	Footer int
	// MaxRecord is the most bytes in a record; 0 is DefaultMaxRecord.
	MaxRecord int64
	// Pipe, if set, is read in place of the file: it gives the text from offset 0. Whoever set it
	// closes it. An Input without it is plain data.
	Pipe io.Reader
}
