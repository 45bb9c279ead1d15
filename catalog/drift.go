package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
)

// A column drifts when its files store it as different types.

// storedAs is the files, by number, that store a column as one type.
type storedAs struct {
	types.Type
	files []int
}

// emptyColumn is a column of a file that has only NULLs in it.
type emptyColumn struct{ file, column int }

// storedTypes groups the files by the type that they store a column as.
func (m *merger) storedTypes(column int) []storedAs {
	var groups []storedAs
	for i := range m.files {
		place := m.files[i].Places[column]
		if place < 0 || m.stored[i][place].Kind == types.Null {
			continue
		}

		t := m.stored[i][place]
		n := slices.IndexFunc(groups, func(g storedAs) bool { return g.Type == t })
		if n < 0 {
			n, groups = len(groups), append(groups, storedAs{Type: t})
		}
		groups[n].files = append(groups[n].files, i)
	}
	return groups
}

// settleDrift gives each column that drifts the common type of the files that have values in it: a
// writer that has seen only NULLs stores whichever type is its default. The other files must not be
// read for that column, since their type may have no cast to the table's.
func (m *merger) settleDrift(ctx context.Context, env format.Env) ([]emptyColumn, error) {
	var empty []emptyColumn
	for n := range m.columns {
		c := &m.columns[n]
		if c.stored.Kind == types.Null {
			continue
		}
		groups := m.storedTypes(n)
		if len(groups) == 1 && (c.profile.Values == 0 || c.profile.Type() == c.stored) {
			continue
		}

		var filled []storedAs
		for _, group := range groups {
			example, err := m.firstWithValues(ctx, env, n, group)
			if err != nil {
				return nil, err
			}
			if example >= 0 {
				filled = append(filled, storedAs{Type: group.Type, files: []int{example}})
				continue
			}
			for _, file := range group.files {
				empty = append(empty, emptyColumn{file: file, column: n})
			}
		}
		if len(filled) > 0 || c.profile.Values > 0 {
			m.unite(c, filled)
		}
	}
	return empty, nil
}

// unite gives a column the type that holds those of some files, and says what that costs.
func (m *merger) unite(c *foundColumn, groups []storedAs) {
	type typedFile struct {
		types.Type
		file string
	}
	var files []typedFile
	c.stored = types.Null.Type()
	for _, group := range groups {
		c.stored = CommonType(c.stored, group.Type)
		files = append(files, typedFile{group.Type, m.files[group.files[0]].Name})
	}
	if c.profile.Values > 0 {
		files = append(files, typedFile{c.profile.Type(), c.profile.First.File})
	}

	first := files[0]
	for _, s := range files {
		if s.Kind == types.Double {
			c.doublesIn = s.file
		}
		if clash, found := findClash(c.name, first.Type, s.Type); found {
			c.notice = fmt.Sprintf("column %q is text, as it is %s in %s and %s in %s; it sorts and compares as text",
				clash.path, clash.a, first.file, clash.b, s.file)
		}
	}
}

// clash is a column, or a part of one, that is text only because two files disagree on its type.
type clash struct {
	path string
	a, b types.Type
}

func findClash(path string, a, b types.Type) (_ clash, found bool) {
	switch {
	case a == b || a.Kind == types.Null || b.Kind == types.Null:
		return clash{}, false
	case CommonType(a, b).Kind == types.Text:
		return clash{path, a, b}, true
	case a.Kind == types.List || a.Kind == types.Map:
		return findClash(path+"[]", a.Element(), b.Element())
	}

	for _, field := range a.Fields() {
		i := slices.IndexFunc(b.Fields(), func(other types.Field) bool { return strings.EqualFold(other.Name, field.Name) })
		if i < 0 {
			continue
		}
		if inner, found := findClash(path+"."+field.Name, field.Type, b.Fields()[i].Type); found {
			return inner, true
		}
	}
	return clash{}, false
}

// firstWithValues returns the first of a group's files in which a column is not all NULL, or -1.
func (m *merger) firstWithValues(ctx context.Context, env format.Env, column int, group storedAs) (int, error) {
	for _, i := range group.files {
		f := &m.files[i]
		filled, err := hasValues(ctx, env, m.entry.request.readers[f.Reader], f, f.Places[column], group.Type)
		if filled || err != nil {
			return i, err
		}
	}
	return -1, nil
}

// hasValues reads a file's column of a stored type up to its first value. One that cannot be read is
// taken to have values, so that it fails only the queries that name it.
func hasValues(ctx context.Context, env format.Env, reader source.Reader, file *File, place int, stored types.Type) (bool, error) {
	origin := func(int) (int, types.Value) { return place, types.NullValue(stored) }
	request := &source.Request{
		Columns: []source.Column{{Field: types.Field{Type: stored}}}, Positions: []int{0},
		Files: []source.File{{Info: file.Info, Layout: file.Layout, Origin: origin}},
	}
	scan, err := reader.Scan(ctx, env.Quiet(), request)
	if err != nil {
		return false, err
	}

	found, err := findValue(ctx, scan.NewReader())
	if fault.KindOf(err) == fault.Data {
		found, err = true, nil
	}
	return found, errors.Join(err, scan.Close())
}

func findValue(ctx context.Context, r format.Reader) (bool, error) {
	for {
		if _, more, err := r.Claim(ctx); !more || err != nil {
			return false, err
		}
		for {
			b, err := r.Next()
			if err != nil {
				return false, err
			}
			if b == nil {
				break
			}
			nulls := b.Columns[0].Nulls
			if b.Len > 0 && (nulls == nil || slices.Contains(nulls[:b.Len], false)) {
				return true, nil
			}
		}
	}
}
