package catalog

import (
	"cmp"
	"context"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"mrsql/catalog/formats"
	"mrsql/catalog/sniff"
	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/text"
	"mrsql/internal/storage"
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

// formatOfContent is formatOf, but gives the default format to a file that only shares its extension with another.
func formatOfContent(ctx context.Context, fsys storage.FS, name string) (*source.Format, error) {
	f := formatOf(name)
	if f.Shared.Claims == nil || !strings.EqualFold(path.Ext(text.TrimCompression(name)), f.Shared.Extension) {
		return f, nil
	}
	file, err := fsys.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	head, err := io.ReadAll(io.NewSectionReader(file, 0, int64(f.Shared.HeadSize)))
	if !f.Shared.Claims(head) {
		return formats.Default(), err
	}
	return f, err
}

// formatOfURL returns the format of a URL whose path tells none: that of its media type, or else of its content.
func formatOfURL(ctx context.Context, env format.Env, info storage.Info) (*source.Format, error) {
	const headSize = 4 << 10
	for _, f := range formats.Readable() {
		if slices.ContainsFunc(f.Outputs, func(o source.Output) bool { return o.MediaType == info.MediaType }) {
			return f, nil
		}
	}

	file, err := env.FS.Open(ctx, info.Name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, _, err := text.Describe(file, 0, "", env.Memory)
	if err != nil {
		return nil, err
	}
	defer content.Close()

	head, err := io.ReadAll(io.LimitReader(content, headSize))
	return formatOf(sniff.Extension(head)), err
}

// formatOfFile returns the format of a file for which no reader is named.
func formatOfFile(ctx context.Context, env format.Env, file storage.Info) (*source.Format, error) {
	if storage.IsWeb(file.Name) && !file.Packed && formats.ByExtension(file.Name) == nil {
		return formatOfURL(ctx, env, file)
	}
	return formatOfContent(ctx, env.FS, file.Name)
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
func assignFormats(ctx context.Context, env format.Env, reader string, files []located) (err error) {
	named := formats.ByFunction(reader)
	if named == nil && reader != "" {
		return fault.New(fault.Query, "unknown table function %s", reader)
	}
	var met []*source.Format
	for i := range files {
		f := named
		if f == nil {
			f, err = formatOfFile(ctx, env, files[i].Info)
			if err != nil {
				return err
			}
		}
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
