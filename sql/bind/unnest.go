package bind

import (
	"strconv"

	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// spread says how far unnest goes into a value.
type spread struct {
	// depth counts levels of lists and structs.
	depth int
	// keepParents names the column of a.b so, and not b.
	keepParents bool
}

// within returns s if e is a struct, whose fields it makes columns of, and else no spread.
func (s spread) within(e *expr.Expr) spread {
	if e.Type.Opened().Kind != types.Struct || len(e.Type.Opened().Fields()) == 0 {
		return spread{}
	}
	return s
}

// part is a value with the name of its column.
type part struct {
	name  string
	value *expr.Expr
}

func isUnnest(c syntax.Call) bool {
	return function.Lookup(c.Name) == function.Lookup("unnest") && modifierOf(c) == "" && c.Over == nil && !c.IgnoreNulls
}

// unnestFunction binds a function that makes rows, within an expression.
func (k *block) unnestFunction(c syntax.Call) *expr.Expr {
	if k.place.unnests == nil {
		return k.misplaced(c, "a function that makes rows")
	}
	if !isUnnest(c) {
		return k.generate(c, k.generator(c))
	}
	e, rest := k.unnest(c)
	if rest.depth > 0 {
		return k.mistyped(c.At, "%s of a struct gives several columns, so it must stand alone in the select list", c.Name)
	}
	return e
}

// unnest makes rows of the lists that a call reaches. It returns their element, and how far that is to be spread.
func (k *block) unnest(c syntax.Call) (*expr.Expr, spread) {
	values, reach := k.unnestArguments(c)
	if len(values) != 1 {
		return k.failf(c.At, "%s takes one list or struct here; call it once for each", c.Name), spread{}
	}
	if series := seriesCall(values[0]); series != nil {
		return k.generate(c, k.series(*series)), spread{}
	}

	e := k.expression(values[0])
	if e.Type.Opened().Kind == types.Struct {
		return k.repeatable(e), reach.within(e)
	}
	for more := true; more; more = reach.depth > 0 && e.Type.Opened().Kind == types.List {
		list := k.asList(c, e)
		e = k.generate(c, logical.Generator{ID: k.columns.Add(c.Name, list.Type.Element()), List: list})
		reach.depth--
	}
	return e, reach.within(e)
}

// generate adds a generator to the present place, unless GROUP BY has it already, and returns its column.
func (k *block) generate(c syntax.Call, g logical.Generator) *expr.Expr {
	if id := k.keyUnnests.find(g); id != 0 {
		if k.place.grouped {
			k.noteUngrouped(id, syntax.Name{Text: c.Name + "(…)", At: c.At})
		}
		return k.columns.Ref(id)
	}
	if g.List != nil {
		g.List = k.lift(g.List)
	}
	k.place.unnests.generate(g)
	return k.columns.Ref(g.ID)
}

var unnestOptions = []string{"recursive", "max_depth", "keep_parent_names"}

// unnestArguments returns what a call unnests, and how far its options say to go.
func (k *block) unnestArguments(c syntax.Call) (values []syntax.Expr, reach spread) {
	reach.depth = 1
	limit := 0
	for _, arg := range c.Args {
		option, ok := arg.(*syntax.Named)
		if !ok {
			values = append(values, arg)
			continue
		}
		switch name := fold(option.Name.Text); name {
		case "recursive":
			if k.count(option.Value, name) > 0 {
				reach.depth = types.MaxDepth
			}
		case "keep_parent_names":
			reach.keepParents = k.count(option.Value, name) > 0
		case "max_depth":
			limit = int(min(k.count(option.Value, name), types.MaxDepth))
			if limit < 1 {
				k.failf(option.Pos(), "max_depth must be 1 or more")
			}
		default:
			k.failf(option.Pos(), "%s has no option %q%s", c.Name, name, fault.Suggest(name, unnestOptions))
		}
	}

	if limit > 0 {
		reach.depth = limit
	}
	if values == nil {
		k.failf(c.At, "%s needs a list or a struct", c.Name)
	}
	return values, reach
}

// spreadOut returns the columns that a value is spread over: itself, or the fields of a struct.
func (b *binder) spreadOut(at token.Pos, whole part, reach spread) []part {
	if reach.depth == 0 {
		return []part{whole}
	}
	return b.appendFields(nil, at, part{value: whole.value}, reach)
}

// appendFields appends the fields of a struct, whose name is the prefix of theirs.
func (b *binder) appendFields(parts []part, at token.Pos, whole part, reach spread) []part {
	reach.depth--
	for i, field := range whole.value.Type.Opened().Fields() {
		name, key := field.Name, text(field.Name)
		if name == "" {
			name, key = "element"+strconv.Itoa(i+1), integer(int64(i+1))
		}
		b.spend(at, 1)
		p := part{name: whole.name + name, value: b.call(at, "struct_extract", whole.value, key)}

		switch {
		case reach.within(p.value).depth == 0:
			parts = append(parts, p)
		case reach.keepParents:
			parts = b.appendFields(parts, at, part{name: p.name + ".", value: p.value}, reach)
		default:
			parts = b.appendFields(parts, at, part{value: p.value}, reach)
		}
	}
	return parts
}
