package output

import (
	"io"
	"strconv"

	"mrsql/internal/format"
	"mrsql/internal/format/parquet"
	"mrsql/internal/types"
)

// Options say how a result is written.
type Options struct {
	// Format names one of the outputs that catalog/formats lists.
	Format string
	// Delimiter replaces the separator of CSV or TSV.
	Delimiter string
	// Compression is gzip, zstd, xz, zip or none; Arrow and Parquet also have codecs of their own.
	Compression string
	// Path is the target, if it is a file. An archive's member is named after it.
	Path string
	// NoHeader applies to CSV, TSV and workbooks, and EscapeFormulas to the first two.
	NoHeader, EscapeFormulas bool
	Settings                 Settings
	// Appended is set for CSV and TSV that add to a table, and so must read back as they were given.
	// KeepEmptyRows is that table's option.
	Appended, KeepEmptyRows bool
	// OnEscape, if not nil, is called from any thread when EscapeFormulas changes a cell. Gob leaves it out of a task.
	OnEscape func()
	// Formatted holds that table's formatted columns, by name.
	Formatted map[string]Formatted
	// Widths and Threads apply to Parquet, and are as in its writer.
	Widths  map[string]parquet.Width
	Threads int
}

// NewJSON returns a writer of one array of objects.
func NewJSON(w io.Writer, fields []types.Field, o Options) (format.Writer, error) {
	return newText(w, jsonArrayLayout(DistinctNames(fields)), o.Compression)
}

// NewJSONLines returns a writer of an object to a line.
func NewJSONLines(w io.Writer, fields []types.Field, o Options) (format.Writer, error) {
	return newText(w, jsonLinesLayout(DistinctNames(fields)), o.Compression)
}

// NewMarkdown returns a writer of a Markdown table.
func NewMarkdown(w io.Writer, fields []types.Field, o Options) (format.Writer, error) {
	return newText(w, markdownLayout(fields), o.Compression)
}

// DistinctNames renames a repeated x to x_1, for formats whose readers would keep only one of them.
func DistinctNames(fields []types.Field) []types.Field {
	taken := make(map[string]bool, len(fields))
	for _, field := range fields {
		taken[field.Name] = true
	}
	repeats := make(map[string]int, len(fields))
	renamed := make([]types.Field, len(fields))
	for i, field := range fields {
		name := field.Name
		for repeats[name] > 0 && taken[field.Name] {
			field.Name = name + "_" + strconv.Itoa(repeats[name])
			repeats[name]++
		}
		repeats[name] = max(repeats[name], 1)
		taken[field.Name] = true
		renamed[i] = field
	}
	return renamed
}
