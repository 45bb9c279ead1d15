package bind

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
)

// tableFunction binds a generator in FROM. The lists of unnest(a, b) run side by side.
func (b *binder) tableFunction(node *syntax.TableFunction, outer *scope) result {
	if slices.Contains(syntax.FileListings, node.Name) {
		return b.fileListing(node, outer)
	}
	if isJSONTable(node.Name) {
		return b.jsonTable(node, outer)
	}
	k := b.newBlock(relation{node: oneRow()}, outer, "a table function")
	c := syntax.Call{At: node.At, Name: node.Name, Args: node.Args}
	unnest := &logical.Unnest{}
	var parts []part
	if isUnnest(c) {
		parts = k.unnestInFrom(c, unnest)
	} else {
		g := k.generator(c)
		unnest.Generators = append(unnest.Generators, g)
		parts = []part{{name: c.Name, value: k.columns.Ref(g.ID)}}
	}
	if node.Ordinality {
		numbers := k.ordinality(c, unnest.Generators)
		unnest.Generators = append(unnest.Generators, numbers)
		parts = append(parts, part{name: "ordinality", value: k.columns.Ref(numbers.ID)})
	}
	if k.err != nil {
		return failed()
	}

	unnest.Input = k.assemble()
	r := result{root: unnest}
	for _, p := range parts {
		r.ids = append(r.ids, k.emit(p.name, p.value))
		r.names = append(r.names, p.name)
	}
	if k.output != nil {
		r.root = &logical.Project{Input: unnest, Columns: k.output}
	}
	return r
}

// unnestInFrom gives node a generator for each list of a call, and returns the call's columns.
func (k *block) unnestInFrom(c syntax.Call, node *logical.Unnest) (parts []part) {
	lists, reach := k.unnestArguments(c)
	for _, list := range lists {
		g, rest := k.elementsInFrom(c, list, reach)
		node.Generators = append(node.Generators, g)
		element := part{name: c.Name, value: k.columns.Ref(g.ID)}
		parts = append(parts, k.spreadOut(c.At, element, rest.within(element.value))...)
	}
	k.limitWidth(c.At, len(parts))
	return parts
}

// elementsInFrom returns the generator of one list, flattened as far as reach goes, and what is left of reach.
func (k *block) elementsInFrom(c syntax.Call, node syntax.Expr, reach spread) (logical.Generator, spread) {
	if series := seriesCall(node); series != nil {
		return k.series(*series), spread{}
	}
	list := k.asList(c, k.expression(node))
	for reach.depth--; reach.depth > 0 && list.Type.Element().Opened().Kind == types.List; reach.depth-- {
		list = k.cast(c.At, list, types.ListOf(list.Type.Element().Opened()))
		list = k.call(c.At, "flatten", list)
	}
	return logical.Generator{ID: k.columns.Add(c.Name, list.Type.Element()), List: list}, reach
}

// ordinality returns the series that runs beside generators and numbers their rows.
func (k *block) ordinality(c syntax.Call, generators []logical.Generator) logical.Generator {
	counts := []*expr.Expr{integer(0)}
	for i := range generators {
		g := &generators[i]
		if g.List == nil {
			k.failf(c.At, "WITH ORDINALITY is not supported on a series; use row_number()")
			break
		}
		g.List = k.repeatable(g.List)
		counts = append(counts, k.call(c.At, "array_length", g.List))
	}
	count := counts[len(counts)-1]
	if len(generators) > 1 {
		count = k.call(c.At, "greatest", counts...)
	}
	return k.numbers("ordinality", count)
}

// numbers returns the series from 1 to count.
func (b *binder) numbers(name string, count *expr.Expr) logical.Generator {
	return logical.Generator{ID: b.columns.Add(name, types.Int.Type()), Start: integer(1), Stop: count, Step: integer(1)}
}

func isSeries(c syntax.Call) bool { return c.Name == "generate_series" || c.Name == "range" }

// seriesCall returns node if it is a call of a series, which is then never built as a list; else nil.
func seriesCall(node syntax.Expr) *syntax.Call {
	call, ok := node.(*syntax.Call)
	if !ok || !isSeries(*call) || call.HasClauses() {
		return nil
	}
	return call
}

// generator binds a function that makes rows and is not unnest.
func (k *block) generator(c syntax.Call) logical.Generator {
	if isSeries(c) {
		return k.series(c)
	}
	if len(c.Args) != 1 && len(c.Args) != 2 {
		k.failf(c.At, "%s takes a list and the dimension 1", c.Name)
		return k.numbers(c.Name, null)
	}
	args := []*expr.Expr{k.asList(c, k.lifted(c.Args[0]))}
	if len(c.Args) == 2 {
		args = append(args, k.lifted(c.Args[1]))
	}
	return k.numbers(c.Name, k.call(c.At, "array_length", args...))
}

// asList returns the argument of c as a list. JSON without a shape must then be an array in each row.
func (k *block) asList(c syntax.Call, e *expr.Expr) *expr.Expr {
	t := e.Type.Opened()
	switch t.Kind {
	case types.List:
		return k.cast(c.At, e, t)
	case types.Null:
		return expr.NewConst(types.NullValue(types.ListOf(t)))
	case types.JSON:
		return k.cast(c.At, e, types.ListOf(t))
	case types.Map:
		return k.mistyped(c.At, "a list is needed here, not %s; map_entries makes one of a map", t)
	case types.Struct:
		return k.mistyped(c.At, "a list is needed here, not %s; a struct is unnested in the select list", t)
	case types.Bool, types.Int, types.Decimal, types.Double, types.Date, types.Time, types.Timestamp, types.Interval,
		types.Text, types.Blob:
	}
	return k.mistyped(c.At, "a list is needed here, not %s; string_split makes one of a text, and x ->> '$[*]' of a JSON array", t)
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
