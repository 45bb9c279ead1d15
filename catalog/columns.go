package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mrsql/catalog/formats"
	"mrsql/catalog/sniff"
	"mrsql/internal/fault"
	"mrsql/internal/types"
)

// setColumns gives a table its columns: the files' own, those of folders, and the hidden ones.
func (t *Table) setColumns(own []foundColumn, folders []folderColumn, offsets bool) error {
	found := slices.Clip(own)
	for _, folder := range folders {
		found = append(found, folder.foundColumn)
	}
	names := make([]string, len(found))
	for i := range found {
		names[i] = found[i].name
	}
	declared, err := t.Options.declaredTypes(names, t.Name)
	if err != nil {
		return err
	}
	t.Columns = make([]Column, len(found), len(found)+2)
	for i := range found {
		t.Columns[i] = found[i].decide(declared[i], t.Options.AllText, adviceFor(t.Reader))
	}
	for i := range folders {
		column := &t.Columns[len(own)+i]
		column.PerFile = true
		values, err := folders[i].convert(t.Files, column.Type)
		if err != nil {
			return err
		}
		for n, value := range values {
			t.Files[n].Folders = append(t.Files[n].Folders, value)
		}
	}

	filename := types.Field{Name: freeName("filename", names), Type: types.Text.Type()}
	t.Columns = append(t.Columns, Column{Field: filename, Hidden: !t.Options.Filename, PerFile: true})
	if offsets {
		offset := types.Field{Name: freeName("file_offset", names), Type: types.Int.Type()}
		t.Columns = append(t.Columns, Column{Field: offset, Hidden: true})
	}
	return nil
}

// freeName returns the name of a hidden column, which gives way to the others.
func freeName(name string, taken []string) string {
	if !slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, name) }) {
		return name
	}
	all := append(slices.Clone(taken), name)
	sniff.DistinctNames(all)
	return all[len(taken)]
}

// declaredTypes returns the type that the user gave each column, which is of kind Null where none was.
func (o *Options) declaredTypes(names []string, table string) ([]types.Type, error) {
	declared := make([]types.Type, len(names))
	if o.Types == nil && o.Columns == nil {
		return declared, nil
	}
	index := make(map[string]int, len(names))
	for i, name := range names {
		index[strings.ToLower(name)] = i
	}
	for position, field := range slices.Concat(o.Types, o.Columns) {
		i, found := index[strings.ToLower(field.Name)]
		switch {
		case field.Name == "" && position >= len(names):
			return nil, fault.New(fault.Query, "option types gives %d types, but %s has %d columns", len(o.Types), table, len(names))
		case field.Name == "":
			i = position
		case !found:
			return nil, fault.New(fault.Query, "option types names %q, which is no column of %s%s",
				field.Name, table, fault.Suggest(field.Name, names))
		}
		declared[i] = field.Type
	}
	return declared, nil
}

// adviceFor returns the reader whose options the messages about a table's columns offer.
func adviceFor(reader string) sniff.Reader {
	f := cmp.Or(formats.ByFunction(reader), formats.Default())
	return sniff.Reader{Function: f.Function, Options: f.Options}
}

// decide returns the column that the files and the user's word make.
func (c *foundColumn) decide(declared types.Type, allText bool, reader sniff.Reader) Column {
	profile := &c.profile
	column := Column{Field: types.Field{Name: c.name}}
	if declared.Kind == types.Null && allText {
		declared = types.Text.Type()
	}
	switch {
	case declared.Kind != types.Null:
		column.Type, column.Declared = declared.From(types.Legacy), true
		// The type is given, but the marks and the order of day and month are still found out.
		column.Style = profile.StyleAs(declared)
		column.Guessed = profile.Sampled && (profile.LeavesOpen(declared) || column.Style != "")
		if profile.AmbiguousAs(declared) {
			column.Ambiguity = profile.Ambiguity(c.name, reader)
			column.Notice = column.Ambiguity
		}
	case c.stored.Kind != types.Null:
		column.Type, column.Notice = c.storedType(), c.notice
		column.Marked = column.Type.MarkedLike(c.marked...)
		if column.Type.Kind == types.Double {
			column.DoublesIn = c.doublesIn
		}
		if c.stored.Kind == types.Double && profile.Extent.BeyondDouble {
			column.Notice = fmt.Sprintf("column %q is text, as no type of number holds all its digits; "+
				"it sorts and compares as text", c.name)
		}
		column.Guessed = profile.Guessed() && column.Type.Kind != types.Text
	case c.json.shape != nil:
		column.Type = c.json.columnType(profile.Sampled)
		column.Guessed = profile.Sampled && column.Type.IsShaped()
	default:
		column.Type, column.Guessed = profile.Type(), profile.Guessed()
		column.Notice, column.Ambiguity = profile.Notice(c.name, reader), profile.Ambiguity(c.name, reader)
		reading, isRead := profile.Reading(c.name, reader)
		if isRead {
			column.Type = types.TextWith(reading)
		}
		if reading.Doubt != types.NoDoubt && column.Notice == "" {
			column.Notice = reading.Message
		}
	}
	return column
}

// storedType returns the type of a column that some files store one for. Where files of other formats
// have values in it too, those have a say.
func (c *foundColumn) storedType() types.Type {
	switch {
	case c.profile.Values == 0:
		return c.stored
	case c.stored.Kind == types.Double && c.profile.Extent.BeyondDouble:
		return types.Text.Type()
	}
	return CommonType(c.stored, c.profile.Type())
}
