package catalog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mrsql/catalog/formats"
	"mrsql/catalog/sniff"
	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
)

// mostNotices is how many notices of one kind a table gives; the rest are counted.
const mostNotices = 3

// merger makes one table of the schemas of its files, which it is given in order.
type merger struct {
	entry   *entry
	options *Options
	inference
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
	// presumedHeaders counts the files whose header is only presumed.
	presumedHeaders int
	shaper          *sniff.Shaper
}

// width is the number of columns of a file without a header.
type width struct {
	file, columns int
	source.Unnamed
}

// foundColumn is what all files so far say about a column.
type foundColumn struct {
	name string
	// stored is the common type of the files that store one, and profile is of the values in the others.
	stored  types.Type
	profile sniff.Profile
	json    jsonShape
	// marked holds the distinct Marked types of the files.
	marked []types.Type
	// notice and doublesIn are as in Column.
	notice, doublesIn string
}

func newMerger(e *entry) *merger {
	m := &merger{entry: e, options: &e.request.options, index: map[string]int{}, shaper: sniff.NewShaper()}
	m.samples = map[string]source.Sample{}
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
		n = len(m.columns)
		m.index[key] = n
		m.columns = append(m.columns, foundColumn{name: name})
	}
	return n
}

func (m *merger) add(file located, schema *source.Schema) error {
	if schema == nil {
		if file.named && m.options.Columns == nil {
			return fault.New(fault.Data, "%s is empty: it has no rows and no header%s", file.Name, m.entry.request.besidesSkipped())
		}
		return nil
	}
	f := File{Info: file.Info, Reader: file.format.Function, Rows: schema.Rows, Layout: schema.Layout}
	if schema.Unnamed != nil {
		m.addByPosition(schema)
	} else {
		f.Places = m.addByName(file.Name, schema)
		if len(m.columns) > source.MaxColumns {
			return source.ErrTooManyColumns(file.Name)
		}
	}
	stride := (len(m.entry.files) + sampledFiles - 1) / sampledFiles
	if schema.Sample != nil && len(m.files)%stride == 0 {
		m.samples[file.Name] = schema.Sample
	}
	for _, notice := range schema.Notices {
		m.notices = append(m.notices, file.Name+": "+notice)
	}
	if schema.HeaderPresumed {
		m.presumedHeaders++
	}
	m.open = m.open || schema.Open
	m.files = append(m.files, f)
	m.stored = append(m.stored, storedTypes(schema))
	return nil
}

func storedTypes(schema *source.Schema) []types.Type {
	stored := make([]types.Type, len(schema.Fields))
	for i := range schema.Fields {
		stored[i] = schema.Fields[i].Stored
	}
	return stored
}

func (m *merger) addByPosition(schema *source.Schema) {
	for i := range schema.Fields {
		if i == len(m.unnamed) {
			m.unnamed = append(m.unnamed, foundColumn{name: schema.Fields[i].Name})
		}
		m.unnamed[i].add(&schema.Fields[i], m.shaper)
	}
	m.widths = append(m.widths, width{file: len(m.files), columns: len(schema.Fields), Unnamed: *schema.Unnamed})
}

// addByName returns the file's places, as far as the table has columns yet.
func (m *merger) addByName(file string, schema *source.Schema) []int {
	places := make([]int, 0, len(schema.Fields))
	first := m.firstNamedFile == ""
	for place := range schema.Fields {
		c := &schema.Fields[place]
		if _, declared := m.index[strings.ToLower(c.Name)]; !declared && m.options.Columns != nil {
			continue
		}
		n := m.column(c.Name)
		m.columns[n].add(c, m.shaper)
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
		places = append(places, source.PlaceConstant)
	}
	return places
}

func (c *foundColumn) add(field *source.Field, shaper *sniff.Shaper) {
	c.json.add(field, shaper)
	c.profile.Add(&field.Profile)
	typed := field.Stored.Kind != types.Null || field.Profile.Values > 0
	if typed && !slices.Contains(c.marked, field.Marked) {
		c.marked = append(c.marked, field.Marked)
	}
	c.stored = CommonType(c.stored, field.Stored)
}

