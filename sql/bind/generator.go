package bind

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
)

// unnestFunction binds unnest in a select list. All such calls of a block run side by side.
func (k *block) unnestFunction(c syntax.Call) *expr.Expr {
	if !k.place.generators {
		return k.misplaced(c, "a function that makes rows")
	}
	inner := k.place
	inner.clause, inner.generators = "another unnest", false
	var g logical.Generator
	k.in(inner, func() { g = k.generator(c) })
	if slices.ContainsFunc(columnsOf(g), func(id expr.ColumnID) bool { return k.fromUnnest[id] }) {
		return k.failf(c.At, "unnest of what another unnest gives is not supported in one select; use a subquery")
	}
	if k.unnest == nil {
		k.unnest, k.fromUnnest = &logical.Unnest{}, map[expr.ColumnID]bool{}
	}
	k.unnest.Generators, k.fromUnnest[g.ID] = append(k.unnest.Generators, g), true
	return k.columns.Ref(g.ID)
}

func columnsOf(g logical.Generator) []expr.ColumnID {
	return g.Step.Columns(g.Stop.Columns(g.Start.Columns(g.List.Columns(nil))))
}

// drawAfterUnnest moves the steps that draw a random value above the Unnest, so that each row which that
// makes gets its own. Those that are needed below it stay.
func (k *block) drawAfterUnnest() {
	var needed []expr.ColumnID
	for _, g := range k.unnest.Generators {
		needed = append(needed, columnsOf(g)...)
	}
	for i, s := range slices.Backward(k.results) {
		if draw, ok := s.node.(*logical.Project); ok && draw.Columns[0].Expr.Volatile() && !slices.Contains(needed, s.defines) {
			k.results, k.generated = slices.Delete(k.results, i, i+1), slices.Insert(k.generated, 0, s)
		} else {
			needed = append(needed, s.uses...)
		}
	}
}

// tableFunction binds a generator in FROM.
func (b *binder) tableFunction(node *syntax.TableFunction, outer *scope) result {
	k := b.newBlock(relation{node: oneRow()}, outer, "a table function")
	c := syntax.Call{At: node.At, Name: node.Name, Args: node.Args}
	generators := []logical.Generator{k.generator(c)}
	r := result{ids: []expr.ColumnID{generators[0].ID}, names: []string{c.Name}}
	if node.Ordinality {
		numbers := k.ordinality(c, &generators[0])
		generators = append(generators, numbers)
		r.ids = append(r.ids, numbers.ID)
		r.names = append(r.names, "ordinality")
	}
	r.root = &logical.Unnest{Input: k.assemble(), Generators: generators}
	return r
}

// ordinality returns the series that runs beside g and numbers its rows.
func (k *block) ordinality(c syntax.Call, g *logical.Generator) logical.Generator {
	count := null
	if g.List == nil {
		k.failf(c.At, "WITH ORDINALITY is not supported on a series; use row_number()")
	} else {
		g.List = k.repeatable(g.List)
		count = k.call(c.At, "length", g.List)
	}
	return logical.Generator{ID: k.columns.Add("ordinality", types.Int.Type()), Start: integer(1), Stop: count, Step: integer(1)}
}

func isSeries(c syntax.Call) bool { return c.Name == "generate_series" || c.Name == "range" }

func (k *block) generator(c syntax.Call) logical.Generator {
	if isSeries(c) {
		return k.series(c)
	}
	list := null
	if len(c.Args) != 1 {
		k.failf(c.At, "%s takes one list", c.Name)
	} else if inner, ok := c.Args[0].(*syntax.Call); ok && isSeries(*inner) && !inner.HasClauses() {
		return k.series(*inner)
	} else {
		list = k.lifted(c.Args[0])
	}
	if list.Type.Kind == types.Null {
		list = expr.NewConst(types.NullValue(types.ListOf(list.Type)))
	} else if list.Type.Kind != types.List {
		k.mistyped(c.At, "a list is needed here, not %s; string_split makes one of a text, and x ->> '$[*]' of a JSON array", list.Type)
	}
	return logical.Generator{ID: k.columns.Add(c.Name, list.Type.Element()), List: list}
}

// series binds generate_series and range, which take (stop), (start, stop) or (start, stop, step).
func (k *block) series(c syntax.Call) logical.Generator {
	args := []*expr.Expr{integer(0), integer(0), integer(1)}
	switch len(c.Args) {
	case 1:
		args[1] = k.lifted(c.Args[0])
	case 2, 3:
		for i, node := range c.Args {
			args[i] = k.lifted(node)
		}
	default:
		k.failf(c.At, "%s takes (stop), (start, stop) or (start, stop, step)", c.Name)
	}
	value, stride := types.Int.Type(), types.Int.Type()
	if slices.ContainsFunc(args, isTemporal) {
		value, stride = types.Timestamp.Type(), types.Interval.Type()
		if len(c.Args) != 3 {
			k.failf(c.At, "%s over dates needs a step, such as INTERVAL 1 DAY", c.Name)
		}
	}
	if slices.ContainsFunc(args, func(e *expr.Expr) bool { return e.Type.Kind == types.Double || e.Type.Scale > 0 }) {
		k.mistyped(c.At, "%s takes whole numbers, or timestamps and an interval", c.Name)
	}
	return logical.Generator{
		ID:    k.columns.Add(c.Name, value),
		Start: k.cast(c.At, args[0], value), Stop: k.cast(c.At, args[1], value), Step: k.cast(c.At, args[2], stride),
		Exclusive: c.Name == "range",
	}
}

func isTemporal(e *expr.Expr) bool {
	return e.Type.Kind == types.Date || e.Type.Kind == types.Timestamp || e.Type.Kind == types.Interval
}
