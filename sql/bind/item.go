package bind

import (
	"cmp"
	"slices"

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
	// text is the expression as it was typed.
	text string
	// key is the key of GROUP BY that it is, if it was named as one.
	key expr.ColumnID
	// output is its column in the result, unless it is spread over several.
	output expr.ColumnID
	spread spread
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
			k.items = append(k.items, k.starItems(node)...)
		case *syntax.Selected:
			k.listRepetitions(node)
		default:
			k.unhandled(node)
		}
		k.limitWidth(node.Pos(), len(k.items))
		if k.err != nil {
			return
		}
	}
}

func (b *binder) limitWidth(at token.Pos, columns int) {
	if columns > syntax.MaxColumns {
		b.fail(at, fault.New(fault.TooLarge, "the select list has more columns than the limit of 16,384"))
	}
}

func (k *block) listItem(node *syntax.Selected) {
	it := &item{name: node.Name.Text, hasAlias: node.Aliased, at: node.Name.At, node: node.Value, text: node.Text}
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
	k.in(own, func() { e = k.itemValue(it) })
	it.busy = false
	if it.hasAlias && e.Volatile() {
		e, it.volatile = k.compute(e), true
	}
	if k.err == nil {
		it.bound = append(it.bound, boundItem{k.place.steps, e})
	}
	return e
}

// itemValue binds an item's expression. Only an unnest that is the whole item may spread a struct.
func (k *block) itemValue(it *item) *expr.Expr {
	call, ok := syntax.Unparen(it.node).(*syntax.Call)
	if !ok || !isUnnest(*call) || k.place.unnests != &k.itemUnnests {
		return k.expression(it.node)
	}
	var e *expr.Expr
	e, it.spread = k.unnest(*call)
	return e
}

// aliased binds a use of an item's alias.
func (k *block) aliased(it *item) *expr.Expr {
	// An item has one value for the row, also where a lambda names it.
	parameters := k.parameters
	k.parameters = nil
	e := k.repeatable(k.item(it))
	k.parameters = parameters
	return e
}
