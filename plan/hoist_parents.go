package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// hoistParents computes an expression of a row's own columns below the Unnest that repeats the row. Above it,
// list_sum(items) beside unnest(items) would walk the whole list for each element.
func hoistParents(p *planner, n logical.Node) logical.Node {
	if len(n.Inputs()) != 1 {
		return n
	}
	sites := unnestsBelow(*n.Inputs()[0])
	if len(sites) == 0 {
		return n
	}

	h := hoister{planner: p, sites: sites}
	// A filter's terms guard each other, as an aggregate's FILTER guards its arguments.
	unguarded := !hasGuards(n)
	parts{expression: func(e **expr.Expr) { *e = h.hoist(*e, unguarded) }}.visit(n)
	return n
}

func hasGuards(n logical.Node) bool {
	switch n := n.(type) {
	case *logical.Project, *logical.Unnest:
		return false
	case *logical.Aggregate:
		return slices.ContainsFunc(n.Calls, func(call logical.AggregateCall) bool { return call.Filter != nil })
	default:
		return true
	}
}

// unnestSite is an Unnest below the node that is being rewritten.
type unnestSite struct {
	unnest  *logical.Unnest
	parents columnSet
	// keepsAll is set if every row that the Unnest gives reaches that node.
	keepsAll bool
}

// unnestsBelow returns the Unnests whose rows reach a node one by one, the lowest first.
func unnestsBelow(n logical.Node) []unnestSite {
	var sites []unnestSite
	for keepsAll := true; ; n = *n.Inputs()[0] {
		switch n := n.(type) {
		case *logical.Unnest:
			sites = append(sites, unnestSite{unnest: n, parents: outputs(n.Input), keepsAll: keepsAll})
			keepsAll = keepsAll && n.Outer
		case *logical.Filter, *logical.Limit:
			keepsAll = false
		case *logical.Project:
		default:
			slices.Reverse(sites)
			return sites
		}
	}
}

type hoister struct {
	*planner
	sites []unnestSite
}

// hoist returns e with its largest parts that can move replaced by columns. If unguarded, e is computed for every row.
func (h *hoister) hoist(e *expr.Expr, unguarded bool) *expr.Expr {
	if len(e.Args) == 0 {
		return e
	}
	if moved := h.move(e, unguarded); moved != nil {
		return moved
	}

	evaluatesAll := e.Op == expr.Call || e.Op == expr.Cast || e.Op == expr.TryCast
	changed := *e
	changed.Args = make([]*expr.Expr, len(e.Args))
	for i, arg := range e.Args {
		changed.Args[i] = h.hoist(arg, unguarded && (evaluatesAll || i == 0 && e.Op != expr.And && e.Op != expr.Or && e.Op != expr.Try))
	}
	return &changed
}

// move defines e below the lowest Unnest that allows it, and returns its column, or else nil.
func (h *hoister) move(e *expr.Expr, unguarded bool) *expr.Expr {
	// Only a text or a nested value takes longer to compute with than to repeat.
	isLong := func(id expr.ColumnID) bool { return h.columns.Fields[id].Type.HasSpans() }
	if e.Volatile() || !slices.ContainsFunc(e.Columns(nil), isLong) {
		return nil
	}

	for _, site := range h.sites {
		if !site.parents.covers(e) {
			continue
		}
		definition := e
		if risky(e) {
			if !unguarded || !site.keepsAll {
				continue
			}
			definition = h.forRepeatedRows(site.unnest, e)
		}
		if definition == nil {
			continue
		}

		column := logical.Assignment{ID: h.columns.Add(formatExpr(h.columns, e), e.Type), Expr: definition}
		site.unnest.Input = project(site.unnest.Input, column)
		return h.columns.Ref(column.ID)
	}
	return nil
}

// forRepeatedRows returns e for the rows that an Unnest gives at least once, and NULL for the others, on which
// the query as written never computes it. It returns nil if those rows are not known beforehand.
func (h *hoister) forRepeatedRows(unnest *logical.Unnest, e *expr.Expr) *expr.Expr {
	if unnest.Outer {
		return e
	}

	var filled []*expr.Expr
	for _, generator := range unnest.Generators {
		if generator.List == nil || generator.List.Volatile() {
			return nil
		}
		filled = append(filled, h.call(">", h.call("array_length", generator.List), integer(0)))
	}
	return &expr.Expr{Op: expr.Case, Type: e.Type, Args: []*expr.Expr{expr.NewOr(filled...), e, null(e.Type)}}
}
