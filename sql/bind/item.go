package bind

import (
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/sql/tidb"
	"mrsql/sql/token"
)

// item is one column of a select list: an expression, or a column that * stands for.
type item struct {
	name     string
	hasAlias bool
	at       token.Pos
	node     ast.ExprNode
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

func (k *block) listItems(fields []*ast.SelectField) {
	for _, field := range fields {
		if mark, markers := k.text.Marker(field.Expr); mark.Role == tidb.Star {
			k.expandStar(mark, markers)
		} else {
			k.listItem(field.Expr, k.text.Mark(field.AsName))
		}
		if len(k.items) > MaxColumns {
			k.fail(k.start(field.Expr), fault.New(fault.TooLarge, "the select list has more columns than the limit of 16,384"))
			return
		}
	}
}

func (k *block) listItem(node ast.ExprNode, mark *tidb.Mark) {
	it := &item{name: mark.Text, hasAlias: mark.Has(tidb.Aliased), at: mark.At, node: node}
	k.items = append(k.items, it)
	if it.hasAlias {
		if k.aliases == nil {
			k.aliases = map[string]*item{}
		}
		k.aliases[fold(it.name)] = it
	} else if name, _ := k.text.Marker(bare(node)); name.Role == tidb.Column {
		it.name = name.Text
		if _, found := k.scope.search(name.Name); found != nil {
			it.name = found[0].name
		}
	}
}

// change is what a star does to one column: it gives it a new value or a new name, or else excludes it.
type change struct {
	value ast.ExprNode
	name  string
}

func (k *block) expandStar(star *tidb.Mark, markers []ast.ExprNode) {
	changes := map[*column]change{}
	for _, name := range star.Names {
		k.changeColumn(changes, star, name, change{})
	}
	for _, marker := range markers {
		if mark, value := k.text.Marker(marker); mark.Role == tidb.Rename {
			k.changeColumn(changes, star, mark.Name, change{name: mark.Names[0].Text})
		} else {
			k.changeColumn(changes, star, mark.Name, change{value: value[0]})
		}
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

func (k *block) changeColumn(changes map[*column]change, star *tidb.Mark, name tidb.Name, to change) {
	if name.Qualifier == "" {
		name.Qualifier = star.Qualifier
	}
	found := k.scope.find(name)
	if found == nil {
		k.unknownColumn(k.scope, &tidb.Mark{Name: name}, nil)
	}
	for _, c := range found {
		if _, twice := changes[c]; twice {
			k.failf(name.At, "column %q is named twice after *", name.Text)
		}
		changes[c] = to
	}
}

func (k *block) starColumns(star *tidb.Mark) []*column {
	if star.Qualifier == "" {
		return k.scope.columns.all
	}
	var names []string
	var columns []*column
	for _, t := range k.scope.tables {
		if names = append(names, t.name); strings.EqualFold(t.name, star.Qualifier) {
			columns = append(columns, t.columns.all...)
		}
	}
	if columns == nil {
		k.unknownQualifier(star.Name, names)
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
	if it.busy = false; it.hasAlias && e.Volatile() {
		e, it.volatile = k.compute(e), true
	}
	if k.err == nil {
		it.bound = append(it.bound, boundItem{k.place.steps, e})
	}
	return e
}

// aliased binds a use of an item's alias.
func (k *block) aliased(it *item) *expr.Expr { return k.repeatable(k.item(it)) }
