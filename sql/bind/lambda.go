package bind

import (
	"slices"
	"strings"

	"mrsql/internal/expr"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// parameter is a parameter of a lambda whose body is being bound.
type parameter struct {
	name string
	at   token.Pos
	id   expr.ColumnID
	// place is where the lambda stands. The argument of an aggregate, a window or unnest within it is another place.
	place place
	// expansion is the macro's body that the lambda stands in, or nil. No other text sees the parameter.
	expansion *expansion
}

// higherOrderFunction binds a call that takes a list and a lambda.
func (k *block) higherOrderFunction(c syntax.Call) *expr.Expr {
	f := function.Lookup(c.Name)
	var lambda *syntax.Lambda
	if f.Arity.Allows(len(c.Args)) {
		lambda, _ = c.Args[1].(*syntax.Lambda)
	}
	if lambda == nil {
		return k.failf(c.At, "%s takes a list and a lambda; write %[1]s(%s)", c.Name, f.Args)
	}

	list := k.iterated(c)
	if k.err != nil {
		return null
	}
	switch f.AllNames()[0] {
	case function.ListReduce:
		return k.reduce(c, list, lambda)
	case function.ListFilter:
		return k.transform(list, lambda.Parameters, nil, lambda.Body)
	default:
		return k.transform(list, lambda.Parameters, lambda.Body, lambda.Where)
	}
}

// iterated binds the list of a call.
func (k *block) iterated(c syntax.Call) *expr.Expr {
	list := k.expression(c.Args[0])
	t := list.Type.Opened()
	switch {
	case t.Kind == types.Null:
		t = types.ListOf(t)
	case t.Kind == types.JSON:
		t = types.ListOf(types.JSON.Type())
	case t.Kind != types.List:
		return k.mistyped(c.At, "%s needs a list, not %s", c.Name, list.Type)
	}
	return k.cast(c.At, list, t)
}

// transform binds a lambda that gives a value, or a condition, or both, for each element.
func (k *block) transform(list *expr.Expr, names []syntax.Name, value, condition syntax.Expr) *expr.Expr {
	outer := k.parameters
	ids := k.declareParameters(names, list.Type.Element(), types.Int.Type())
	body := k.columns.Ref(ids[0])
	if value != nil {
		body = k.expression(value)
		k.refuseCollation(value.Pos(), "the value of a lambda", body)
	}
	var where *expr.Expr
	if condition != nil {
		where = k.condition(condition)
	}
	k.parameters = outer

	if body.Type.Depth() >= types.MaxDepth {
		k.failf(names[0].At, "a value may nest at most %d deep", types.MaxDepth)
	}
	if k.err != nil {
		return null
	}
	return expr.NewTransform(list, expr.Parameters{Element: ids[0], Index: ids[1], IsRowValue: k.isGroupKey}, body, where)
}

// reduce binds list_reduce. The accumulator has a type that holds the seed and what the lambda makes of it.
func (k *block) reduce(c syntax.Call, list *expr.Expr, lambda *syntax.Lambda) *expr.Expr {
	if len(lambda.Parameters) < 2 {
		return k.failf(lambda.Pos(), "the lambda of %s takes the total so far and an element, as in lambda total, x: total + x", c.Name)
	}
	var seed *expr.Expr
	total := list.Type.Element().Plain()
	if len(c.Args) == 3 {
		seed = k.expression(c.Args[2])
		total = widened(seed.Type, total).Plain()
	}

	body, parameters := k.reducer(lambda, total, list.Type.Element())
	if wider := widened(total, body.Type); wider != total {
		total = wider
		body = nil
	}
	if seed == nil {
		list = k.cast(c.At, list, types.ListOf(total))
	} else {
		seed = k.cast(c.At, seed, total)
	}
	if body == nil {
		body, parameters = k.reducer(lambda, total, list.Type.Element())
	}

	body = k.cast(lambda.Body.Pos(), body, total)
	if k.err != nil {
		return null
	}
	return expr.NewReduce(list, seed, parameters, body)
}

func (k *block) reducer(lambda *syntax.Lambda, total, element types.Type) (*expr.Expr, expr.Parameters) {
	outer := k.parameters
	ids := k.declareParameters(lambda.Parameters, total, element, types.Int.Type())
	body := k.expression(lambda.Body)
	k.refuseCollation(lambda.Body.Pos(), "the value of a lambda", body)
	k.parameters = outer
	return body, expr.Parameters{Accumulator: ids[0], Element: ids[1], Index: ids[2], IsRowValue: k.isGroupKey}
}

// widened returns the type of an accumulator of type t that must also hold other. A decimal gets all digits, as it may grow in each round.
func widened(t, other types.Type) types.Type {
	if t.Kind == types.Text || other.Kind == types.Text && t.Kind != types.Null {
		return t
	}
	common, err := function.CommonType([]function.Arg{{Type: t}, {Type: other}})
	switch {
	case err != nil:
		return t
	case common.Kind == types.Decimal:
		return types.DecimalOf(types.MaxDigits, int(common.Scale))
	default:
		return common
	}
}

// declareParameters returns a new column for each type, and brings the leading ones into reach under names.
func (k *block) declareParameters(names []syntax.Name, offered ...types.Type) []expr.ColumnID {
	k.spend(names[0].At, len(offered))
	if len(names) > len(offered) {
		k.failf(names[len(offered)].At, "this lambda takes at most %d parameters", len(offered))
	}
	ids := make([]expr.ColumnID, len(offered))
	for i, t := range offered {
		if i >= len(names) {
			ids[i] = k.columns.Add("parameter", t)
			continue
		}
		name := names[i]
		if slices.ContainsFunc(names[:i], func(earlier syntax.Name) bool { return strings.EqualFold(earlier.Text, name.Text) }) {
			k.failf(name.At, "the lambda has two parameters named %q", name.Text)
		}
		ids[i] = k.columns.Add(name.Text, t)
		k.parameters = append(k.parameters, parameter{name: name.Text, at: name.At, id: ids[i], place: k.place, expansion: k.expansion})
	}
	return ids
}

// parameterReference binds x or x.field if x is a parameter, which hides any column or table. Otherwise it returns nil.
func (k *block) parameterReference(name *syntax.Column) *expr.Expr {
	if name.Qualifier == "" {
		return k.parameterNamed(name.At, name.Text)
	}
	whole := k.parameterNamed(name.At, name.Qualifier)
	if whole == nil {
		return nil
	}
	return k.member(name.At, whole, name.Text, &syntax.Column{Name: syntax.Name{Text: name.Qualifier, At: name.At}})
}

// parameterNamed returns the innermost parameter of a name, or nil.
func (k *block) parameterNamed(at token.Pos, name string) *expr.Expr {
	for _, p := range slices.Backward(k.parameters) {
		if !strings.EqualFold(p.name, name) || p.expansion != k.expansion {
			continue
		}
		if p.place != k.place {
			return k.failf(at, "%q is a lambda's parameter, which an aggregate, a window or unnest cannot take; "+
				"list_aggregate sums up a list", name)
		}
		return k.columns.Ref(p.id)
	}
	return nil
}

// inLambda reports whether the expression being bound is computed for each element of a list.
func (k *block) inLambda() bool {
	return len(k.parameters) > 0 && k.parameters[len(k.parameters)-1].place == k.place
}

// maxRepeatedInLambda is maxRepeated within a lambda, where no step can compute a value for its several uses.
const maxRepeatedInLambda = 16 * maxRepeated

func (k *block) repeatableInLambda(e *expr.Expr) *expr.Expr {
	if e.Volatile() || size(e, maxRepeatedInLambda) >= maxRepeatedInLambda {
		at := k.parameters[len(k.parameters)-1].at
		return k.failf(at, "within a lambda, a random or very long value cannot be tested several times, as by BETWEEN or CASE x; "+
			"compute it in a list_transform of its own")
	}
	return e
}

func (k *block) isGroupKey(e *expr.Expr) bool {
	return k.explicit && k.place.grouped && k.findKey(e) >= 0
}
