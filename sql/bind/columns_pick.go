package bind

import (
	"regexp"
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// chosenColumns returns the columns of COLUMNS(…), in the order of FROM. It fails if there are none.
func (k *block) chosenColumns(node *syntax.Columns) []repetition {
	columns := k.starColumns(node.Star)
	if node.Pick != nil {
		columns = k.picked(node.Pick, columns)
	}
	if len(columns) == 0 {
		k.failf(node.Pos(), "no column matches")
	}
	return columns
}

func (k *block) starColumns(star *syntax.Star) (columns []repetition) {
	if k.err != nil {
		return nil
	}
	for _, it := range k.starItems(star) {
		node := it.node
		if it.column != nil {
			node = k.spelledColumn(it.column, it.at)
		}
		columns = append(columns, repetition{node: node, name: it.name})
	}
	k.spend(star.At, len(columns))
	return columns
}

// spelledColumn returns a name for a column of FROM. It has its table if it can, so that no alias or parameter hides it.
func (k *block) spelledColumn(c *column, at token.Pos) syntax.Expr {
	name := syntax.Name{Qualifier: c.table, Text: c.name, At: at}
	if !slices.Contains(k.scope.find(name), c) {
		name.Qualifier = ""
	}
	return &syntax.Column{Name: name}
}

func (k *block) picked(pick syntax.Expr, columns []repetition) []repetition {
	at := pick.Pos()
	if _, ok := pick.(*syntax.Lambda); ok {
		pick = &syntax.Call{At: at, Name: function.ListFilter, Args: []syntax.Expr{listOfNames(at, columns), pick}}
	}
	value := k.pickValue(pick)
	switch {
	case k.err != nil:
		return nil
	case !value.Null && value.Type.Kind == types.Text:
		return k.matching(at, value.Text, columns)
	case !value.Null && value.Type.Kind == types.List:
		return k.listed(at, value, columns)
	}
	k.failf(at, "COLUMNS(…) takes a star, a regular expression, a list of names or a lambda")
	return nil
}

// pickValue computes the argument of COLUMNS(…). A list comes back as one of text.
func (k *block) pickValue(pick syntax.Expr) types.Value {
	at := pick.Pos()
	pick = syntax.Substitute(pick, func(part syntax.Expr) []syntax.Expr {
		names, ok := part.(*syntax.StarNames)
		if !ok {
			return nil
		}
		return []syntax.Expr{listOfNames(names.Pos(), k.starColumns(names.Star))}
	})

	e := k.newBlock(relation{}, nil, "COLUMNS(…)").expression(pick)
	if e.Type.Opened().Kind == types.List {
		e = k.cast(at, e, types.ListOf(types.Text.Type()))
	}
	if len(e.Columns(nil)) > 0 {
		k.failf(at, "COLUMNS(…) takes a constant; a subquery there is not supported")
	}
	if k.err != nil {
		return types.Value{}
	}
	value, err := expr.Evaluate(e)
	if err != nil {
		k.fail(at, err)
	}
	return value
}

func listOfNames(at token.Pos, columns []repetition) syntax.Expr {
	list := &syntax.Call{At: at, Name: "list_value"}
	for _, c := range columns {
		list.Args = append(list.Args, &syntax.String{At: at, Text: c.name})
	}
	return list
}

// matching returns the columns that have a match of a regular expression in their names.
func (b *binder) matching(at token.Pos, pattern string, columns []repetition) (found []repetition) {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		b.failf(at, "%v", err)
		return nil
	}
	for _, c := range columns {
		match := compiled.FindStringSubmatch(c.name)
		if match != nil {
			c.groups = match[1:]
			found = append(found, c)
		}
	}
	return found
}

// listed returns the columns that a list names. Each name must be a column's.
func (b *binder) listed(at token.Pos, list types.Value, columns []repetition) []repetition {
	var names []string
	known, wanted := map[string]bool{}, map[string]bool{}
	for _, c := range columns {
		names = append(names, c.name)
		known[fold(c.name)] = true
	}
	for element := range list.Type.Elements([]byte(list.Text)) {
		name := string(element.Bytes)
		switch {
		case element.Null:
			b.failf(at, "the list of COLUMNS(…) holds a NULL")
		case !known[fold(name)] && b.err == nil:
			b.failf(at, "unknown column %q%s", name, fault.Suggest(name, names))
		}
		wanted[fold(name)] = true
	}
	return slices.DeleteFunc(columns, func(c repetition) bool { return !wanted[fold(c.name)] })
}
