package catalog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mrsql/catalog/sniff"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/delimited"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// mostNotices is how many notices of one kind a table gives; the rest are counted.
const mostNotices = 3

// merger makes one table of the findings of its files, which it is given in order.
type merger struct {
	entry   *entry
	options *Options
	outcome
	files []File
	// stored holds the stored types of each file's columns.
	stored [][]types.Type
	open   bool
	// columns are matched by name. index holds their numbers by their names in lower case.
	columns []foundColumn
	index   map[string]int
	// unnamed holds the columns of files without a header, which go by position, and widths those files.
	unnamed []foundColumn
	widths  []width
	// firstNamed holds the number in columns of each column of the first file with a header.
	firstNamed     []int
	firstNamedFile string
	headers        [sniff.Certain + 1]int
}

// width is the number of columns of a file without a header.
type width struct {
	file, columns int
	spare         bool
}

func newMerger(e *entry) *merger {
	m := &merger{entry: e, options: &e.request.options, index: map[string]int{}}
	m.samples = map[string]func([]int, []types.Type, int) *vector.Batch{}
	for _, field := range m.options.Columns {
		m.column(field.Name)
	}
	return m
}

// column returns the number of the column of that name, adding it if it is new.
func (m *merger) column(name string) int {
	key := strings.ToLower(name)
	n, known := m.index[key]
	if !known {
		n, m.index[key] = len(m.columns), len(m.columns)
		m.columns = append(m.columns, foundColumn{name: name})
	}
	return n
}

func (m *merger) add(file located, found *finding) error {
	if found == nil {
		if file.named && m.options.Columns == nil {
			return fault.New(fault.Data, "%s is empty: it has no rows and no header%s", file.Name, m.besidesSkipped())
		}
		return nil
	}
	f := File{Info: file.Info, Reader: file.format.reader, Rows: found.rows, Layout: found.layout}
	if found.header == sniff.NoHeader {
		m.addByPosition(found)
	} else if f.Places = m.addByName(file.Name, found); len(m.columns) > delimited.MaxColumns {
		return tooManyColumns(file.Name)
	}
	if stride := (len(m.entry.files) + sampledFiles - 1) / sampledFiles; found.sample != nil && len(m.files)%stride == 0 {
		m.samples[file.Name] = found.sample
	}
	for _, notice := range found.notices {
		m.notices = append(m.notices, file.Name+": "+notice)
	}
	m.headers[found.header]++
	m.open = m.open || found.open
	m.files = append(m.files, f)
	m.stored = append(m.stored, found.storedTypes())
	return nil
}

func (f *finding) storedTypes() []types.Type {
	columnTypes := make([]types.Type, len(f.columns))
	for i := range f.columns {
		columnTypes[i] = f.columns[i].stored
	}
	return columnTypes
}

// besidesSkipped ends the message about an empty file, if it may be the options that leave nothing of it.
func (m *merger) besidesSkipped() string {
	if o := m.options; o.Skip > 0 || o.SkipFooter > 0 || o.Comment.Byte != 0 {
		return " besides the lines that skip, skip_footer or comment leave out"
	}
	return ""
}

func tooManyColumns(file string) error {
	return fault.New(fault.Data, "%s: a table has at most %d columns, and this one has more", file, delimited.MaxColumns)
}

func (m *merger) addByPosition(found *finding) {
	for i := range found.columns {
		if i == len(m.unnamed) {
			m.unnamed = append(m.unnamed, foundColumn{name: found.columns[i].name})
		}
		m.unnamed[i].add(&found.columns[i])
	}
	m.widths = append(m.widths, width{file: len(m.files), columns: len(found.columns), spare: found.spare})
}

// addByName returns the file's places, as far as the table has columns yet.
func (m *merger) addByName(file string, found *finding) []int {
	places := make([]int, 0, len(found.columns))
	first := m.firstNamedFile == ""
	for place := range found.columns {
		c := &found.columns[place]
		if _, declared := m.index[strings.ToLower(c.name)]; !declared && m.options.Columns != nil {
			continue
		}
		n := m.column(c.name)
		m.columns[n].add(c)
		places = padPlaces(places, n+1)
		places[n] = place
		if first {
			m.firstNamed, m.firstNamedFile = append(m.firstNamed, n), file
		}
	}
	return places
}

func padPlaces(places []int, n int) []int {
	for len(places) < n {
		places = append(places, placeConstant)
	}
	return places
}

func (c *foundColumn) add(next *foundColumn) {
	c.profile.Add(&next.profile)
	c.stored = CommonType(c.stored, next.stored)
	c.nested = c.nested || next.nested
}

// CommonType returns a type that holds the values of two stored types.
func CommonType(a, b types.Type) types.Type {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a == b, a.Kind == types.Null, a.Kind == types.Date && b.Kind == types.Timestamp:
		return b
	case a.IsNumber() && b.Kind == types.Double:
		return b
	case a.IsNumber() && b.Kind == types.Decimal:
		return types.DecimalOf(types.MaxDigits, int(max(a.Scale, b.Scale)))
	}
	return types.Text.Type()
}

// headersInDoubt reports whether some files have no header, and the rest only seem to for lack of numbers.
func (m *merger) headersInDoubt() bool {
	h := m.headers
	return h[sniff.NoHeader] > 0 && h[sniff.Presumed] > 0 && h[sniff.Disputed]+h[sniff.Certain] == 0
}

