package bind

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// step is a node whose first input is still to be set.
type step struct {
	node logical.Node
	// uses lists the columns that it needs from that input, and defines the one that it is there for.
	uses    []expr.ColumnID
	defines expr.ColumnID
}

type steps []step

func (s steps) over(input logical.Node) logical.Node {
	for _, step := range s {
		*step.node.Inputs()[0] = input
		input = step.node
	}
	return input
}

// place is where in a select an expression stands, which decides what it may hold.
type place struct {
	// clause names the place in messages.
	clause string
	steps  *steps
	// grouped places come after GROUP BY, and may hold aggregates.
	grouped bool
	windows bool
	// unnests takes the calls that make rows, or is nil where none may stand.
	unnests *unnesting
	// aliasesFirst places take a select alias before a column of an outer query, or one that is not grouped.
	aliasesFirst bool
}

// block is one select, or a lone expression such as an ON, while it is bound. Its nodes will be, from
// the bottom: FROM, rows, keyUnnests, the Aggregate, groups, the Windows, results, itemUnnests, output.
type block struct {
	*binder
	scope *scope
	place place
	// parameters are those of the lambdas around the expression being bound, the innermost last.
	parameters []parameter
	// guard, if not nil, is true for the rows that the expression being bound is for. Its steps must spare the others.
	guard *expr.Expr

	rows, groups, results steps

	items []*item
	// aliases holds the items that have one, by that name.
	aliases map[string]*item
	// foreign holds the columns of outer queries that the block uses.
	foreign map[expr.ColumnID]bool

	grouping
	windowing
	// keyUnnests are those of GROUP BY, and itemUnnests those of the select list.
	keyUnnests, itemUnnests unnesting
	output                  []logical.Assignment
}

func (b *binder) newBlock(from relation, parent *scope, clause string) *block {
	k := &block{binder: b, scope: &scope{parent: parent, relation: from}}
	k.scope.block = k
	k.place = k.beforeGrouping(clause)
	return k
}

func (k *block) beforeGrouping(clause string) place { return place{clause: clause, steps: &k.rows} }

// in runs bind with expressions standing in another place.
func (k *block) in(p place, bind func()) {
	outer := k.place
	k.place = p
	bind()
	k.place = outer
}

// add makes a step for the present place.
func (k *block) add(s step) {
	for _, u := range []*unnesting{&k.itemUnnests, &k.keyUnnests} {
		if u.feeds(s) {
			u.add(s)
			return
		}
	}
	*k.place.steps = append(*k.place.steps, s)
}

func (k *block) filter(condition *expr.Expr) {
	*k.place.steps = append(*k.place.steps, step{node: &logical.Filter{Condition: k.lift(condition)}})
}

// isOwn reports whether e is a column of the block's own rows.
func (k *block) isOwn(e *expr.Expr) bool { return e.Op == expr.Column && !k.foreign[e.Column] }

// compute returns a column that holds e, from a step of its own.
func (k *block) compute(e *expr.Expr) *expr.Expr {
	e = k.lift(e)
	if k.guard != nil {
		e = k.choice(0, k.guard, e, null)
	}
	if k.isOwn(e) {
		return e
	}
	id := k.define(k.describe(e), e)
	k.add(step{node: &logical.Project{Columns: []logical.Assignment{{ID: id, Expr: e}}}, uses: e.Columns(nil), defines: id})
	return k.columns.Ref(id)
}

// forSubquery returns e as a subquery is given it, which is NULL in the rows that the guard spares.
func (k *block) forSubquery(e *expr.Expr) *expr.Expr {
	if k.guard == nil || e.Op == expr.Const {
		return k.lift(e)
	}
	return k.compute(e)
}

// maxRepeated is the size, in nodes, of the largest expression that is written out at each of several
// uses. Without a bound, BETWEEN within BETWEEN would double the tree at each level.
const maxRepeated = 256

// repeatable returns an expression with e's value that can be used more than once.
func (k *block) repeatable(e *expr.Expr) *expr.Expr {
	if k.inLambda() {
		return k.repeatableInLambda(e)
	}
	if size(e, maxRepeated) >= maxRepeated || e.Volatile() {
		return k.compute(e)
	}
	return e
}

// size counts the nodes of e, up to limit.
func size(e *expr.Expr, limit int) int {
	n := 1
	for _, arg := range e.Args {
		if n >= limit {
			break
		}
		n += size(arg, limit-n)
	}
	return n
}

// maxDescribed is the size of the largest expression that serves as its column's name in plans.
const maxDescribed = 16

// describe names, for plans, a column that the user did not name.
func (b *binder) describe(e *expr.Expr) string {
	if size(e, maxDescribed) >= maxDescribed {
		return "expression"
	}
	return e.Format(func(id expr.ColumnID) string { return b.columns.Fields[id].Name })
}

