package delimited

import (
	"bytes"

	"mrsql/internal/format/cell"
	"mrsql/internal/format/text"
	"mrsql/internal/types"
)

// Dialect is the punctuation of a file. Its zero value reads each line as one field.
type Dialect struct {
	// Separator is "" in a file of one column. One of several bytes is read more slowly.
	Separator string
	// Quote, if not 0, quotes a field at whose start it stands. Inside, it is doubled.
	Quote byte
	// Escape, if neither 0 nor Quote, also makes a quote or itself literal inside quotes.
	Escape byte
	// Comment, if not 0, starts a line that is left out.
	Comment byte
	// SpaceAfter makes one space after a separator part of the separator.
	SpaceAfter bool
	// LooseQuotes is for files that may well be unquoted: a field like `"Big" Al` is read as
	// typed, and a quote that would swallow lines which look like whole rows is an error.
	LooseQuotes bool
	// QuotesAll says that the file quotes every field, so that quotes do not tell text from NULL.
	QuotesAll bool
	// Aligned divides fields by runs of spaces and tabs. There is then no Separator.
	Aligned bool
	// Widths, if set, are the numbers of characters in the fields. There is then no Separator and no Quote.
	Widths []int
	// Unescape decodes the backslash sequences of MySQL's and PostgreSQL's dumps. EscapedNull is
	// then NULL, and an empty field the empty string. Escape must be the backslash.
	Unescape bool
}

// File is a file to scan.
type File struct {
	text.Input
	Dialect
	// Width is how many fields a row has. One more, bare and empty, is a trailing separator.
	Width int
	// BlankTrailer lets that one be blank in any way: quoted, or of spaces.
	BlankTrailer bool
	// Options are those that the user gave, as they follow the path in a call. Cure, if set, is a
	// sentence with a call that reads the bad records of the file's head. Both are for errors.
	Options, Cure string
	// Function is that of such a call, if it is not read_csv.
	Function string
	// Header is the Records.Text of the header, or "". A row that repeats it gets a notice.
	Header string
	// NullPadding fills short rows with NULL; KeepEmptyRows reads blank ones as all NULL; SkipBadRows
	// drops those that would be a fault.Data error.
	NullPadding, KeepEmptyRows, SkipBadRows bool
	// Columns are what the batches hold. Their types are the same for all files of a scan.
	Columns []Column
	// Checked columns are read only to find the rows that do not fit them.
	Checked []Column
}

// Fits reports whether a record is blank, or has as many fields as a row may.
func (f *File) Fits(r *Records) bool {
	if r.Count == f.Width || r.Blank || r.Count < f.Width && f.NullPadding {
		return true
	}
	if r.Count != f.Width+1 || r.Count > maxFields {
		return false
	}
	last := r.Fields[f.Width]
	return last.Start == last.End || f.BlankTrailer && r.IsBlank(f.Width)
}

// isHeader reports whether a record repeats the header. Files that were joined end to end leave their
// byte order marks before it.
func (f *File) isHeader(record []byte) bool {
	return f.Header != "" && string(bytes.TrimPrefix(record, []byte(text.Mark))) == f.Header
}

// Column is a column of a scan.
type Column struct {
	// Name is for messages.
	Name string
	// Field is the number of a field, from 0, or Constant, Offset or Line.
	Field int
	// Spelling is that of a field. Of any other column only its Type is set.
	cell.Spelling
	// Value is that of a Constant.
	Value types.Value
	// Read is, for a rewriter, the type that the column is read as, with the style of a formatted text.
	Read types.Type
}

// The columns that are no field.
const (
	// Constant has one value in the whole file: its name, a folder's value, or NULL.
	Constant = -1 - iota
	// Offset is the BIGINT offset at which the row starts.
	Offset
	// Line is the BIGINT number, from 1, of the line in which the row starts.
	Line
)

// Request is what to scan.
type Request struct {
	// Files are read in order, and each is open only while it is read.
	Files []File
	// Table goes into the fault.Disproved for a cell that does not fit a guessed spelling.
	Table string
	// Quiet gives no notices.
	Quiet bool
	// Reject, if set, is given the rows that SkipBadRows drops, one at a time and in order.
	Reject func(Rejected) error
	// Report, if set, is given the entry of each split, in order, in place of notices and Reject; see Replay.
	Report func(Entry)
}

// Rejected is a row that was dropped.
type Rejected struct {
	File   string
	Line   int64
	Reason string
	// Text is the record as the file has it, without its line end.
	Text string
}