// lacksTypedColumn reports whether the option types or columns names a column that no file was seen to have.
func (m *merger) lacksTypedColumn() bool {
	return slices.ContainsFunc(slices.Concat(m.options.Types, m.options.Columns), func(f types.Field) bool {
		n, found := m.index[strings.ToLower(f.Name)]
		return f.Name != "" && (!found || !m.inSomeFile(n))
	})
}

func (m *merger) inSomeFile(column int) bool {
	return slices.ContainsFunc(m.files, func(f File) bool { return column < len(f.Places) && f.Places[column] >= 0 })
}

// placeUnnamed lines up the files without a header: under the first header, if there is one.
func (m *merger) placeUnnamed() error {
	if len(m.widths) == 0 {
		return nil
	}
	columns, model := m.firstNamed, m.firstNamedFile
	first := m.files[m.widths[0].file].Name
	if model != "" {
		m.notices = append(m.notices, fmt.Sprintf("%s has no header, so its columns are matched by position with those of %s", first, model))
	} else {
		widest := slices.IndexFunc(m.widths, func(w width) bool { return w.columns == len(m.unnamed) })
		model = m.files[m.widths[widest].file].Name
		for _, c := range m.unnamed {
			columns = append(columns, m.column(c.name))
		}
		if !m.options.Header.Given && m.options.Names == nil {
			m.notices = append(m.notices, fmt.Sprintf("%s seems to have no header, so its columns are c1, c2, …; if it has one, use --header or read_csv(…, header = true)", first))
		}
	}
	for _, w := range m.widths {
		f := &m.files[w.file]
		if w.columns > len(columns) || w.columns < len(columns) && !m.options.NullPadding && (!w.spare || w.columns+1 < len(columns)) {
			return fault.New(fault.Data, "%s has %d columns and %s has %d; files without a header go by position, and must be equally wide",
				f.Name, w.columns, model, len(columns))
		}
		f.Places = padPlaces(nil, len(m.columns))
		for place, n := range columns[:w.columns] {
			f.Places[n] = place
		}
	}
	for place := range m.unnamed {
		m.columns[columns[place]].add(&m.unnamed[place])
	}
	return nil
}

func (m *merger) finish(ctx context.Context, env format.Env) (*outcome, error) {
	e := m.entry
	if len(m.files) == 0 && m.options.Columns == nil {
		return nil, fault.New(fault.Data, "every file of '%s' is empty: there are no rows and no header%s", e.request.name, m.besidesSkipped())
	}
	if more := len(m.notices) - mostNotices; more > 0 {
		m.notices = append(m.notices[:mostNotices], fmt.Sprintf("%s: %d more notices like these, about other files", e.request.name, more))
	}
	if err := m.placeUnnamed(); err != nil {
		return nil, err
	}
	for i := range m.files {
		m.files[i].Places = padPlaces(m.files[i].Places, len(m.columns))
	}

	folders, shared := m.findFolderColumns()
	vacancies, err := m.settleDrift(ctx, env)
	if err != nil {
		return nil, err
	}
	fills := m.fillFromFolders(shared)
	m.noteMissing()
	for _, v := range vacancies {
		m.files[v.file].Places[v.column] = placeConstant
	}

	m.table = &Table{
		ID: e.id, Name: e.request.name, Reader: m.reader(), Sources: e.request.paths, Files: m.files, Options: *m.options,
		Trusted: e.request.trusted, Local: e.pipes != nil, Open: m.open,
	}
	m.table.measure()
	offsets := !slices.ContainsFunc(m.files, func(f File) bool { return !formatByReader(f.Reader).offsets })
	if err := m.table.setColumns(m.columns, folders, offsets); err != nil {
		return nil, err
	}
	for _, fill := range fills {
		if err := fill.apply(m.table); err != nil {
			return nil, err
		}
	}
	result := m.outcome
	return &result, nil
}

// reader returns that of all the files, or "".
func (m *merger) reader() string {
	if len(m.files) == 0 {
		return formats[0].reader
	}
	if first := m.files[0].Reader; first == m.files[len(m.files)-1].Reader {
		return first
	}
	return ""
}

// noteMissing tells of columns that some files lack.
func (m *merger) noteMissing() {
	lacked := 0
	for n := range m.columns {
		lacks := func(f File) bool {
			_, filled := f.Fills[n]
			return f.Places[n] < 0 && !filled
		}
		first := slices.IndexFunc(m.files, lacks)
		if first < 0 {
			continue
		}
		if lacked++; lacked > mostNotices {
			continue
		}
		m.noteLack(m.columns[n].name, first, lacks)
	}
	if lacked > mostNotices {
		m.notices = append(m.notices, fmt.Sprintf("%d more columns of %s are missing from some files; if their first lines are data, use header = false or read_lines",
			lacked-mostNotices, m.entry.request.name))
	}
}

func (m *merger) noteLack(column string, first int, lacks func(File) bool) {
	where := m.files[first].Name
	others := 0
	for _, f := range m.files[first+1:] {
		if lacks(f) {
			others++
		}
	}
	if others > 0 {
		where += fmt.Sprintf(" and %d more files", others)
	}
	m.notices = append(m.notices, fmt.Sprintf("column %q is missing from %s, and is NULL there", column, where))
}
