package jsonl

import (
	"bytes"

	"mrsql/internal/format/cell"
	"mrsql/internal/format/text"
	"mrsql/internal/types"
)

// Shape is how a file holds its records.
type Shape struct {
	// Array is set if they are the elements of one array.
	Array bool
	// Bare is set if each is a single cell, whose key is BareKey.
	Bare bool
	// Seam is the text around the start of the second record, which is SeamAt bytes into it. A
	// split guesses that its first record starts in the same way.
	Seam   string
	SeamAt int
}

// BareKey names the column of a file whose records are not objects.
const BareKey = "json"

// File is a file to scan. Its Start is that of its first record.
type File struct {
	text.Input
	Shape
	// Keys are those that the file is known to have.
	Keys    []string
	Columns []Column
}

// Column is a column of a scan.
type Column struct {
	// Name is for messages.
	Name string
	// Key is a number in File.Keys, or Constant or Offset.
	Key int
	// Path leads through the fields of the key's values to the ones that are read, and may be empty.
	Path []string
	// Whole is the type of the key's values if that is shaped JSON, and they are to be checked against it.
	Whole types.Type
	// Used, unless its kind is Null, has only the fields of Type that are needed. The others are left out of the text.
	Used types.Type
	// Quoted keeps the quotes of all strings in a column of JSON.
	Quoted bool
	// NoStrings makes a string disprove the column's type, and Plain an object or an array.
	NoStrings, Plain bool
	// Spelling is that of the values. Of any other column only its Type is set.
	cell.Spelling
	// Checks are what the values of a TEXT column fit for as long as the guess that they are text holds.
	Checks []cell.Spelling
	// Value is that of a Constant.
	Value types.Value
}

// The columns that are no key.
const (
	// Constant has one value in the whole file.
	Constant = -1 - iota
	// Offset is the BIGINT offset at which the record starts.
	Offset
)

// Locate finds the first record in the head of a text, and sets f's Start, Lines and Shape. It
// reports whether it found one; an empty array has none.
func (f *File) Locate(head []byte) bool {
	const space = " \t\r\n"
	rest := bytes.TrimLeft(bytes.TrimPrefix(head, []byte(text.Mark)), space)
	rest, f.Array = bytes.CutPrefix(rest, []byte("["))
	if f.Array {
		rest = bytes.TrimLeft(rest, space)
	}
	f.Start = int64(len(head) - len(rest))
	f.Lines = int64(text.CountLines(head[:f.Start]))
	if f.Array && string(bytes.TrimRight(rest, space)) == "]" || len(rest) == 0 {
		return false
	}
	f.Bare = rest[0] != '{'
	return true
}

// learnSeam notes what stands around the start of a record that is not the first.
func (s *Shape) learnSeam(data []byte, start int) {
	const longest = 64
	from := len(bytes.TrimRight(data[:start], " \t\r\n,"))
	end := start + 1
	if gap := data[from:start]; bytes.ContainsAny(gap, "\r\n") {
		from += bytes.LastIndexAny(gap, "\r\n")
	} else if colon := bytes.IndexByte(data[start:], ':'); colon >= 0 {
		end = start + min(colon, longest) // with no indentation, only its first key tells a record from a nested object
	}
	s.Seam = string(data[from:end])
	s.SeamAt = start - from
}
