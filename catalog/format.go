package catalog

import (
	"cmp"
	"maps"
	"slices"

	"mrsql/catalog/formats"
	"mrsql/catalog/source"
	"mrsql/internal/fault"
)

// Readers returns the table functions that read files, such as read_csv, sorted and without their aliases.
func Readers() []string {
	var names []string
	for _, f := range formats.Readable() {
		names = append(names, f.Function)
	}
	slices.Sort(names)
	return names
}

// ReaderNamed returns the Ref.Reader that a table function in lower case stands for, or "" if it reads no files.
func ReaderNamed(function string) string {
	if f := formats.ByFunction(function); f != nil {
		return f.Function
	}
	return ""
}

// possibleFormats returns the format of a reader or, without one, those that a file's name can select.
func possibleFormats(reader string) []*source.Format {
	if f := formats.ByFunction(reader); f != nil {
		return []*source.Format{f}
	}
	return slices.DeleteFunc(formats.Readable(), func(f *source.Format) bool { return f.Extensions == nil })
}

// formatOf returns the format in which a file is read where no reader is named.
func formatOf(file string) *source.Format {
	return cmp.Or(formats.ByExtension(file), formats.Default())
}

// readersThatAre returns the readers that have one of the optional interfaces, in the order of their names.
func readersThatAre[Capability any](readers map[string]source.Reader) (capable []Capability) {
	for _, name := range slices.Sorted(maps.Keys(readers)) {
		if reader, is := readers[name].(Capability); is {
			capable = append(capable, reader)
		}
	}
	return capable
}

// assignFormats gives each file the reader's format, or else that of its name, and then puts the
// files of each format together.
func assignFormats(reader string, files []located) error {
	named := formats.ByFunction(reader)
	if named == nil && reader != "" {
		return fault.New(fault.Query, "unknown table function %s", reader)
	}
	var met []*source.Format
	for i := range files {
		f := cmp.Or(named, formatOf(files[i].Name))
		files[i].format = f
		if !slices.Contains(met, f) {
			met = append(met, f)
		}
	}
	if len(met) > 1 {
		slices.SortStableFunc(files, func(a, b located) int { return slices.Index(met, a.format) - slices.Index(met, b.format) })
	}
	return nil
}
