package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"mrsql/catalog/formats"
	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/format/output"
	"mrsql/internal/format/parquet"
	"mrsql/internal/types"
)

// Model is the form that new files must have to be read as a part of a folder's table.
type Model struct {
	// Name is that of the file which they take after, or the folder's if it has none.
	Name string
	// Options say how they are written.
	Options output.Options
	// Fields are the table's columns, with the types that they are stored as. One of kind Null takes any value.
	Fields []parquet.Field
	// Inferred is set if the files store no types.
	Inferred bool
	// Keys are those of Fields that name the folders below the table's, the outermost first.
	Keys []int
}

// ModelOf returns the Model of a table that is one folder.
func (c *Catalog) ModelOf(ctx context.Context, t *Table) (*Model, error) {
	keys, err := t.partitionColumns()
	if err != nil {
		return nil, err
	}
	m := &Model{Name: t.Sources[0], Inferred: true}
	stored, err := c.imitate(ctx, t, m)
	if err != nil {
		return nil, err
	}

	m.Keys = slices.Repeat([]int{-1}, len(keys))
	for _, column := range t.Columns {
		key := slices.IndexFunc(keys, func(name string) bool { return strings.EqualFold(name, column.Name) })
		if column.Hidden || column.PerFile && key < 0 {
			continue
		}
		field := column.storedAs(stored)
		if key >= 0 {
			m.Keys[key], field.Name = len(m.Fields), keys[key]
		}
		m.Fields = append(m.Fields, field)
	}
	if key := slices.Index(m.Keys, -1); key >= 0 {
		return nil, fault.New(fault.Query, "table %s has no column %q, so its new rows would have no partition", t.Name, keys[key])
	}
	return m, t.checkFolderDates(keys)
}

// storedAs returns the column as it is among the fields of a file, or else as the table has it.
func (c *Column) storedAs(stored []parquet.Field) parquet.Field {
	for _, field := range stored {
		if strings.EqualFold(field.Name, c.Name) && field.Type.Kind != types.Null && !c.PerFile {
			return field
		}
	}
	field := parquet.Field{Field: types.Field{Name: c.Name}}
	// Nested values of a text format are JSON, which holds any.
	if plain := c.Type.Plain(); plain.Kind != types.JSON {
		field.Type, field.Marked = plain, plain.MarkedLike(c.Marked)
	}
	return field
}

// imitate sets a Model's name and options after the table's first file, and returns the fields which that stores.
func (c *Catalog) imitate(ctx context.Context, t *Table, m *Model) (stored []parquet.Field, err error) {
	e := c.known(t)
	env := c.envFor(&e, t.Trusted, false).Quiet()
	first := *t
	first.Files = nil
	reader := cmp.Or(t.Reader, "read_csv")
	if i := slices.IndexFunc(t.Files, func(f File) bool { return f.Size > 0 && f.Layout != nil }); i >= 0 {
		first.Files = t.Files[i : i+1]
		m.Name, reader = t.Files[i].Name, t.Files[i].Reader
	}

	var shape Shape
	imitator, imitates := t.Readers[reader].(source.Imitator)
	switch own := e.request.formatOption(); {
	case imitates:
		m.Options, err = imitator.Imitate(ctx, env, first.request(nil))
	case own != "":
		err = source.ErrInimitable(own)
	case first.Files != nil:
		shape, err = ShapeOf(ctx, env, first.Files[0].Info)
	}
	if err != nil {
		return nil, err
	}

	named, compression := formats.FromPath(m.Name)
	m.Options.Format = outputOf(reader, cmp.Or(shape.Output, named))
	m.Options.Compression = cmp.Or(m.Options.Compression, compression)
	if m.Options.Format == "" {
		return nil, fault.New(fault.Query, "table %s takes no new files, as mrsql writes none that %s reads", t.Name, reader)
	}
	m.Inferred = !slices.ContainsFunc(shape.Fields, func(f parquet.Field) bool { return f.Type.Kind != types.Null })
	return shape.Fields, nil
}

// formatOption returns a given option that says how the files themselves are written, or "".
func (r *request) formatOption() string {
	general := new(Options).setters()
	for _, option := range r.given {
		name := strings.ToLower(option.Name)
		if general[name] == nil || strings.HasSuffix(name, "format") {
			return name
		}
	}
	return ""
}

// outputOf returns an output that a reader reads: the preferred one if it can be, and "" if there is none.
func outputOf(reader, preferred string) string {
	for _, f := range formats.Readable() {
		if f.Function != reader || len(f.Outputs) == 0 {
			continue
		}
		if slices.ContainsFunc(f.Outputs, func(o source.Output) bool { return o.Name == preferred }) {
			return preferred
		}
		return f.Outputs[0].Name
	}
	return ""
}

// partitionColumns returns the columns of the column=value folders below the table's own, which all its files must share.
func (t *Table) partitionColumns() ([]string, error) {
	columnsOf := func(name string) (columns []string) {
		folderPairs(name, func(column, _ string) { columns = append(columns, column) })
		return columns
	}
	if len(t.Files) == 0 {
		return nil, nil
	}

	first := columnsOf(t.Files[0].Name)
	for i := range t.Files {
		if name := t.Files[i].Name; !slices.EqualFunc(first, columnsOf(name), strings.EqualFold) {
			return nil, fault.New(fault.Data, "%s and %s are not partitioned alike, so new rows have no one place; "+
				"COPY the table to a new folder with PARTITION_BY", t.Files[0].Name, name)
		}
	}
	above := columnsOf(t.Sources[0] + "/")
	return first[min(len(above), len(first)):], nil
}

// checkFolderDates refuses partitions whose dates are not spelled as those of new ones would be. A column of both is text.
func (t *Table) checkFolderDates(keys []string) error {
	for position, column := range t.Columns {
		isKey := slices.ContainsFunc(keys, func(name string) bool { return strings.EqualFold(name, column.Name) })
		if !isKey || !column.PerFile || !isMoment(column.Type) {
			continue
		}
		for i := range t.Files {
			_, value := t.origin(&t.Files[i], position)
			spelled, _ := folderValue(t.Files[i].Name, column.Name)
			if !value.Null && UnescapeFolder(spelled) != value.String() {
				return fault.New(fault.Data, "%s spells its %s otherwise than a new partition would, which is %s; "+
					"COPY the table to a new folder with PARTITION_BY", t.Files[i].Name, column.Name, FolderName(column.Name, value))
			}
		}
	}
	return nil
}
