// Package formats lists the file formats, and finds one by a function's name, an output's, or a file's.
// Nothing else in mrsql has such a list. It is not part of mrsql's Go API, and may change.
package formats

import (
	"encoding/gob"
	"path"
	"slices"
	"strings"

	"mrsql/catalog/arrow"
	"mrsql/catalog/csv"
	"mrsql/catalog/deltalake"
	"mrsql/catalog/json"
	"mrsql/catalog/lines"
	"mrsql/catalog/markdown"
	"mrsql/catalog/parquet"
	"mrsql/catalog/source"
	"mrsql/catalog/xlsx"
	"mrsql/internal/format/text"
)

// all is in the order in which help and messages name the outputs.
var all = []*source.Format{
	&csv.Format,
	&lines.Format,
	&json.Format,
	&markdown.Format,
	&arrow.Format,
	&parquet.Format,
	&xlsx.Format,
	&deltalake.Format,
}

// Default returns the format of a file whose name says nothing.
func Default() *source.Format { return &csv.Format }

func init() {
	for _, f := range Readable() {
		gob.Register(f.NewReader())
	}
}

// Readable returns the formats that have a table function.
func Readable() []*source.Format {
	return slices.DeleteFunc(slices.Clone(all), func(f *source.Format) bool { return f.Function == "" })
}

// ByFunction returns the format that a table function in lower case reads, or nil.
func ByFunction(name string) *source.Format {
	for _, f := range all {
		if name != "" && f.Function == name || slices.Contains(f.Aliases, name) {
			return f
		}
	}
	return nil
}

// ByExtension returns the format in which a file of that name is read, or nil if the name does not say.
func ByExtension(name string) *source.Format {
	extension := strings.ToLower(path.Ext(text.TrimCompression(name)))
	for _, f := range all {
		if slices.Contains(f.Extensions, extension) {
			return f
		}
	}
	return nil
}
