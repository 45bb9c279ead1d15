package bind

import (
	"regexp"
	"slices"

	"mrsql/sql/syntax"
)

// repetition is an expression with one of the columns of COLUMNS(…) in its place.
type repetition struct {
	node syntax.Expr
	// name is that column's, or "" if the expression holds no COLUMNS.
	name string
	// groups are those of the regular expression that chose it, from the first.
	groups []string
}

// repetitions writes an expression out for each column of the COLUMNS(…) in it. One that has none is its only repetition.
func (k *block) repetitions(node syntax.Expr) []repetition {
	if k.err != nil {
		return nil
	}
	node = k.unpacked(node)

	var first []repetition
	chosen := map[syntax.Expr][]repetition{}
	parts := 0
	syntax.Substitute(node, func(part syntax.Expr) []syntax.Expr {
		parts++
		columns, ok := part.(*syntax.Columns)
		if !ok {
			return nil
		}
		chosen[part] = k.chosenColumns(columns)
		if first == nil {
			first = chosen[part]
		}
		if !slices.EqualFunc(first, chosen[part], func(a, b repetition) bool { return a.name == b.name }) {
			k.failf(part.Pos(), "each COLUMNS(…) of one expression must choose the same columns")
		}
		return []syntax.Expr{part}
	})
	if first == nil {
		return []repetition{{node: node}}
	}

	k.spend(node.Pos(), parts*len(first))
	if k.err != nil {
		return nil
	}
	all := slices.Clone(first)
	for i := range all {
		all[i].node = syntax.Substitute(node, func(part syntax.Expr) []syntax.Expr {
			if chosen[part] == nil {
				return nil
			}
			return []syntax.Expr{chosen[part][i].node}
		})
	}
	return all
}

// repeated returns the repetitions of several expressions, in one list.
func (k *block) repeated(nodes ...syntax.Expr) (all []syntax.Expr) {
	for _, node := range nodes {
		for _, r := range k.repetitions(node) {
			all = append(all, r.node)
		}
	}
	return all
}

// unpacked writes out each UNPACK of an expression, in the list that it stands in.
func (k *block) unpacked(node syntax.Expr) syntax.Expr {
	return syntax.Substitute(node, func(part syntax.Expr) []syntax.Expr {
		if paren, ok := part.(*syntax.Paren); ok {
			part = paren.Inner
		}
		unpack, ok := part.(*syntax.Unpack)
		if !ok {
			return nil
		}
		return k.repeated(unpack.Value)
	})
}

// listRepetitions adds the items that an expression of the select list stands for.
func (k *block) listRepetitions(node *syntax.Selected) {
	for _, r := range k.repetitions(node.Value) {
		selected := *node
		selected.Value = r.node
		switch {
		case r.name == "":
			k.listItem(&selected)
		case node.Aliased:
			selected.Name.Text = k.repeatedAlias(node.Name, r)
			k.listItem(&selected)
		default:
			k.items = append(k.items, &item{name: r.name, at: node.Name.At, node: r.node})
		}
	}
}

var aliasEscape = regexp.MustCompile(`\\[0-9\\]`)

// repeatedAlias fills in an alias: \0 is the column's name, and \1 the first group of the regular expression.
func (b *binder) repeatedAlias(alias syntax.Name, r repetition) string {
	name := aliasEscape.ReplaceAllStringFunc(alias.Text, func(escape string) string {
		switch group := int(escape[1] - '0'); {
		case escape == `\\`:
			return `\`
		case group == 0:
			return r.name
		case group <= len(r.groups):
			return r.groups[group-1]
		}
		b.failf(alias.At, "the alias has %s, and COLUMNS(…) has no regular expression with so many groups", escape)
		return ""
	})
	if name == "" {
		return r.name
	}
	return name
}

// repeatedCondition returns the condition that holds if each repetition of node does. Each side of an AND has its own.
func (k *block) repeatedCondition(node syntax.Expr) syntax.Expr {
	var operands []syntax.Expr
	if and, ok := syntax.Unparen(node).(*syntax.And); ok {
		for _, operand := range and.Operands {
			operands = append(operands, k.repeatedCondition(operand))
		}
	} else {
		operands = k.repeated(node)
	}

	switch len(operands) {
	case 0:
		return node
	case 1:
		return operands[0]
	default:
		return &syntax.And{Operands: operands}
	}
}

// repeatedOrder returns the keys that an ORDER BY stands for. As in DuckDB, a lone COLUMNS(*) is ALL.
func (k *block) repeatedOrder(order []syntax.SortKey) (keys []syntax.SortKey) {
	for _, key := range order {
		columns, ok := key.Value.(*syntax.Columns)
		if key.Value == nil || ok && columns.IsPlain() && len(order) == 1 {
			key.Value = nil
			keys = append(keys, key)
			continue
		}
		for _, value := range k.repeated(key.Value) {
			key.Value = value
			keys = append(keys, key)
		}
	}
	return keys
}
