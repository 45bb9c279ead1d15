package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// A column drifts when its files store it as different types.

// storedAs is the files, by number, that store a column as one type.
type storedAs struct {
	types.Type
	files []int
}

// vacancy is a column of a file that has only NULLs in it.
type vacancy struct{ file, column int }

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
func (m *merger) settleDrift(ctx context.Context, env format.Env) ([]vacancy, error) {
	var vacancies []vacancy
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
			witness, err := m.firstWithValues(ctx, env, n, group)
			if err != nil {
				return nil, err
			}
			if witness >= 0 {
				filled = append(filled, storedAs{Type: group.Type, files: []int{witness}})
				continue
			}
			for _, file := range group.files {
				vacancies = append(vacancies, vacancy{file: file, column: n})
			}
		}
		if len(filled) > 0 || c.profile.Values > 0 {
			m.unite(c, filled)
		}
	}
	return vacancies, nil
}

// unite gives a column the type that holds those of some files, and says what that costs.
func (m *merger) unite(c *foundColumn, groups []storedAs) {
	type source struct {
		types.Type
		file string
	}
	var sources []source
	c.stored = types.Null.Type()
	for _, group := range groups {
		c.stored = CommonType(c.stored, group.Type)
		sources = append(sources, source{group.Type, m.files[group.files[0]].Name})
	}
	if c.profile.Values > 0 {
		sources = append(sources, source{c.profile.Type(), c.profile.First.File})
	}

	first := sources[0]
	for _, s := range sources {
		if s.Kind == types.Double {
			c.doublesIn = s.file
		}
		if s.Type != first.Type && CommonType(first.Type, s.Type).Kind == types.Text {
			c.notice = fmt.Sprintf("column %q is text, as it is %s in %s and %s in %s; it sorts and compares as text",
				c.name, first.Type, first.file, s.Type, s.file)
		}
	}
}

// firstWithValues returns the first of a group's files in which a column is not all NULL, or -1.
func (m *merger) firstWithValues(ctx context.Context, env format.Env, column int, group storedAs) (int, error) {
	for _, i := range group.files {
		filled, err := hasValues(ctx, env, m.files[i], m.files[i].Places[column], group.Type)
		if filled || err != nil {
			return i, err
		}
	}
	return -1, nil
}

// hasValues reads a file's column of a stored type up to its first value. One that cannot be read is
// taken to have values, so that it fails only the queries that name it.
func hasValues(ctx context.Context, env format.Env, file File, place int, stored types.Type) (bool, error) {
	file.Places = []int{place}
	filename := Column{Hidden: true, PerFile: true}
	table := &Table{Reader: file.Reader, Files: []File{file}, Columns: []Column{{Field: types.Field{Type: stored}}, filename}}
	env.Notify = func(string) {}
	scan, err := formatByReader(file.Reader).scan(ctx, env, table, []int{0})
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

// roundingCheck returns the test that a file's integers or decimals must pass to be read as the column,
// or nil if there is none.
func (c *Column) roundingCheck() func(*vector.Vector) error {
	if c.DoublesIn == "" {
		return nil
	}
	const safe = 1e15 // Any 15 digits come back from a double.
	toDouble := function.Conversion{From: types.Text.Type(), To: types.Double.Type(), Exact: true}

	return func(v *vector.Vector) error {
		if v.Type.Kind != types.Int && v.Type.Kind != types.Decimal {
			return nil
		}
		for i, word := range v.Words {
			if v.IsNull(i) || -safe < word && word < safe && (v.High == nil || v.Int128(i).IsInt64()) {
				continue
			}
			digits := v.Value(i).String()
			if _, err := toDouble.Value(types.TextValue(digits)); err != nil {
				return fault.New(fault.Data, "%s would be rounded, as the column is DOUBLE in %s; "+
					"say which type is meant, as in read_parquet(…, types = {'%s': '%s'})",
					digits, c.DoublesIn, c.Name, types.DecimalOf(types.MaxDigits, max(int(v.Type.Scale), 9)))
			}
		}
		return nil
	}
}