// emit returns the column of the block's last Project that holds e, which is lifted.
func (k *block) emit(name string, e *expr.Expr) expr.ColumnID {
	if k.isOwn(e) {
		return e.Column
	}
	id := k.define(name, e)
	k.output = append(k.output, logical.Assignment{ID: id, Expr: e})
	return id
}

// assemble stacks the block's nodes.
func (k *block) assemble() logical.Node {
	node := k.groups.over(k.aggregateOver(k.keyUnnests.over(k.rows.over(k.scope.node))))
	for _, w := range k.windows {
		w.Input, node = node, w
	}
	k.drawAfterUnnest()
	node = k.itemUnnests.over(k.results.over(node))
	if k.output != nil {
		node = &logical.Project{Input: node, Columns: k.output}
	}
	return node
}

// reference binds a name: to a column of FROM, a select alias, or a column of an outer query.
func (k *block) reference(name *syntax.Column) *expr.Expr {
	if e := k.parameterReference(name); e != nil {
		return e
	}
	if e := k.macroReference(name); e != nil {
		return e
	}
	owner, found := k.scope.search(name.Name)
	if alias := k.aliases[fold(name.Text)]; name.Qualifier == "" && alias != nil && !alias.busy && k.prefersAlias(owner, found) {
		return k.aliased(alias)
	}
	if owner == nil {
		return k.unboundName(name)
	}
	return k.columnOf(owner, k.only(name.Name, found), name.At)
}

// columnOf refers to a column of the scope owner.
func (k *block) columnOf(owner *scope, c *column, at token.Pos) *expr.Expr {
	id := k.idOf(c)
	k.mention(id)
	if owner == k.scope {
		return k.own(c, at)
	}
	if owner.block == nil {
		return k.borrow(owner, k.columns.Ref(id))
	}
	return k.borrow(owner, owner.block.forSubquery(owner.block.own(c, at)))
}

func (k *block) prefersAlias(owner *scope, found []*column) bool {
	if owner != k.scope {
		return owner == nil || k.place.aliasesFirst
	}
	if !k.place.aliasesFirst || !k.place.grouped {
		return len(found) > 1 && k.place.aliasesFirst
	}
	return len(found) > 1 || k.aggregates() && k.keyOf(found[0].id) == 0
}

// clockWords are the functions that are called without parentheses, where no column has their name.
var clockWords = []string{"current_date", "current_time", "localtime", "current_timestamp", "localtimestamp"}

func (k *block) unboundName(name *syntax.Column) *expr.Expr {
	if function := fold(name.Text); slices.Contains(clockWords, function) && name.Qualifier == "" && !name.DoubleQuoted {
		return k.call(name.At, function)
	}
	if name.Qualifier != "" && k.isValue(name.Qualifier, name.At) {
		whole := &syntax.Column{Name: syntax.Name{Text: name.Qualifier, At: name.At}}
		return k.fieldOf(&syntax.Field{Value: whole, Name: syntax.Name{Text: name.Text, At: name.At}})
	}
	if owner := k.scope.searchTable(name.Text); owner != nil && name.Qualifier == "" {
		return k.wholeRow(owner, name.Name)
	}
	if e := k.outerAlias(name); e != nil {
		return e
	}
	var aliases []string
	for _, it := range k.items {
		if it.hasAlias && !it.busy {
			aliases = append(aliases, it.name)
		}
	}
	return k.unknownColumn(k.scope, name, aliases)
}

// outerAlias binds a name to a select alias of an outer query, or returns nil if none has it.
func (k *block) outerAlias(name *syntax.Column) *expr.Expr {
	for s := k.scope.parent; s != nil && name.Qualifier == ""; s = s.parent {
		if s.block == nil {
			continue
		}
		alias := s.block.aliases[fold(name.Text)]
		if alias != nil && !alias.busy {
			return k.borrow(s, s.block.compute(s.block.aliased(alias)))
		}
	}
	return nil
}

// own refers to a column of the block's FROM.
func (k *block) own(c *column, at token.Pos) *expr.Expr {
	id := k.idOf(c)
	if k.place.grouped {
		k.noteUngrouped(id, syntax.Name{Text: c.name, At: at})
	}
	return k.columns.Ref(id)
}

// borrow records that the block uses e, a column of the outer scope owner.
func (k *block) borrow(owner *scope, e *expr.Expr) *expr.Expr {
	k.scope.parent.visit(owner)
	owner.used = append(owner.used, e.Column)
	if k.foreign == nil {
		k.foreign = map[expr.ColumnID]bool{}
	}
	k.foreign[e.Column] = true
	return e
}
