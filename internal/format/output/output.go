package output

import (
	"cmp"
	"io"
	"path"
	"strconv"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/arrow"
	"mrsql/internal/format/parquet"
	"mrsql/internal/types"
)

// Options say how a result is written.
type Options struct {
	// Format is one of Formats.
	Format string
	// Delimiter replaces the separator of CSV or TSV.
	Delimiter string
	// Compression is gzip, zstd or none; Arrow and Parquet also have codecs of their own.
	Compression string
	// NoHeader and EscapeFormulas apply to CSV and TSV.
	NoHeader, EscapeFormulas bool
	// Widths applies to Parquet, and is as in its NewWriter.
	Widths map[string]parquet.Width
}

// Formats returns the names of the formats.
func Formats() []string {
	return []string{"csv", "tsv", "json", "jsonl", "markdown", "arrow", "parquet"}
}

var (
	formatOfExtension = map[string]string{
		".csv": "csv", ".tsv": "tsv", ".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl",
		".md": "markdown", ".markdown": "markdown", ".arrow": "arrow", ".arrows": "arrow", ".parquet": "parquet",
	}
	compressionOfExtension = map[string]string{".gz": "gzip", ".zst": "zstd"}
)

// FromPath returns what the extensions of a file's name ask for; each is "" if they do not say.
func FromPath(name string) (format, compression string) {
	name = strings.ToLower(name)
	compression = compressionOfExtension[path.Ext(name)]
	if compression != "" {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return formatOfExtension[path.Ext(name)], compression
}

// CheckPath refuses a name that promises a file which no writer makes, and would get plain CSV.
func CheckPath(name string) error {
	switch extension := strings.ToLower(path.Ext(name)); extension {
	case ".xlsx", ".xls", ".ods":
		return fault.New(fault.Usage, "cannot write %s: mrsql writes no workbooks; spreadsheets open a .csv", name)
	case ".zip", ".bz2", ".xz":
		return fault.New(fault.Usage, "cannot write %s: mrsql compresses to .gz or .zst, not %s", name, extension)
	}
	return nil
}

// New returns a writer of rows with the given fields. It starts no goroutine and does not close w.
// What one writer encodes, any other of the same fields and options can write.
func New(w io.Writer, fields []types.Field, o Options) (format.Writer, error) {
	o.Format = strings.ToLower(o.Format)
	o.Compression = strings.ToLower(o.Compression)
	if o.Compression == "uncompressed" {
		o.Compression = "none"
	}
	if o.Delimiter != "" && o.Format != "csv" && o.Format != "tsv" {
		return nil, fault.New(fault.Usage, "a delimiter is for csv and tsv, not for %s", o.Format)
	}
	switch o.Format {
	case "csv":
		return newDelimited(w, fields, cmp.Or(o.Delimiter, ","), o)
	case "tsv":
		return newDelimited(w, fields, cmp.Or(o.Delimiter, "\t"), o)
	case "json":
		return newText(w, jsonArrayLayout(distinctNames(fields)), o.Compression)
	case "jsonl", "ndjson":
		return newText(w, jsonLinesLayout(distinctNames(fields)), o.Compression)
	case "markdown":
		return newText(w, markdownLayout(fields), o.Compression)
	case "parquet":
		return parquet.NewWriter(w, distinctNames(fields), o.Widths, o.Compression)
	case "arrow":
		return arrow.NewWriter(w, fields, o.Compression)
	default:
		return nil, fault.New(fault.Usage, "unknown format %q; the formats are %s", o.Format, strings.Join(Formats(), ", "))
	}
}

// distinctNames renames a repeated x to x_1, for formats whose readers would keep only one of them.
func distinctNames(fields []types.Field) []types.Field {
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
