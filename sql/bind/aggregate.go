package bind

import (
	"cmp"
	"slices"
	"strings"

	"mrsql/internal/expr"
	"mrsql/internal/function"
	"mrsql/internal/function/aggregate"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// aggregate binds an aggregate call in the block that it belongs to.
func (k *block) aggregate(c syntax.Call) *expr.Expr {
	if owner := k.ownerOf(c); owner != k.scope {
		e := owner.block.aggregate(c)
		if k.err != nil {
			return null
		}
		return k.borrow(owner, e)
	}
	if !k.place.grouped {
		return k.misplaced(c, "an aggregate")
	}
	var call logical.AggregateCall
	k.in(k.beforeGrouping("another aggregate"), func() { call = k.aggregateCall(c, k.expression) })
	k.refuseAggregateOfArguments(c, call)
	return k.columns.Ref(k.addCall(call))
}

// misplaced fails for a call that the present place cannot hold.
func (k *block) misplaced(c syntax.Call, what string) *expr.Expr {
	k.notAKey = k.err == nil
	advice := ""
	switch {
	case syntax.IsGenerator(c.Name):
		advice = "; put it in FROM, as in FROM t, unnest(list) AS u(x)"
	case k.place.clause != "WHERE":
	case c.Over != nil:
		advice = "; use QUALIFY"
	case function.ClassOf(c.Name) == function.Aggregate:
		advice = "; use HAVING"
	}
	return k.failf(c.At, "%s is %s, which cannot stand in %s%s", c.Name, what, k.place.clause, advice)
}

// ownerOf returns the scope whose rows an aggregate runs over: the innermost that its columns come from.
func (k *block) ownerOf(c syntax.Call) *scope {
	if k.scope.parent == nil || c.HasSelect || k.inBody() {
		return k.scope
	}
	owners := map[*scope]bool{}
	for _, column := range c.Columns {
		if k.isMacroParameter(cmp.Or(column.Qualifier, column.Text)) {
			return k.scope
		}
		owners[cmp.Or(k.scope.home(column.Name), k.scope)] = true
	}
	for s := k.scope; s != nil; s = s.parent {
		if owners[s] && s.block == nil {
			k.failf(c.At, "%s has only columns of an earlier table of FROM, which is not supported", c.Name)
		} else if owners[s] {
			return s
		}
	}
	return k.scope
}

// aggregateCall resolves an aggregate, with its parts bound by value. It sets no ID.
func (k *block) aggregateCall(c syntax.Call, value func(syntax.Expr) *expr.Expr) logical.AggregateCall {
	if c.Star && (c.Name != "count" || c.Distinct) {
		k.failf(c.At, "only count(*) takes *, and without DISTINCT")
	}
	args := make([]*expr.Expr, len(c.Args))
	for i, node := range c.Args {
		if row := rowOf(node); len(row) > 1 && comparesOnly(c, i) {
			args[i] = k.rowKey(row, value, c.Name != "count")
		} else {
			args[i] = value(node)
		}
	}
	var order []*expr.Expr
	for _, key := range c.OrderBy {
		node := k.sortValue(key)
		k.refuseConstantKey(node)
		order = append(order, value(node), text(function.SpellOrder(orderOf(key))))
	}
	var filter *expr.Expr
	if c.Filter != nil {
		filter = k.cast(c.Filter.Pos(), value(c.Filter), types.Bool.Type())
		k.hideStrays(c.At, filter, args)
		k.hideStrays(c.At, filter, order)
	}

	call := k.resolve(c.At, c.Name, args, order)
	if strings.HasPrefix(c.Name, "quantile_") && len(c.OrderBy) == 1 && c.OrderBy[0].Descending {
		call.Function.Descend()
	}
	call.Filter = filter
	call.Distinct = c.Distinct && !call.Function.IgnoresDuplicates()
	if call.Distinct && call.Function.Ordered {
		k.checkDistinctOrder(c, args, order)
	}
	return call
}

// comparesOnly reports whether an aggregate does nothing with an argument but compare it, so that it can be a row.
func comparesOnly(c syntax.Call, arg int) bool {
	switch c.Name {
	case "count":
		return c.Distinct
	case "arg_min", "argmin", "min_by", "arg_max", "argmax", "max_by":
		return arg == 1
	}
	return false
}

// rowKey returns a value that compares as a row does, with NULLs last. Like the row, it is never NULL.
func (k *block) rowKey(row []syntax.Expr, value func(syntax.Expr) *expr.Expr, ranked bool) *expr.Expr {
	var args []*expr.Expr
	for _, node := range row {
		e := value(node)
		if ranked {
			e = k.rank(node.Pos(), e)
		}
		args = append(args, k.collationKey(node.Pos(), e), text("asc"))
	}
	return k.call(row[0].Pos(), "create_sort_key", args...)
}

// checkDistinctOrder makes sure that equal values have equal sort keys.
func (k *block) checkDistinctOrder(c syntax.Call, args, order []*expr.Expr) {
	for i := 0; i < len(order); i += 2 {
		if !slices.ContainsFunc(args, func(arg *expr.Expr) bool { return expr.Equal(arg, order[i]) }) {
			k.failf(c.At, "with DISTINCT, %s can be ordered only by its own argument", c.Name)
		}
	}
}

// resolve makes the call of an aggregate function. order holds the arguments of create_sort_key.
func (b *binder) resolve(at token.Pos, name string, args, order []*expr.Expr) logical.AggregateCall {
	name, args = b.collatedAggregate(at, name, args)
	if strings.HasPrefix(name, "histogram") && len(args) == 2 {
		args = b.binArguments(at, args[0], args[1])
	}
	if slices.ContainsFunc(args, holdsReading) {
		name, args = b.aggregateByValue(at, name, args)
	}
	order = slices.Clone(order)
	for i, key := range order {
		order[i] = b.rank(at, key)
	}

	f, err := aggregate.Resolve(name, describeArguments(args), order != nil)
	b.built(at, expr.NewConst(types.NullValue(f.Result)), err, args...)
	if b.err != nil {
		f, _ = aggregate.Resolve("count", nil, false)
		return logical.AggregateCall{Function: f}
	}
	call := logical.AggregateCall{Function: f, Args: make([]*expr.Expr, len(f.Args))}
	for i, t := range f.Args {
		if f.Ordered && i == len(f.Args)-1 {
			call.Args[i] = b.call(at, "create_sort_key", order...)
		} else {
			call.Args[i] = b.coerce(at, args[i], t)
		}
	}
	return call
}

// binArguments gives a histogram's bins the type of its values. Decimals count as doubles, which have a bin for the others.
func (b *binder) binArguments(at token.Pos, x, bins *expr.Expr) []*expr.Expr {
	x = b.value(at, x)
	if x.Type.Kind == types.Decimal {
		x = b.cast(at, x, types.Double.Type())
	}
	if x.Type.Depth() < types.MaxDepth {
		bins = b.cast(at, bins, types.ListOf(x.Type))
	}
	return []*expr.Expr{x, bins}
}

func describeArguments(args []*expr.Expr) []aggregate.Arg {
	known := make([]aggregate.Arg, len(args))
	for i, arg := range args {
		known[i].Type = arg.Type
		if i > 0 || arg.Op == expr.Const {
			if folded := expr.Fold(arg); folded.Op == expr.Const {
				known[i].Const = &folded.Value
			}
		}
	}
	return known
}

// addCall returns the column of an aggregate call, which equal calls share.
func (k *block) addCall(call logical.AggregateCall) expr.ColumnID {
	var bucket expr.ColumnID
	for _, arg := range slices.Concat(call.Args, []*expr.Expr{call.Filter}) {
		bucket = max(bucket, slices.Max(arg.Columns([]expr.ColumnID{0})))
	}
	similar := k.callsOn[bucket]
	for _, i := range similar[:min(len(similar), maxCompared)] {
		if sameCall(k.calls[i], call) {
			return k.calls[i].ID
		}
	}
	if k.callsOn == nil {
		k.callsOn = map[expr.ColumnID][]int{}
	}
	call.ID = k.columns.Add(k.describeCall(call.Function.Name, call.Args), call.Function.Result)
	k.inheritCollation(call.ID, call.Args...)
	k.callsOn[bucket], k.calls = append(similar, len(k.calls)), append(k.calls, call)
	return call.ID
}

// maxCompared keeps the search for an equal call, which only saves work, from being quadratic.
const maxCompared = 256

func sameCall(a, b logical.AggregateCall) bool {
	return a.Function.Name == b.Function.Name && a.Distinct == b.Distinct &&
		slices.Equal(a.Function.Params, b.Function.Params) && slices.EqualFunc(a.Args, b.Args, expr.Equal) &&
		(a.Filter == b.Filter || a.Filter != nil && b.Filter != nil && expr.Equal(a.Filter, b.Filter))
}

func (b *binder) describeCall(name string, args []*expr.Expr) string {
	switch {
	case len(args) > 0:
		return name + "(" + b.describe(args[0]) + ")"
	case name == "count":
		return "count(*)"
	}
	return name + "()"
}
