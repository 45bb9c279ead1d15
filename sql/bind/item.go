package bind

import (
	"cmp"
	"slices"
	"strings"

	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// item is one column of a select list: an expression, or a column that * stands for.
type item struct {
	name     string
	hasAlias bool
	at       token.Pos
	node     syntax.Expr
	column   *column
	// key is the key of GROUP BY that it is, if it was named as one.
	key expr.ColumnID
	// bound holds what it means in each place where it was used, by that place's steps.
	bound    []boundItem
	volatile bool
	// busy is set while it is bound, so that its alias cannot refer to itself.
	busy bool
}

type boundItem struct {
	steps *steps
	value *expr.Expr
}

func (k *block) listItems(nodes []syntax.Item) {
	for _, node := range nodes {
		switch node := node.(type) {
		case *syntax.Star:
			k.expandStar(node)
		case *syntax.Selected:
			k.listItem(node)
		default:
			k.unhandled(node)
		}
		if len(k.items) > syntax.MaxColumns {
			k.fail(node.Pos(), fault.New(fault.TooLarge, "the select list has more columns than the limit of 16,384"))
			return
		}
	}
}

func (k *block) listItem(node *syntax.Selected) {
	it := &item{name: node.Name.Text, hasAlias: node.Aliased, at: node.Name.At, node: node.Value}
	k.items = append(k.items, it)
	if it.hasAlias {
		if k.aliases == nil {
			k.aliases = map[string]*item{}
		}
		k.aliases[fold(it.name)] = it
	} else {
		it.name = cmp.Or(k.ownName(node.Value), it.name)
	}
}

// ownName returns the name of a column or of the last field in a.b.c, and "" for any other expression.
func (k *block) ownName(node syntax.Expr) string {
	switch node := syntax.Unparen(node).(type) {
	case *syntax.Column:
		if _, found := k.scope.search(node.Name); found != nil {
			return found[0].name
		}
		return node.Text
	case *syntax.Field:
		if isDotted(node) {
			return node.Name.Text
		}
	}
	return ""
}

// change is what a star does to one column: it gives it a new value or a new name, or else excludes it.
type change struct {
	value syntax.Expr
	name  string
}

func (k *block) expandStar(star *syntax.Star) {
	changes := map[*column]change{}
	for _, name := range star.Exclude {
		k.changeColumn(changes, star, name, change{})
	}
	for _, replace := range star.Replace {
		k.changeColumn(changes, star, replace.Column, change{value: replace.Value})
	}
	for _, rename := range star.Rename {
		k.changeColumn(changes, star, rename.Column, change{name: rename.To})
	}
	before := len(k.items)
	for _, c := range k.starColumns(star) {
		switch to, changed := changes[c]; {
		case to.value != nil:
			k.items = append(k.items, &item{name: c.name, at: star.At, node: to.value})
		case to.name != "":
			k.items = append(k.items, &item{name: to.name, at: star.At, column: c})
		case !changed && !c.hidden:
			k.items = append(k.items, &item{name: c.name, at: star.At, column: c})
		}
	}
	if len(k.items) == before && len(changes) == 0 {
		k.failf(star.At, "* needs a table in FROM")
	}
}

func (k *block) changeColumn(changes map[*column]change, star *syntax.Star, name syntax.Name, to change) {
	if name.Qualifier == "" {
		name.Qualifier = star.Qualifier
	}
	found := k.scope.find(name)
	if found == nil {
		k.unknownColumn(k.scope, &syntax.Column{Name: name}, nil)
	}
	for _, c := range found {
		if _, twice := changes[c]; twice {
			k.failf(name.At, "column %q is named twice after *", name.Text)
		}
		changes[c] = to
	}
}

func (k *block) starColumns(star *syntax.Star) []*column {
	if star.Qualifier == "" {
		return k.scope.columns.all
	}
	var names []string
	var columns []*column
	for _, t := range k.scope.tables {
		names = append(names, t.name)
		if strings.EqualFold(t.name, star.Qualifier) {
			columns = append(columns, t.columns.all...)
		}
	}
	if columns == nil {
		k.unknownQualifier(syntax.Name{Qualifier: star.Qualifier, At: star.At}, names)
	}
	return columns
}

// item binds an item in the present place. It is not lifted.
func (k *block) item(it *item) *expr.Expr {
	switch {
	case it.key != 0 && k.place.grouped:
		return k.columns.Ref(it.key)
	case it.column != nil:
		return k.own(it.column, it.at)
	}
	if i := slices.IndexFunc(it.bound, func(b boundItem) bool { return b.steps == k.place.steps }); i >= 0 {
		return it.bound[i].value
	}
	if it.volatile {
		return k.failf(it.at, "%q is random, so another clause cannot use its alias; select it in a subquery", it.name)
	}
	if !k.enter(it.at) {
		return null
	}
	defer k.leave()
	own := k.place
	own.aliasesFirst, it.busy = false, true
	var e *expr.Expr
	k.in(own, func() { e = k.expression(it.node) })
	it.busy = false
	if it.hasAlias && e.Volatile() {
		e, it.volatile = k.compute(e), true
	}
	if k.err == nil {
		it.bound = append(it.bound, boundItem{k.place.steps, e})
	}
	return e
}

// aliased binds a use of an item's alias.
func (k *block) aliased(it *item) *expr.Expr { return k.repeatable(k.item(it)) }
