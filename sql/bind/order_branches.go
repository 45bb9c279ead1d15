package bind

import (
	"slices"
	"strconv"
	"strings"

	"mrsql/sql/syntax"
)

// branchOrder restates, as positions, the keys that name what the result lacks and one of its branches selects.
func (k *block) branchOrder(order []syntax.SortKey, r result) []syntax.SortKey {
	order = slices.Clone(order)
	for i, key := range order {
		if key.Value == nil || !k.namesUnknown(key.Value, r) {
			continue
		}
		switch positions := r.positionsOf(key); {
		case len(positions) == 1:
			order[i].Value = &syntax.Number{At: key.At, Text: strconv.Itoa(positions[0] + 1)}
		case len(positions) > 1:
			k.failf(key.At, "%s is ambiguous: it is selected as different columns; sort by a position", key.Text)
		}
	}
	return order
}

// namesUnknown reports whether an expression names a column that is neither the result's nor an outer query's.
func (k *block) namesUnknown(node syntax.Expr, r result) (unknown bool) {
	syntax.Substitute(node, func(part syntax.Expr) []syntax.Expr {
		name, ok := part.(*syntax.Column)
		if ok && k.scope.home(name.Name) == nil && r.positionOfName(name.Text) < 0 {
			unknown = true
		}
		return nil
	})
	return unknown
}

func (r result) positionOfName(name string) int {
	return slices.IndexFunc(r.names, func(own string) bool { return strings.EqualFold(own, name) })
}

// positionsOf returns the columns that have a key as their name or their expression, here or else in the branches.
func (r result) positionsOf(key syntax.SortKey) (positions []int) {
	name, isName := syntax.Unparen(key.Value).(*syntax.Column)
	if isName && r.positionOfName(name.Text) >= 0 {
		return []int{r.positionOfName(name.Text)}
	}
	// An item that is spread over several columns leaves the others without their positions.
	if len(r.items) == len(r.ids) {
		for i, it := range r.items {
			selected, isColumn := syntax.Unparen(it.node).(*syntax.Column)
			if it.text == key.Text || isName && isColumn && sameColumn(name.Name, selected.Name) {
				return []int{i}
			}
		}
	}

	for _, branch := range r.branches {
		for _, i := range branch.positionsOf(key) {
			if r.byName {
				i = r.positionOfName(branch.names[i])
			}
			if !slices.Contains(positions, i) {
				positions = append(positions, i)
			}
		}
	}
	return positions
}

func sameColumn(a, b syntax.Name) bool {
	sameTable := a.Qualifier == "" || b.Qualifier == "" || strings.EqualFold(a.Qualifier, b.Qualifier)
	return sameTable && strings.EqualFold(a.Text, b.Text)
}
