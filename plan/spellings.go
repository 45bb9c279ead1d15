package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// keepSpellingsApart adds to the domain the text of each outer column whose equal values may differ, as 0.0 and -0.0
// or a month and 30 days do. One of them then no longer stands for the other.
func (d *domain) keepSpellingsApart() {
	var spellings []logical.Assignment
	for _, id := range d.outer {
		if column := d.p.columns.Ref(id); hasSeveralSpellings(column.Type) {
			spellings = append(spellings, d.p.define(d.p.cast(column, types.Text.Type())))
		}
	}
	if len(spellings) == 0 {
		return
	}
	d.join.Left = project(d.join.Left, spellings...)
	d.outer = slices.Concat(d.outer, idsOf(spellings))
	d.set = setOf(d.outer...)
}

// onlyCompares reports whether a subtree is known to give the very same rows for equal values of the outer columns.
func (d *domain) onlyCompares(root logical.Node) bool {
	tellsApart := func(e *expr.Expr) bool {
		used := d.p.columns.Types(d.p.domainOf(d.join, e).outer)
		return slices.ContainsFunc(used, hasSeveralSpellings) && (e.Type.Kind != types.Bool || !d.p.treatsEqualsAlike(d.join, e))
	}
	return !anyNode(root, func(n logical.Node) bool {
		passesOn := false
		use := func(id *expr.ColumnID) {
			passesOn = passesOn || d.set.has(*id) && hasSeveralSpellings(d.p.columns.Ref(*id).Type)
		}
		parts{use: use}.visit(n)
		return passesOn || anyExpression(n, tellsApart)
	})
}

// hasSeveralSpellings reports whether equal values of a type may be written differently.
func hasSeveralSpellings(t types.Type) bool {
	found := t.Kind == types.Double || t.Kind == types.Interval || t.Kind == types.JSON
	if t.IsNested() {
		t.MapParts(func(part types.Type) types.Type {
			found = found || hasSeveralSpellings(part)
			return part
		})
	}
	return found
}
