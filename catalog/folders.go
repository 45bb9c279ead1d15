package catalog

import (
	"slices"
	"strings"

	"mrsql/catalog/sniff"
	"mrsql/internal/fault"
	"mrsql/internal/format/cell"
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

// findFolderColumns returns the columns that folders add. A column that the files have themselves
// is theirs; one that is declared, and in no file, is taken out of m.columns to become the folders'.
func (m *merger) findFolderColumns() []folderColumn {
	var names []string
	for i := range m.files {
		folderPairs(m.files[i].Name, func(column, _ string) {
			if !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, column) }) {
				names = append(names, column)
			}
		})
	}
	var folders []folderColumn
	for _, name := range names {
		n := slices.IndexFunc(m.columns, func(c foundColumn) bool { return strings.EqualFold(c.name, name) })
		if n >= 0 {
			if m.inSomeFile(n) {
				continue
			}
			name = m.columns[n].name
			m.columns = slices.Delete(m.columns, n, n+1)
			for i := range m.files {
				m.files[i].Places = slices.Delete(m.files[i].Places, n, n+1)
			}
		}
		folders = append(folders, m.readFolders(name))
	}
	return folders
}

func (m *merger) readFolders(name string) folderColumn {
	cells := vector.New(vector.Text.Type())
	cells.ResetNull(len(m.files))
	for i := range m.files {
		if value, found := folderValue(m.files[i].Name, name); found && value != nullFolder {
			cells.SetValue(i, vector.TextValue(UnescapeFolder(value)))
		}
	}
	lacks := func(f File) bool { _, found := folderValue(f.Name, name); return !found }
	if first := slices.IndexFunc(m.files, lacks); first >= 0 {
		m.noteLack(name, first, lacks)
	}
	// The formats that were given may be meant for the files' cells alone.
	verdict := m.judgeFolders(cells, sniff.Style{DateFormat: m.options.DateFormat, TimestampFormat: m.options.TimestampFormat})
	if !isMoment(verdict.Type()) {
		verdict = m.judgeFolders(cells, sniff.Style{})
	}
	// Folders have their own word for NULL, so country=NA alone is text.
	verdict.Blank = verdict.Blank || verdict.Marker.Value != ""
	return folderColumn{foundColumn: foundColumn{name: name, verdict: verdict}, cells: cells}
}

func (m *merger) judgeFolders(cells *vector.Vector, style sniff.Style) sniff.Verdict {
	column := &sniff.NewJudge(style).Columns(1)[0]
	for i := range m.files {
		if !cells.IsNull(i) {
			column.Add(cells.Bytes(i), 0)
		}
	}
	return column.Verdict("the folders of " + m.entry.request.name)
}

// convert appends the column's value to each file's Folders.
func (c *folderColumn) convert(files []File, column *Column) error {
	spelling := cell.Spelling{Type: column.Type, Nulls: sniff.Markers}
	if isMoment(column.Type) {
		spelling.Pattern = c.verdict.Pattern
	}
	parser, err := cell.NewParser(spelling)
	if err != nil {
		return err
	}
	text, typed := vector.New(vector.Text.Type()), vector.New(column.Type)
	for i := range files {
		value := c.cells.Value(i)
		if column.Type.Kind != vector.Text {
			text.Fill(value, 1)
			if len(parser.Convert(typed, text, nil)) > 0 {
				return fault.New(fault.Data, "%s: its folder gives column %q the value %s, which is no %s", files[i].Name, c.name, cell.Show(text.Bytes(0)), column.Type)
			}
			value = typed.Value(0)
		}
		files[i].Folders = append(files[i].Folders, value)
	}
	return nil
}

func isMoment(t vector.Type) bool { return t.Kind == vector.Date || t.Kind == vector.Timestamp }
