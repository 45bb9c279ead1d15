package bind

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"mrsql/catalog"
	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/function"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// site is the text that is being bound: the statement's, a view's, or a macro's for one call.
type site struct {
	source token.Source
	// expansion is nil outside the body of a macro.
	expansion *expansion
}

// expansion is one call of a macro while its body is bound. The body is bound in the caller's block, so that its
// aggregates and windows are the caller's. An argument is bound at each use, with the names that the call saw.
type expansion struct {
	macro *logical.Macro
	// arguments are by their parameters' names, in lower case.
	arguments map[string]argument
	caller    *block
	// callSite is where the call stands, within as many parameters of lambdas as lambdas says.
	callSite site
	lambdas  int
	// wall is the scope around the body's queries, which hides the caller's columns from them.
	wall *scope
	// argumentFailed is set if the binder's error is an argument's, and so has its place already.
	argumentFailed bool
}

// macroWork is what a call of a macro, or a use of its argument, counts as besides its expressions.
const macroWork = 16

// parsedMacro returns a macro's tree, or nil after an error.
func (b *binder) parsedMacro(at token.Pos, macro *logical.Macro) *syntax.Macro {
	if b.macros[macro] == nil {
		parsed, err := b.parsers.Macro(token.Source(macro.SQL))
		if err != nil {
			b.fail(at, err)
		}
		b.macros[macro] = parsed
	}
	return b.macros[macro]
}

// scalarMacro binds a call of a macro that is an expression. It returns nil if the name is a function's instead.
func (k *block) scalarMacro(c syntax.Call) *expr.Expr {
	macro := k.env.Macros[c.Name]
	switch {
	case macro == nil && k.env.TableMacros[c.Name] != nil && function.Lookup(c.Name) == nil:
		return k.failf(c.At, "%s is a table macro, which stands in FROM", c.Name)
	case macro == nil:
		return nil
	case modifierOf(c) != "" || c.Over != nil || c.IgnoreNulls:
		return k.failf(c.At, "%s is a macro, so it takes no DISTINCT, *, ORDER BY, FILTER or OVER; write them in its body", c.Name)
	}

	value := null
	k.expand(c, macro, func(overload *syntax.Overload) { value = k.expression(overload.Value) })
	return value
}

// tableCall binds a function in FROM: a macro, or one that makes rows.
func (b *binder) tableCall(node *syntax.TableFunction, outer *scope) relation {
	macro := b.env.TableMacros[node.Name]
	switch {
	case macro != nil:
		return b.relationOf(b.tableMacro(node, macro, outer), orNamed(node.Alias, node.Name))
	case syntax.IsGenerator(node.Name), slices.Contains(syntax.FileListings, node.Name):
		return b.generated(b.query(syntax.QueryOf(node), outer), node.Name, node.Alias)
	case b.env.Macros[node.Name] != nil:
		b.failf(node.At, "the macro %s is an expression; one that stands in FROM is defined AS TABLE", node.Name)
	case node.Name == "histogram" || node.Name == "repeat_row":
		b.failf(node.At, "the table function %s is not supported", node.Name)
	default:
		generators := function.Names(function.Table, function.Unnest)
		known := slices.Concat(catalog.Readers(), generators, syntax.FileListings, namesOf(b.env.TableMacros))
		b.fail(node.At, certainf("unknown table function %q%s", node.Name, fault.Suggest(node.Name, known)))
	}
	return noTable()
}

func namesOf(macros map[string]*logical.Macro) []string { return slices.Sorted(maps.Keys(macros)) }

func (b *binder) tableMacro(node *syntax.TableFunction, macro *logical.Macro, outer *scope) result {
	if node.Ordinality {
		b.failf(node.At, "WITH ORDINALITY is not supported on a macro; use row_number()")
	}
	caller := b.newBlock(noTable(), outer, "the argument of a table macro")
	r := failed()
	c := syntax.Call{At: node.At, Name: node.Name, Args: node.Args}
	caller.expand(c, macro, func(overload *syntax.Overload) { r = b.query(overload.Table, b.expansion.wall) })
	if len(caller.rows) > 0 {
		// The arguments have subqueries, which make one row for the body to refer to.
		r.root = &logical.Join{Left: caller.assemble(), Right: r.root, Lateral: true}
	}
	return r
}

// expand runs bindBody on the overload that a call means, within the macro's own text.
func (k *block) expand(c syntax.Call, macro *logical.Macro, bindBody func(*syntax.Overload)) {
	k.spend(c.At, macroWork)
	tree := k.parsedMacro(c.At, macro)
	if k.err != nil {
		return
	}
	k.depth += tree.Height
	defer func() { k.depth -= tree.Height }()
	if !k.enter(c.At) {
		return
	}
	defer k.leave()

	overload, arguments := k.chooseOverload(c, tree)
	if k.err != nil {
		return
	}
	x := &expansion{
		macro: macro, arguments: arguments, caller: k, callSite: k.site, lambdas: len(k.parameters),
		wall: &scope{parent: k.scope, isWall: true},
	}
	k.site = site{source: token.Source(macro.SQL), expansion: x}
	bindBody(overload)
	k.site = x.callSite
	if !x.argumentFailed {
		k.blameMacro(c.At, macro)
	}
}

// blameMacro moves an error in a macro's text to its call. The message names the innermost macro.
func (b *binder) blameMacro(at token.Pos, macro *logical.Macro) {
	const lead = "in macro "
	inner, ok := errors.AsType[*fault.Error](b.err)
	if !ok || inner.Line == 0 {
		return
	}
	restated := *inner
	restated.Line = 0
	if !strings.HasPrefix(inner.Message, lead) {
		restated.Message = lead + macro.Name + ": " + inner.Message
	}
	b.err = b.source.Place(at, &restated)
}

// inBody reports whether the block is binding a macro's body itself, and not a query within that.
func (k *block) inBody() bool { return k.expansion != nil && k.expansion.caller == k }

// subqueryScope returns the scope around a subquery of the block.
func (k *block) subqueryScope() *scope {
	if k.inBody() {
		return k.expansion.wall
	}
	return k.scope
}

// isMacroParameter reports whether a bare name is a parameter of the macro whose body is being bound.
func (b *binder) isMacroParameter(name string) bool {
	if b.expansion == nil {
		return false
	}
	_, exists := b.expansion.arguments[fold(name)]
	return exists
}

// macroReference binds a name in a macro's body. It returns nil if the name is left to the body's own queries.
func (k *block) macroReference(name *syntax.Column) *expr.Expr {
	switch {
	case name.Qualifier == "" && k.isMacroParameter(name.Text):
		return k.argument(name.At, name.Text)
	case k.isMacroParameter(name.Qualifier) && (k.inBody() || k.scope.searchTable(name.Qualifier) == nil):
		whole := &syntax.Column{Name: syntax.Name{Text: name.Qualifier, At: name.At}}
		return k.member(name.At, k.argument(name.At, name.Qualifier), name.Text, whole)
	case !k.inBody():
		return nil
	case name.Qualifier == "" && slices.Contains(clockWords, fold(name.Text)):
		return k.call(name.At, fold(name.Text))
	default:
		return k.failf(name.At, "%q is not a parameter; a macro sees the caller's columns only as arguments", spellPath(name))
	}
}
