package catalog

import (
	"cmp"
	"slices"
	"strconv"

	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/types"
)

// Options is what the user has settled about a table's columns, whatever the format of its files. How the
// files are read is in the options of each format's source.Reader.
type Options struct {
	// Types fixes the types of some columns: by name, or without one by position.
	Types []types.Field
	// Columns are all the columns, from the option of that name or, if Declared, from CREATE TABLE.
	Columns  []types.Field
	Declared bool
	// Filename puts that column among the visible ones.
	Filename bool
	AllText  bool
	// NoFolderColumns keeps column=value folders from giving columns.
	NoFolderColumns bool
	// DateFormat and TimestampFormat are tried on the values of column=value folders.
	DateFormat, TimestampFormat string
}

func (o *Options) setters() source.Setters {
	return source.Setters{
		"types":             setFields(&o.Types, false),
		"columns":           setFields(&o.Columns, true),
		"filename":          source.SetFlag(&o.Filename),
		"all_varchar":       source.SetFlag(&o.AllText),
		"dateformat":        source.SetPattern(&o.DateFormat),
		"timestampformat":   source.SetPattern(&o.TimestampFormat),
		"hive_partitioning": o.setHivePartitioning,
		// Files are always matched by name; the option is taken so that DuckDB's queries run.
		"union_by_name": source.SetFlag(new(bool)),
	}
}

func (o *Options) setHivePartitioning(option Option) error {
	var wanted bool
	err := source.SetFlag(&wanted)(option)
	o.NoFolderColumns = !wanted
	return err
}

func setFields(into *[]types.Field, needsNames bool) source.Setter {
	return func(option Option) error {
		named := len(option.Keys) > 0
		if len(option.Types) == 0 || len(option.Keys) != len(option.Types) && (needsNames || named) {
			return option.Wrong("is written as {'name': 'TYPE', …}")
		}
		fields := make([]types.Field, len(option.Types))
		for i, t := range option.Types {
			fields[i].Type = t
			if named {
				fields[i].Name = option.Keys[i]
			}
		}
		*into = fields
		return nil
	}
}

// OptionNames returns the options of a reader such as "read_csv", sorted. Those of "" are the options of
// all the formats that a file's name can select.
func OptionNames(reader string) []string {
	var names []string
	for _, f := range possibleFormats(reader) {
		names = append(names, f.Options...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// setOptions makes the request's readers, and gives each option to all who have a setter for it. header, if
// not nil, is the value of that option unless another is given.
func (r *request) setOptions(header *bool) error {
	setters := []source.Setters{r.options.setters()}
	r.readers = map[string]source.Reader{}
	for _, f := range possibleFormats(r.reader) {
		reader := f.NewReader()
		r.readers[f.Function] = reader
		setters = append(setters, reader.Setters())
	}

	known := OptionNames(r.reader)
	for i, option := range r.given {
		if !slices.Contains(known, option.Name) {
			return fault.New(fault.Query, "%s has no option %q%s",
				cmp.Or(r.reader, "a table"), option.Name, fault.Suggest(option.Name, known))
		}
		if hasOption(r.given[:i], option.Name) {
			return option.Wrong("is given twice")
		}
		if err := setOption(setters, option); err != nil {
			return err
		}
	}

	if header != nil && !hasOption(r.given, "header") {
		r.header = strconv.FormatBool(*header)
		if err := setOption(setters, Option{Name: "header", Values: []string{r.header}}); err != nil {
			return err
		}
	}
	return r.checkOptions()
}

func hasOption(options []Option, name string) bool {
	return slices.ContainsFunc(options, func(o Option) bool { return o.Name == name })
}

func setOption(all []source.Setters, option Option) error {
	for _, setters := range all {
		set := setters[option.Name]
		if set == nil {
			continue
		}
		if err := set(option); err != nil {
			return err
		}
	}
	return nil
}

// checkOptions refuses options that contradict each other.
func (r *request) checkOptions() error {
	allDeclared := r.options.Columns != nil
	for _, checker := range readersThatAre[source.Checker](r.readers) {
		if err := checker.Check(allDeclared); err != nil {
			return err
		}
	}
	if allDeclared && r.options.Types != nil {
		return source.ErrAllDeclared()
	}
	return nil
}

// writesRejects reports whether a scan of the table would write a file.
func (r *request) writesRejects() bool {
	rejecters := readersThatAre[source.Rejecter](r.readers)
	return slices.ContainsFunc(rejecters, func(reader source.Rejecter) bool { return reader.RejectsFile() != "" })
}

// besidesSkipped ends the message about an empty file, if it may be the options that leave nothing of it.
func (r *request) besidesSkipped() string {
	for _, skipper := range readersThatAre[source.Skipper](r.readers) {
		if skipped := skipper.Skipped(); skipped != "" {
			return " besides " + skipped
		}
	}
	return ""
}
