package catalog

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"mrsql/catalog/sniff"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/parquet"
	"mrsql/internal/format/text"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// formats lists the file formats. The first is that of a file with an unknown extension.
var formats = []fileFormat{
	{reader: "read_csv", aliases: []string{"read_csv_auto"},
		extensions: []string{".csv", ".tsv", ".txt", ".psv", ".tbl", ".dat"}, offsets: true, adapter: delimitedAdapter{}},
	{reader: linesReader, offsets: true, adapter: linesAdapter{}},
	{reader: "read_json", aliases: []string{"read_json_auto", "read_ndjson", "read_ndjson_auto"},
		extensions: []string{".jsonl", ".ndjson", ".json"}, offsets: true, adapter: jsonAdapter{}},
	{reader: "read_parquet", aliases: []string{"parquet_scan"}, extensions: []string{".parquet"}, adapter: parquetAdapter{}},
}

// fileFormat is a kind of file that can be a table.
type fileFormat struct {
	// reader is the table function that reads a file of any name so.
	reader     string
	aliases    []string
	extensions []string
	// offsets is set if its tables have the hidden column file_offset.
	offsets bool
	adapter
}

// adapter joins a format's reader to the catalog.
type adapter interface {
	// inspect says what one file holds, or returns nil for a file that holds nothing, not even
	// columns. It is called for several files at once.
	inspect(ctx context.Context, p *probe) (*finding, error)
	// scan reads the columns at positions from all files of a table; Table.source says where each
	// comes from. Values take the table's type, which may be wider than a file's own, or declared.
	scan(ctx context.Context, env format.Env, t *Table, positions []int) (format.Scan, error)
}

// Layout is what an adapter notes about a file in order to scan it: plain data, registered with gob.
type Layout interface{ isLayout() }

// probe is a file to inspect.
type probe struct {
	// env.Threads is this file's share of the workers.
	env     format.Env
	file    storage.Info
	options *Options
	// budget is about how many bytes a sample may take. If whole is set, no sample will do.
	budget int
	whole  bool
	// headerless is set if the table's other files have no header.
	headerless bool
}

// finding is what one file holds.
type finding struct {
	columns []foundColumn
	// rows estimates how many there are.
	rows float64
	// header is sniff.NoHeader if the columns have no names, and so go by position. A format that
	// always has names says sniff.Certain.
	header sniff.Header
	// spare is set if the file may have one more column, with no values in it.
	spare bool
	// open is set if rows beyond the sample may have further columns.
	open    bool
	layout  Layout
	notices []string
	// sample, if not nil, returns at most limit rows of some columns, from memory, as the given types.
	sample func(places []int, columnTypes []types.Type, limit int) *vector.Batch
}

// foundColumn is a column of one file.
type foundColumn struct {
	// name differs from those of the file's other columns, in any letter case. spelled is the file's own, if it has one.
	name, spelled string
	// stored is the type, in a format that stores types. In any other the profile gives it.
	stored  types.Type
	width   parquet.Width
	profile sniff.Profile
	nested  bool
	// notice and doublesIn are set by the merger, and are as in Column.
	notice, doublesIn string
}

func formatByReader(reader string) *fileFormat {
	for i := range formats {
		if formats[i].reader == reader {
			return &formats[i]
		}
	}
	return nil
}

func formatByExtension(name string) *fileFormat {
	extension := strings.ToLower(path.Ext(text.TrimCompression(name)))
	for i := range formats {
		if slices.Contains(formats[i].extensions, extension) {
			return &formats[i]
		}
	}
	return nil
}

// assignFormats gives each file the reader's format, or else that of its name, and then puts the
// files of each format together.
func assignFormats(reader string, files []located) error {
	named := formatByReader(reader)
	if named == nil && reader != "" {
		return fault.New(fault.Query, "unknown table function %s", reader)
	}
	var met []*fileFormat
	for i := range files {
		f := cmp.Or(named, formatByExtension(files[i].Name), &formats[0])
		if files[i].format = f; !slices.Contains(met, f) {
			met = append(met, f)
		}
	}
	if len(met) > 1 {
		slices.SortStableFunc(files, func(a, b located) int { return slices.Index(met, a.format) - slices.Index(met, b.format) })
	}
	return nil
}

// Readers returns the table functions that read files, such as read_csv, sorted and without their aliases.
func Readers() []string {
	var names []string
	for _, f := range formats {
		names = append(names, f.reader)
	}
	slices.Sort(names)
	return names
}

// ReaderNamed returns the Ref.Reader that a table function in lower case stands for, or "" if it reads no files.
func ReaderNamed(function string) string {
	for _, f := range formats {
		if f.reader == function || slices.Contains(f.aliases, function) {
			return f.reader
		}
	}
	return ""
}
