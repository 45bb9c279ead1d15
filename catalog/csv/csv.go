// Package csv is the format of delimited text: CSV and its relatives. It has package sniff guess how a file
// is written, and internal/format/delimited read it. It is not part of mrsql's Go API, and may change.
package csv

import (
	"encoding/gob"

	"mrsql/catalog/source"
	"mrsql/catalog/textfile"
	"mrsql/internal/format/delimited"
	"mrsql/internal/format/output"
)

// Format is read_csv, and the outputs csv and tsv.
var Format = source.Format{
	Function:   "read_csv",
	Aliases:    []string{"read_csv_auto"},
	Extensions: []string{".csv", ".tsv", ".txt", ".psv", ".tbl", ".dat"},
	Options: []string{
		"delim", "sep", "quote", "escape", "comment", "encoding", "skip", "skip_footer", "header", "nullstr",
		"decimal_separator", "thousands", "dateformat", "timestampformat", "null_padding", "keep_empty_rows",
		"on_error", "ignore_errors", "rejects", "max_line_size", "compression", "filename", "names", "columns", "types",
		"all_varchar", "union_by_name",
		"aligned", "widths", "unescape", "auto_detect", "sample_size", "hive_partitioning",
	},
	Offsets:   true,
	Parsed:    true,
	NewReader: func() source.Reader { return &Reader{} },
	Outputs: []source.Output{
		{
			Name: "csv", Extensions: []string{".csv"}, MediaType: "text/csv", Separator: ",",
			Settings: output.DelimitedSettings, NewWriter: output.NewDelimited,
		},
		{
			Name: "tsv", Extensions: []string{".tsv"}, MediaType: "text/tab-separated-values", Separator: "\t",
			Settings: output.DelimitedSettings, NewWriter: output.NewDelimited,
		},
	},
}

// Layout is how a delimited file is read.
type Layout struct {
	// File has no Columns: they depend on the query.
	File delimited.File
	// Skip counts the lines above the table.
	Skip int
	// Spellings holds that of each field, or nothing if all are the usual.
	Spellings []textfile.Spelling
	// EmptyIsText is set if an empty cell is the empty string, and not NULL.
	EmptyIsText bool
	// unwritten is the header that an empty file gets with its first row.
	unwritten []string
}

func init() { gob.Register(&Layout{}) }

// Division implements source.Layout.
func (l *Layout) Division() source.Division { return textfile.Division(&l.File.Input) }
