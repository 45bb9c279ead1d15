package catalog

import (
	"fmt"
	"slices"
	"strings"

	"mrsql/catalog/sniff"
	"mrsql/internal/fault"
	"mrsql/internal/format/cell"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// folderColumn is a column that comes from column=value folders.
type folderColumn struct {
	foundColumn
	// cells holds its text for each file.
	cells *vector.Vector
}

// folderPairs calls yield for each column=value folder in a file's name, the outermost first.
func folderPairs(name string, yield func(column, value string)) {
	folders := name[:strings.LastIndexByte(name, '/')+1]
	for folder := range strings.SplitSeq(folders, "/") {
		if column, value, found := strings.Cut(folder, "="); found && column != "" {
			yield(UnescapeFolder(column), value)
		}
	}
}

// folderValue returns the value that a file's folders give a column, as it is written.
func folderValue(name, column string) (value string, found bool) {
	folderPairs(name, func(c, v string) {
		if strings.EqualFold(c, column) {
			value, found = v, true
		}
	})
	return value, found
}

// findFolderColumns returns the columns that folders add, and the names of those that files have too.
// One that is declared, and in no file, is taken out of m.columns to become the folders'.
func (m *merger) findFolderColumns() (folders []folderColumn, shared []string) {
	if m.options.NoFolderColumns {
		return nil, nil
	}
	var names []string
	for i := range m.files {
		folderPairs(m.files[i].Name, func(column, _ string) {
			if !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, column) }) {
				names = append(names, column)
			}
		})
	}

	for _, name := range names {
		n := m.columnNamed(name)
		if n >= 0 && m.inSomeFile(n) {
			shared = append(shared, name)
			continue
		}
		if n >= 0 {
			name = m.columns[n].name
			m.columns = slices.Delete(m.columns, n, n+1)
			for i := range m.files {
				m.files[i].Places = slices.Delete(m.files[i].Places, n, n+1)
			}
		}

		lacks := func(f File) bool {
			_, found := folderValue(f.Name, name)
			return !found
		}
		if first := slices.IndexFunc(m.files, lacks); first >= 0 {
			m.noteLack(name, first, lacks)
		}
		column := m.readFolders(name, func(*File) bool { return true })
		column.keepSpelling(m.files)
		folders = append(folders, column)
	}
	return folders, shared
}

func (m *merger) columnNamed(name string) int {
	return slices.IndexFunc(m.columns, func(c foundColumn) bool { return strings.EqualFold(c.name, name) })
}

// fill is the values that folders give a column in the files that lack it.
type fill struct {
	folderColumn
	position int
}

// fillFromFolders lets folders stand in where files lack a column that others have. The values are
// NULL until the fills are applied, which takes the table's types.
func (m *merger) fillFromFolders(names []string) []fill {
	var fills []fill
	for _, name := range names {
		n := m.columnNamed(name)
		lacks := func(f *File) bool { return f.Places[n] < 0 }
		folders := m.readFolders(name, lacks)
		m.columns[n].profile.Add(&folders.profile)
		if folders.profile.Blank {
			m.columns[n].stored = types.Text.Type()
		}

		for i := range m.files {
			f := &m.files[i]
			if _, found := folderValue(f.Name, name); !found || !lacks(f) {
				continue
			}
			if f.Fills == nil {
				f.Fills = map[int]types.Value{}
			}
			f.Fills[n] = types.Value{Null: true}
		}
		fills = append(fills, fill{folderColumn: folders, position: n})
	}
	return fills
}

func (f *fill) apply(t *Table) error {
	values, err := f.convert(t.Files, t.Columns[f.position].Type)
	for i, value := range values {
		if _, filled := t.Files[i].Fills[f.position]; filled {
			t.Files[i].Fills[f.position] = value
		}
	}
	return err
}

