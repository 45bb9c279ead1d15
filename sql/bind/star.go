package bind

import (
	"mrsql/internal/types"
	"mrsql/sql/syntax"
)

// change is what a star does to one column: it gives it a new value or a new name, or else excludes it.
type change struct {
	value syntax.Expr
	name  string
}

// starred is the columns that a star stands for.
type starred struct {
	columns []*column
	// find returns those that a name after the star means. It fails if there are none.
	find func(syntax.Name) []*column
	// whole is the struct whose fields they are, or nil for the columns of tables.
	whole syntax.Expr
}

// starItems returns the items that a star stands for.
func (k *block) starItems(star *syntax.Star) (items []*item) {
	all := k.starred(star)
	changes := k.starChanges(star, all)
	for _, c := range all.columns {
		it := &item{name: c.name, at: star.At, column: c}
		if all.whole != nil {
			it.column, it.node = nil, &syntax.Field{Value: all.whole, Name: syntax.Name{Text: c.name, At: star.At}}
		}
		switch to, changed := changes[c]; {
		case to.value != nil:
			it.column, it.node = nil, to.value
		case to.name != "":
			it.name = to.name
		case changed || c.hidden:
			continue
		}
		items = append(items, it)
	}
	if items == nil && len(changes) == 0 {
		k.failf(star.At, "* needs a table in FROM")
	}
	return items
}

func (k *block) starChanges(star *syntax.Star, all starred) map[*column]change {
	changes := map[*column]change{}
	note := func(name syntax.Name, to change) {
		for _, c := range all.find(name) {
			if _, twice := changes[c]; twice {
				k.failf(name.At, "column %q is named twice after *", name.Text)
			}
			changes[c] = to
		}
	}

	for _, name := range star.Exclude {
		note(name, change{})
	}
	for _, replace := range star.Replace {
		note(replace.Column, change{value: replace.Value})
	}
	for _, rename := range star.Rename {
		note(rename.Column, change{name: rename.To})
	}
	return changes
}

// starred resolves what stands before a star. A table's name wins over a struct's.
func (k *block) starred(star *syntax.Star) starred {
	if star.Of == nil {
		return starred{columns: k.scope.columns.all, find: k.columnsAfterStar("")}
	}
	name, ok := star.Of.(*syntax.Column)
	if !ok || name.Qualifier != "" {
		return k.starredFields(star.Of)
	}

	columns := k.scope.columnsOfTable(name.Text)
	if columns == nil && k.isValue(name.Text, name.At) {
		return k.starredFields(star.Of)
	}
	if columns == nil {
		k.unknownQualifier(syntax.Name{Qualifier: name.Text, At: star.At}, k.scope.tableNames())
	}
	return starred{columns: columns, find: k.columnsAfterStar(name.Text)}
}

func (k *block) columnsAfterStar(table string) func(syntax.Name) []*column {
	return func(name syntax.Name) []*column {
		if name.Qualifier == "" {
			name.Qualifier = table
		}
		found := k.scope.find(name)
		if found == nil {
			k.unknownColumn(k.scope, &syntax.Column{Name: name}, nil)
		}
		return found
	}
}

func (k *block) starredFields(whole syntax.Expr) starred {
	t := k.expression(whole).Type.Opened()
	if t.Kind != types.Struct || t.IsRow() {
		k.mistyped(whole.Pos(), "%s.* needs a table, or a struct with named fields, and %[1]s is %s", spellPath(whole), t)
	}

	fields := &columnList{}
	for _, field := range t.Fields() {
		fields.all = append(fields.all, &column{name: field.Name})
	}
	find := func(name syntax.Name) []*column {
		found := fields.find(name.Text)
		if found == nil {
			k.unknownField(name.At, whole, name.Text, t)
		}
		return found
	}
	return starred{columns: fields.all, find: find, whole: whole}
}