// CommonType returns a type that holds the values of two stored types.
func CommonType(a, b types.Type) types.Type {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a == b, a.Kind == types.Null, a.Kind == types.Date && b.Kind == types.Timestamp:
		return b
	case a.IsNested() && a.Kind == b.Kind:
		return commonNested(a, b)
	case a.IsNumber() && b.Kind == types.Double:
		return b
	case a.IsNumber() && b.Kind == types.Decimal:
		return types.DecimalOf(types.MaxDigits, int(max(a.Scale, b.Scale)))
	}
	return types.Text.Type()
}

// headersInDoubt reports whether some files have no header, and the rest only seem to for lack of numbers.
func (m *merger) headersInDoubt() bool {
	headerless := len(m.widths)
	return headerless > 0 && m.presumedHeaders > 0 && headerless+m.presumedHeaders == len(m.files)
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

// fits reports whether the file can be read as part of a table that has so many columns.
func (w width) fits(columns int) bool {
	lacks := columns - w.columns
	return lacks == 0 || lacks > 0 && w.Padded || lacks == 1 && w.TrailingSeparator
}

// notef adds a notice.
func (m *merger) notef(format string, args ...any) {
	m.notices = append(m.notices, fmt.Sprintf(format, args...))
}

// placeUnnamed lines up the files without a header: under the first header, if there is one.
func (m *merger) placeUnnamed() error {
	if len(m.widths) == 0 {
		return nil
	}
	columns, model := m.firstNamed, m.firstNamedFile
	first := m.files[m.widths[0].file].Name
	if model != "" {
		m.notef("%s has no header, so its columns are matched by position with those of %s", first, model)
	} else {
		widest := slices.IndexFunc(m.widths, func(w width) bool { return w.columns == len(m.unnamed) })
		model = m.files[m.widths[widest].file].Name
		for _, c := range m.unnamed {
			columns = append(columns, m.column(c.name))
		}
		if m.widths[0].Guessed {
			m.notef("%s seems to have no header, so its columns are c1, c2, …; "+
				"if it has one, use --header or %s(…, header = true)", first, m.files[m.widths[0].file].Reader)
		}
	}
	for _, w := range m.widths {
		f := &m.files[w.file]
		if !w.fits(len(columns)) {
			return fault.New(fault.Data, "%s has %d columns and %s has %d; files without a header go by position, and must be equally wide",
				f.Name, w.columns, model, len(columns))
		}
		f.Places = padPlaces(nil, len(m.columns))
		for place, n := range columns[:w.columns] {
			f.Places[n] = place
		}
	}
	for place := range m.unnamed {
		c := &m.unnamed[place]
		m.columns[columns[place]].add(&source.Field{Profile: c.profile, Stored: c.stored}, m.shaper)
	}
	return nil
}

func (m *merger) finish(ctx context.Context, env format.Env) (*inference, error) {
	e := m.entry
	if len(m.files) == 0 && m.options.Columns == nil {
		return nil, fault.New(fault.Data, "every file of '%s' is empty: there are no rows and no header%s",
			e.request.name, e.request.besidesSkipped())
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
	emptyColumns, err := m.settleDrift(ctx, env)
	if err != nil {
		return nil, err
	}
	fills := m.fillFromFolders(shared)
	m.noteMissing()
	for _, empty := range emptyColumns {
		m.files[empty.file].Places[empty.column] = source.PlaceConstant
	}

	m.table = &Table{
		ID: e.id, Name: e.request.name, Reader: m.reader(), Sources: e.request.paths, Files: m.files, Options: *m.options,
		Readers: e.request.readers, Trusted: e.request.trusted, Local: e.pipes != nil, Open: m.open,
	}
	m.table.measure()
	offsets := !slices.ContainsFunc(m.files, func(f File) bool { return !formats.ByFunction(f.Reader).Offsets })
	if err := m.table.setColumns(m.columns, folders, offsets); err != nil {
		return nil, err
	}
	for _, fill := range fills {
		if err := fill.apply(m.table); err != nil {
			return nil, err
		}
	}
	result := m.inference
	return &result, nil
}

// reader returns that of all the files, or "".
func (m *merger) reader() string {
	if len(m.files) == 0 {
		return cmp.Or(m.entry.request.reader, formats.Default().Function)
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
		lacked++
		if lacked > mostNotices {
			continue
		}
		m.noteLack(m.columns[n].name, first, lacks)
	}
	if lacked > mostNotices {
		m.notef("%d more columns of %s are missing from some files; "+
			"if their first lines are data, use header = false or read_lines",
			lacked-mostNotices, m.entry.request.name)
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
	m.notef("column %q is missing from %s, and is NULL there", column, where)
}
