// Package xlsx is the format of Excel workbooks, which internal/format/xlsx reads and writes. It is not part of
// mrsql's Go API, and may change.
//
// A sheet is read as a stream of CSV, which package csv takes for a pipe. So titles, headers, totals, types and
// readings are guessed and checked by the very code that does it for delimited text, and cells are converted on all
// workers while one walks the XML.
package xlsx

import "mrsql/catalog/source"

const function = "read_xlsx"

var options = []string{
	"sheet", "range", "skip", "skip_footer", "header", "nullstr", "dateformat", "timestampformat", "keep_empty_rows",
	"on_error", "ignore_errors", "filename", "names", "columns", "types", "all_varchar", "union_by_name",
}

// Format is read_xlsx, and the output xlsx.
var Format = source.Format{
	Function:   function,
	Extensions: []string{".xlsx"},
	Options:    options,
	Yields:     true,
	Parsed:     true,
	NewReader:  func() source.Reader { return &Reader{} },
	Outputs:    []source.Output{workbookOutput},
}
