package write

import (
	"slices"

	"mrsql/catalog"
	"mrsql/catalog/formats"
	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/plan/logical"
)

// readOptions are those settings of a COPY that a reader takes too, under the same names.
var readOptions = []string{"encoding", "quote", "nullstr", "dateformat", "timestampformat", "decimal_separator"}

// AppendTarget returns the table that a COPY adds rows to, if that is a file. The options that would have made the
// file are those that read it, and the file's own dialect settles the rest.
func AppendTarget(c *logical.Copy) (catalog.Ref, error) {
	ref := catalog.Ref{Paths: []string{c.Path}}
	if err := formats.CheckSettings(OutputName(c), c.Settings); err != nil {
		return ref, inSQL(err)
	}
	if c.Format != "" {
		isNamed := func(o source.Output) bool { return o.Name == c.Format || slices.Contains(o.Aliases, c.Format) }
		readable := formats.Readable()
		i := slices.IndexFunc(readable, func(f *source.Format) bool { return slices.ContainsFunc(f.Outputs, isNamed) })
		if i < 0 {
			return ref, fault.New(fault.Query, "APPEND adds rows to a delimited or JSON Lines file, and not in FORMAT %s", c.Format)
		}
		ref.Reader = readable[i].Function
	}

	add := func(name, text string) {
		ref.Options = append(ref.Options, catalog.Option{Name: name, Values: []string{text}})
	}
	if c.Delimiter != "" {
		add("delim", c.Delimiter)
	}
	for _, name := range readOptions {
		if setting, given := c.Settings[name]; given {
			add(name, setting.Text)
		}
	}
	return ref, nil
}
