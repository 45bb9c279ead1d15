package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// dropDerivedKeys computes once for each group, and not for each row, the group keys that follow from
// the others: constants, repeats, and expressions of keys that are columns.
func dropDerivedKeys(_ *planner, n logical.Node) logical.Node {
	group, ok := n.(*logical.Aggregate)
	if !ok || len(group.Keys) < 2 {
		return n
	}
	grouped := renaming{}
	for _, key := range slices.Backward(group.Keys) {
		if isColumn(key.Expr) {
			grouped[key.Expr.Column] = key.ID
		}
	}
	var kept, derived []logical.Assignment
	for _, key := range group.Keys {
		follows := all(key.Expr.Columns(nil), func(id expr.ColumnID) bool { return grouped[id] != 0 && grouped[id] != key.ID })
		if follows && !key.Expr.Volatile() {
			derived = append(derived, logical.Assignment{ID: key.ID, Expr: grouped.expression(key.Expr)})
		} else {
			kept = append(kept, key)
		}
	}
	if len(kept) == 0 {
		// Without any key there would be a group even for no rows.
		return n
	}
	group.Keys = kept
	return project(group, derived...)
}
