package bind

import (
	"slices"
	"strconv"
	"strings"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
)

// column is a column that a name can refer to.
type column struct {
	name string
	// table is the name of its table, as the query spells it; a subquery may have none.
	table string
	// id is 0 until a column of scan is first used.
	id       expr.ColumnID
	scan     *logical.Scan
	position int
	// hidden columns are left out of *. Those of a scan also give way to others of their name.
	hidden bool
}

func (c *column) givesWay() bool { return c.hidden && c.scan != nil }

// idOf returns a column's ID, adding it to its scan at its first use.
func (b *binder) idOf(c *column) expr.ColumnID {
	if c.id == 0 {
		field := c.scan.Table.Columns[c.position].Field
		c.id = b.columns.Add(field.Name, field.Type)
		c.scan.Positions, c.scan.IDs = append(c.scan.Positions, c.position), append(c.scan.IDs, c.id)
		b.origins[c.id] = &origin{scan: c.scan, position: c.position}
	}
	return c.id
}

// columnList is columns in their order, to be found by name.
type columnList struct {
	all []*column
	// index is built once the searches without it have compared more names than building it does.
	index    map[string][]*column
	compared int
}

const comparedBeforeIndex = 2048

// find returns the columns of a name, without those that give way if there are others.
func (l *columnList) find(name string) []*column {
	var found []*column
	l.compared += len(l.all)
	if l.compared < comparedBeforeIndex+4*len(l.all) {
		for _, c := range l.all {
			if strings.EqualFold(c.name, name) {
				found = append(found, c)
			}
		}
	} else {
		found = l.indexed()[fold(name)]
	}
	if len(found) > 1 && slices.ContainsFunc(found, func(c *column) bool { return !c.givesWay() }) {
		return slices.DeleteFunc(slices.Clone(found), (*column).givesWay)
	}
	return found
}

func (l *columnList) indexed() map[string][]*column {
	if l.index == nil {
		l.index = make(map[string][]*column, len(l.all))
		for _, c := range l.all {
			l.index[fold(c.name)] = append(l.index[fold(c.name)], c)
		}
	}
	return l.index
}

func (l *columnList) names() []string {
	names := make([]string, len(l.all))
	for i, c := range l.all {
		names[i] = c.name
	}
	return names
}

// table is a table of FROM, under the name by which the query knows it.
type table struct {
	name    string
	columns *columnList
}

// relation is a part of FROM: its rows, and the names for their columns.
type relation struct {
	node logical.Node
	// columns are those of * and of bare names; a column of USING is there once.
	columns *columnList
	tables  []table
}

func oneRow() *logical.Values { return &logical.Values{Rows: [][]*expr.Expr{{}}} }

// scope is one level of names: the columns of a relation, or one WITH query.
type scope struct {
	parent *scope
	relation
	with *namedQuery
	// isWall is set around the body of a macro, where the search for a column or an alias of a table ends.
	isWall bool
	// block is the select that has the relation as its FROM. The left side of a join has none.
	block *block
	// visits counts the names that inner queries found here or further out, and used lists the
	// columns that they found here.
	visits int
	used   []expr.ColumnID
}

// find returns the columns that a name may mean in this scope alone.
func (s *scope) find(name syntax.Name) []*column {
	if s.columns == nil {
		return nil
	}
	if name.Qualifier == "" {
		return s.columns.find(name.Text)
	}
	var found []*column
	for _, t := range s.tables {
		if strings.EqualFold(t.name, name.Qualifier) {
			found = append(found, t.columns.find(name.Text)...)
		}
	}
	return found
}

// columnsOfTable returns the columns of the tables of a name in this scope alone.
func (s *scope) columnsOfTable(name string) (columns []*column) {
	for _, t := range s.tables {
		if strings.EqualFold(t.name, name) {
			columns = append(columns, t.columns.all...)
		}
	}
	return columns
}

func (s *scope) tableNames() []string {
	names := make([]string, len(s.tables))
	for i, t := range s.tables {
		names[i] = t.name
	}
	return names
}

// outward returns the next scope whose columns s can see, or nil.
func (s *scope) outward() *scope {
	if s.isWall {
		return nil
	}
	return s.parent
}

// searchTable returns the innermost scope that has a table of the name, or nil.
func (s *scope) searchTable(name string) *scope {
	for s != nil && s.columnsOfTable(name) == nil {
		s = s.outward()
	}
	return s
}

// home returns the scope that a name takes its value from, as a column, a struct's field or a whole table; or nil.
func (s *scope) home(name syntax.Name) *scope {
	owner, _ := s.search(name)
	switch {
	case owner != nil:
		return owner
	case name.Qualifier == "":
		return s.searchTable(name.Text)
	default:
		owner, _ = s.search(syntax.Name{Text: name.Qualifier})
		return owner
	}
}

// search returns the innermost scope that has the name, with its columns of that name.
func (s *scope) search(name syntax.Name) (*scope, []*column) {
	for ; s != nil; s = s.outward() {
		if found := s.find(name); found != nil {
			return s, found
		}
	}
	return nil, nil
}

// visit records that something in s, or within it, depends on the outer scope target.
func (s *scope) visit(target *scope) {
	for ; s != target; s = s.parent {
		s.visits++
	}
	target.visits++
}

// only returns the one column that a name means.
func (b *binder) only(name syntax.Name, found []*column) *column {
	if len(found) > 1 {
		first, second := found[0], found[1]
		if isUnnamed(first.table) || isUnnamed(second.table) || strings.EqualFold(first.table, second.table) {
			b.failf(name.At, "column %q is ambiguous; give each table its own alias, and write alias.%s", name.Text, first.name)
		}
		b.failf(name.At, "column %q is ambiguous; write %s.%s or %s.%s", name.Text, first.table, first.name, second.table, second.name)
	}
	return found[0]
}

func isUnnamed(table string) bool {
	return table == "" || strings.HasPrefix(table, syntax.UnnamedSubquery)
}

// rename gives the leading columns new names, and makes all distinct: a second a becomes a_1.
func (b *binder) rename(names []string, leading []syntax.Name) []string {
	if len(leading) > len(names) {
		b.failf(leading[len(names)].At, "%d names are given for %d columns", len(leading), len(names))
		return names
	}
	renamed := slices.Clone(names)
	for i, name := range leading {
		renamed[i] = name.Text
	}
	repeats := make(map[string]int, len(names))
	for i, name := range renamed {
		for key := fold(name); repeats[fold(renamed[i])] > 0; repeats[key]++ {
			renamed[i] = name + "_" + strconv.Itoa(repeats[key])
		}
		repeats[fold(renamed[i])]++
	}
	return renamed
}
