package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// narrowColumns tells each scan which fields of its nested columns the query looks at. It reaches what
// pushPaths cannot, the fields within lists: sum(item.price) over unnest(items) reads one leaf of items.
func narrowColumns(p *planner) {
	uses := fieldUses{}
	branches := []logical.Branch{p.main}
	for _, shared := range p.shared() {
		branches = append(branches, shared.Branch)
	}

	for _, branch := range branches {
		for _, id := range branch.Columns {
			uses.add(id, wholeValue)
		}
		// Every use of a column is met before its definition.
		walk(branch.Root, func(n logical.Node) { uses.visit(n) })
	}

	p.walkAll(func(n logical.Node) {
		if scan, ok := n.(*logical.Scan); ok && p.sharedScans[scan] == nil {
			uses.narrow(scan)
		}
	})
}

// fieldUse is what is looked at in a value. Lists are passed through: it speaks of their elements.
// The zero fieldUse looks only at whether the value is NULL, and at the length of a list.
type fieldUse struct {
	whole  bool
	fields map[string]fieldUse
}

var wholeValue = fieldUse{whole: true}

func (u fieldUse) with(other fieldUse) fieldUse {
	if u.whole || other.whole {
		return wholeValue
	}

	both := fieldUse{fields: map[string]fieldUse{}}
	for _, use := range []fieldUse{u, other} {
		for name, field := range use.fields {
			both.fields[name] = both.fields[name].with(field)
		}
	}
	return both
}

// of returns the type t with only the fields that are looked at.
func (u fieldUse) of(t types.Type) types.Type {
	if u.whole {
		return t
	}
	if t.Kind == types.List {
		return t.MapParts(u.of)
	}
	if t.Kind != types.Struct {
		return t
	}

	var kept []types.Field
	for _, field := range t.Fields() {
		if use, found := u.fields[field.Name]; found {
			kept = append(kept, types.Field{Name: field.Name, Type: use.of(field.Type)})
		}
	}
	return types.StructOf(kept)
}

// fieldUses holds what is looked at in each column.
type fieldUses map[expr.ColumnID]fieldUse

func (uses fieldUses) add(id expr.ColumnID, use fieldUse) { uses[id] = uses[id].with(use) }

func (uses fieldUses) visit(n logical.Node) {
	switch n := n.(type) {
	case *logical.Project:
		for _, column := range n.Columns {
			uses.addUsed(column.Expr, uses[column.ID])
		}
	case *logical.Unnest:
		for _, generator := range n.Generators {
			for _, e := range []*expr.Expr{generator.Start, generator.Stop, generator.Step} {
				uses.addUsed(e, wholeValue)
			}
			uses.addUsed(generator.List, uses[generator.ID])
		}
	default:
		parts{
			expression: func(e **expr.Expr) { uses.addUsed(*e, wholeValue) },
			use:        func(id *expr.ColumnID) { uses.add(*id, wholeValue) },
		}.visit(n)
	}
}

// addUsed adds what e takes from its columns, where use is what is looked at in its value. e may be nil.
func (uses fieldUses) addUsed(e *expr.Expr, use fieldUse) {
	if e == nil {
		return
	}
	if isColumn(e) {
		if e.Type.Opened().IsNested() {
			uses.add(e.Column, use)
		}
		return
	}

	for i, arg := range e.Args {
		if i == 0 && arg.Type.Opened().IsNested() {
			uses.addUsed(arg, useOfFirstArgument(e, use))
		} else {
			uses.addUsed(arg, wholeValue)
		}
	}
}

func useOfFirstArgument(e *expr.Expr, use fieldUse) fieldUse {
	if field, isField := extractedField(e); isField {
		return fieldUse{fields: map[string]fieldUse{field: use}}
	}
	isCallOf := func(names ...string) bool { return e.Op == expr.Call && slices.Contains(names, e.Name) }
	isList := e.Args[0].Type.Opened().Kind == types.List

	switch {
	case isOpening(e), isList && isCallOf("list_extract", "list_slice"):
		return use
	case isCallOf("is null", "is not null"), isList && isCallOf("array_length", "length"):
		return fieldUse{}
	case e.Op == expr.Transform:
		inner := fieldUses{}
		inner.addUsed(e.Lambda.Body, use)
		inner.addUsed(e.Lambda.Where, wholeValue)
		return inner[expr.ElementColumn]
	default:
		return wholeValue
	}
}

func (uses fieldUses) narrow(scan *logical.Scan) {
	for i, position := range scan.Positions {
		whole := scan.Table.Columns[position].Type.Decoded()
		if used := uses[scan.IDs[i]].of(whole); used != whole {
			scan.Table = scan.Table.WithUsed(position, used)
		}
	}
}