// readFolders returns a column as the folders of the wanted files give it.
func (m *merger) readFolders(name string, wanted func(*File) bool) folderColumn {
	cells := vector.New(types.Text.Type())
	cells.ResetNull(len(m.files))
	for i := range m.files {
		value, found := folderValue(m.files[i].Name, name)
		if found && value != nullFolder && wanted(&m.files[i]) {
			cells.SetValue(i, types.TextValue(UnescapeFolder(value)))
		}
	}

	// The formats that were given may be meant for the files' cells alone.
	profile := m.profileFolders(cells, sniff.Style{DateFormat: m.options.DateFormat, TimestampFormat: m.options.TimestampFormat})
	if !isMoment(profile.Type()) {
		profile = m.profileFolders(cells, sniff.Style{})
	}
	// Folders have their own word for NULL, so country=NA is text.
	profile.Blank = profile.Blank || profile.Marker.Value != ""
	return folderColumn{foundColumn: foundColumn{name: name, profile: profile}, cells: cells}
}

func (m *merger) profileFolders(cells *vector.Vector, style sniff.Style) sniff.Profile {
	style.Unformatted = true
	column := &sniff.NewProfiler(style).Columns(1)[0]
	for i := range m.files {
		if !cells.IsNull(i) {
			column.Add(cells.Bytes(i), 0)
		}
	}
	return column.Profile("the folders of " + m.entry.request.name)
}

// keepSpelling makes the column text unless a type gives its values back as they were written. Were
// 1.1 read as 1.10, two partitions would become one, and a write would miss the folder it is to replace.
func (c *folderColumn) keepSpelling(files []File) {
	t := c.profile.Type()
	if t.Kind == types.Null || t.Kind == types.Text {
		return
	}
	changed, found := c.firstChanged(files, t)
	if !found {
		return
	}

	if t.Kind == types.Decimal && !c.profile.Extent.BeyondDouble {
		// Doubles are written with as many decimals as each needs.
		if _, changes := c.firstChanged(files, types.Double.Type()); !changes {
			c.stored = types.Double.Type()
			return
		}
	}
	c.stored = types.Text.Type()
	c.notice = fmt.Sprintf("column %q is text, not %s, so that its folder's value %s stays as it is; it sorts as text",
		c.name, c.profile.Family, cell.Show([]byte(changed)))
}

// firstChanged returns a cell that is not given back if the column has a type. Dates may be spelled in
// any way, as long as each has one spelling.
func (c *folderColumn) firstChanged(files []File, t types.Type) (text string, found bool) {
	values, err := c.convert(files, t)
	if err != nil {
		return c.profile.First.Value, true
	}

	spellings := map[types.Value]string{}
	for i, value := range values {
		if c.cells.IsNull(i) {
			continue
		}
		written := c.cells.Text(i)
		spelling, seen := spellings[value]
		if !seen {
			spelling = written
			if !isMoment(t) {
				spelling = value.String()
			}
			spellings[value] = spelling
		}
		if value.Null || written != spelling {
			return written, true
		}
	}
	return "", false
}

// convert returns the column's value for each file.
func (c *folderColumn) convert(files []File, t types.Type) ([]types.Value, error) {
	spelling := cell.Spelling{Type: t, Nulls: sniff.Markers}
	if isMoment(t) {
		spelling.Pattern = c.profile.Pattern
	}
	parser, err := cell.NewParser(spelling)
	if err != nil {
		return nil, err
	}

	values := make([]types.Value, len(files))
	text, typed := vector.New(types.Text.Type()), vector.New(t)
	for i := range files {
		values[i] = c.cells.Value(i)
		if spelling.IsText() {
			values[i].Type = t
			continue
		}
		text.Fill(values[i], 1)
		if len(parser.Convert(typed, text, nil)) > 0 {
			return nil, fault.New(fault.Data, "%s: its folder gives column %q the value %s, which is no %s",
				files[i].Name, c.name, cell.Show(text.Bytes(0)), t)
		}
		values[i] = typed.Value(0)
	}
	return values, nil
}

func isMoment(t types.Type) bool { return sniff.FamilyOf(t) == sniff.Dates }
