package bind

import (
	"cmp"
	"slices"
	"strings"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// argument is what a call gives a parameter of a macro. Its value is nil if it leaves that to the default.
type argument struct {
	parameter *syntax.MacroParameter
	value     syntax.Expr
}

// chooseOverload returns the overload that takes a call's arguments. Among several, their types decide.
func (k *block) chooseOverload(c syntax.Call, macro *syntax.Macro) (*syntax.Overload, map[string]argument) {
	var candidates []*syntax.Overload
	var signatures []string
	k.spend(c.At, len(macro.Overloads)*(1+len(c.Args)))
	for i := range macro.Overloads {
		overload := &macro.Overloads[i]
		signatures = append(signatures, c.Name+overload.Signature)
		if matchArguments(overload, c.Args) != nil {
			candidates = append(candidates, overload)
		}
	}
	if len(candidates) > 1 {
		candidates = k.closestOverloads(candidates, c.Args)
	}

	switch len(candidates) {
	case 1:
		return candidates[0], matchArguments(candidates[0], c.Args)
	case 0:
		k.mistyped(c.At, "the macro %s does not take these arguments; write %s", c.Name, strings.Join(signatures, " or "))
	default:
		k.mistyped(c.At, "this call fits both %[1]s%[2]s and %[1]s%[3]s; name or cast its arguments",
			c.Name, candidates[0].Signature, candidates[1].Signature)
	}
	return nil, nil
}

// matchArguments gives each parameter its argument, or returns nil if their number or names do not fit.
func matchArguments(overload *syntax.Overload, args []syntax.Expr) map[string]argument {
	parameters := overload.Parameters
	if len(args) > len(parameters) {
		return nil
	}
	arguments := make(map[string]argument, len(parameters))
	for i := range parameters {
		arguments[fold(parameters[i].Name)] = argument{parameter: &parameters[i]}
	}

	byName := false
	for i, value := range args {
		name := parameters[i].Name
		if named, isNamed := value.(*syntax.Named); isNamed {
			name, value, byName = named.Name.Text, named.Value, true
		} else if byName {
			return nil
		}
		given := arguments[fold(name)]
		if given.parameter == nil || given.value != nil {
			return nil
		}
		arguments[fold(name)] = argument{given.parameter, value}
	}

	for _, given := range arguments {
		if given.value == nil && given.parameter.Default == nil {
			return nil
		}
	}
	return arguments
}

// How far an argument is from its parameter's type.
const (
	sameKind = iota
	widens
	untyped
	unfit = 1 << 20
)

// closestOverloads returns those whose parameters' types are nearest to the arguments'.
func (k *block) closestOverloads(candidates []*syntax.Overload, args []syntax.Expr) []*syntax.Overload {
	var closest []*syntax.Overload
	least := unfit - 1
	values := map[syntax.Expr]*expr.Expr{}
	for _, overload := range candidates {
		total := 0
		arguments := matchArguments(overload, args)
		for _, parameter := range overload.Parameters {
			node := arguments[fold(parameter.Name)].value
			switch {
			case node == nil:
			case parameter.Type == nil:
				total += untyped
			default:
				if values[node] == nil {
					values[node] = k.expression(node)
				}
				total += distance(values[node], *parameter.Type)
			}
		}
		if total < least {
			least, closest = total, nil
		}
		if total == least {
			closest = append(closest, overload)
		}
	}
	return closest
}

func distance(e *expr.Expr, declared types.Type) int {
	common, err := expr.CommonType(e, expr.NewColumn(0, declared))
	switch {
	case err != nil || common.Kind != declared.Kind:
		return unfit
	case e.Type.Kind == declared.Kind:
		return sameKind
	case declared.Kind == types.Text && e.Type.Kind != types.Null:
		return unfit
	default:
		return widens
	}
}

// argument binds a use of a macro's parameter.
func (k *block) argument(at token.Pos, name string) *expr.Expr {
	k.spend(at, macroWork)
	if !k.enter(at) {
		return null
	}
	defer k.leave()

	given := k.expansion.arguments[fold(name)]
	var e *expr.Expr
	if given.value == nil {
		e = k.defaultOf(given.parameter)
	} else {
		e = k.passed(at, given.value)
	}

	declared := given.parameter.Type
	if declared == nil || k.err != nil {
		return e
	}
	if distance(e, *declared) == unfit {
		return k.mistyped(at, "parameter %q takes %s, not %s; cast the argument", given.parameter.Name, *declared, e.Type)
	}
	return k.coerce(at, e, *declared)
}

// defaultOf binds a default, which sees no parameter.
func (b *binder) defaultOf(parameter *syntax.MacroParameter) *expr.Expr {
	body := b.expansion
	b.expansion = nil
	value := b.constantValue(parameter.Default, "the default of a parameter")
	b.expansion = body
	return expr.NewConst(value)
}

// passed binds an argument where the call stands, and brings its value to the block.
func (k *block) passed(at token.Pos, node syntax.Expr) *expr.Expr {
	x := k.expansion
	caller := x.caller
	body, lambdas := caller.site, caller.parameters
	caller.site, caller.parameters = x.callSite, slices.Clip(lambdas[:min(x.lambdas, len(lambdas))])
	e := caller.expression(node)
	if k != caller {
		e = caller.lift(e)
	}
	caller.site, caller.parameters = body, lambdas
	if caller.err != nil {
		// Within a query that runs ahead, the caller has another binder.
		k.err = caller.err
		x.argumentFailed = true
		return null
	}
	if k == caller {
		return e
	}

	for _, id := range e.Columns(nil) {
		if !k.scope.isWithin(x.wall) {
			return k.failf(at, "this place takes a constant, which the argument is not; SET VARIABLE can keep a subquery's value")
		}
		k.borrow(caller.scope, k.columns.Ref(id))
	}
	return e
}

// refuseAggregateOfArguments fails for an aggregate in a macro's query that has only the caller's columns. It would
// sum up one value over and over, where its author surely meant a column of the query's own table.
func (k *block) refuseAggregateOfArguments(c syntax.Call, call logical.AggregateCall) {
	isOwn := func(column *syntax.Column) bool { return !k.isMacroParameter(cmp.Or(column.Qualifier, column.Text)) }
	if k.inBody() || c.HasSelect || len(c.Columns) == 0 || slices.ContainsFunc(c.Columns, isOwn) {
		return
	}
	if slices.ContainsFunc(call.Args, func(arg *expr.Expr) bool { return len(arg.Columns(nil)) > 0 }) {
		k.failf(c.At, "%s has only the caller's columns; an argument never names a column of the macro's own table", c.Name)
	}
}

func (s *scope) isWithin(outer *scope) bool {
	for s != nil && s != outer {
		s = s.parent
	}
	return s != nil
}
