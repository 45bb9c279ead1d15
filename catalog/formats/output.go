package formats

import (
	"cmp"
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/output"
	"mrsql/internal/storage"
	"mrsql/internal/types"
)

// DefaultOutput is what is written where nothing names another.
const DefaultOutput = "csv"

var compressions = []struct{ name, extension string }{{"gzip", ".gz"}, {"zstd", ".zst"}, {"xz", ".xz"}, {output.Zip, ".zip"}}

// Outputs returns the ways to write a result.
func Outputs() []source.Output {
	var outputs []source.Output
	for _, f := range all {
		outputs = append(outputs, f.Outputs...)
	}
	return outputs
}

// OutputNames returns the names of the Outputs.
func OutputNames() []string {
	var names []string
	for _, o := range Outputs() {
		names = append(names, o.Name)
	}
	return names
}

// OutputNamed returns the output of a name or alias in lower case, or the zero Output.
func OutputNamed(name string) source.Output {
	for _, o := range Outputs() {
		if o.Name == name || slices.Contains(o.Aliases, name) {
			return o
		}
	}
	return source.Output{}
}

// ReadsBack reports whether what the output of that name writes can be read as a table.
func ReadsBack(name string) bool {
	isNamed := func(o source.Output) bool { return o.Name == name }
	return slices.ContainsFunc(Readable(), func(f *source.Format) bool { return slices.ContainsFunc(f.Outputs, isNamed) })
}

// FromPath returns the output and the compression that the extensions of a file's name ask for; each is ""
// if they do not say.
func FromPath(name string) (outputName, compression string) {
	name = strings.ToLower(name)
	for _, c := range compressions {
		if plain, found := strings.CutSuffix(name, c.extension); found {
			name, compression = plain, c.name
			break
		}
	}
	for _, o := range Outputs() {
		if slices.Contains(o.Extensions, path.Ext(name)) {
			return o.Name, compression
		}
	}
	return "", compression
}

// Extension returns how the name of a file that is written so ends. An alias is its own extension.
func Extension(options output.Options) string {
	o := OutputNamed(options.Format)
	extension := "." + options.Format
	if o.Name == options.Format {
		extension = o.Extensions[0]
	}
	for _, c := range compressions {
		if c.name == options.Compression && (!o.Binary || c.name == output.Zip) {
			extension += c.extension
		}
	}
	return extension
}

// CheckPath refuses a name that promises a file which no writer makes, and would get plain CSV.
func CheckPath(name string) error {
	if named, _ := FromPath(name); named != "" {
		return nil
	}
	switch extension := strings.ToLower(path.Ext(name)); extension {
	case ".xls", ".ods":
		return fault.New(fault.Usage, "cannot write %s: the only workbooks that mrsql writes are .xlsx", name)
	case ".bz2":
		return fault.New(fault.Usage, "cannot write %s: mrsql compresses to .gz, .zst, .xz or .zip, not %s", name, extension)
	}
	return nil
}

// SettingNames returns the options of COPY that some output declares.
func SettingNames() []string {
	var names []string
	for _, o := range Outputs() {
		names = append(names, o.Settings...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// CheckSettings refuses a setting that the output of that name does not declare.
func CheckSettings(outputName string, settings output.Settings) error {
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if slices.Contains(OutputNamed(outputName).Settings, name) {
			continue
		}
		var takers []string
		for _, o := range Outputs() {
			if slices.Contains(o.Settings, name) {
				takers = append(takers, o.Name)
			}
		}
		return fault.New(fault.Usage, "the option %s is for %s, not for %s",
			strings.ToUpper(name), strings.Join(takers, " and "), outputName)
	}
	return nil
}

// NewWriter returns a writer of rows with the given fields, as source.Output.NewWriter describes.
func NewWriter(w io.Writer, fields []types.Field, options output.Options) (format.Writer, error) {
	options.Format = strings.ToLower(options.Format)
	options.Compression = strings.ToLower(options.Compression)
	if options.Compression == "uncompressed" {
		options.Compression = "none"
	}

	o := OutputNamed(options.Format)
	switch {
	case options.Delimiter != "" && o.Separator == "":
		return nil, fault.New(fault.Usage, "a delimiter is for csv and tsv, not for %s", options.Format)
	case o.Name == "":
		return nil, fault.New(fault.Usage, "unknown format %q; the formats are %s", options.Format, strings.Join(OutputNames(), ", "))
	}
	if err := CheckSettings(o.Name, options.Settings); err != nil {
		return nil, err
	}
	if options.Compression == output.Zip {
		options.Compression = ""
		start := func(member io.Writer) (format.Writer, error) { return NewWriter(member, fields, options) }
		return output.NewZip(w, memberName(options), start)
	}
	options.Delimiter = cmp.Or(options.Delimiter, o.Separator)
	if o.Binary && o.Nests {
		return Decoding(fields, func(decoded []types.Field) (format.Writer, error) { return o.NewWriter(w, decoded, options) })
	}
	return o.NewWriter(w, fields, options)
}

// memberName returns the name of the file in an archive: out.csv, in out.zip as in out.csv.zip.
func memberName(options output.Options) string {
	_, name := path.Split(filepath.ToSlash(options.Path))
	if storage.HasArchiveName(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	if name == "" || storage.IsHidden(name) {
		name = "data"
	}
	if named, _ := FromPath(name); named != OutputNamed(options.Format).Name {
		name += Extension(options)
	}
	return name
}
