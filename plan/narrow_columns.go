package plan

import (
	"cmp"
	"slices"

	"mrsql/catalog/source"
	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// narrowColumns tells each scan which fields of its nested columns the query looks at. It reaches what
// pushPaths cannot, the fields within lists: sum(item.price) over unnest(items) reads one leaf of items.
// It also tells which columns of JSON are only taken as text, since no shape can be wrong for those.
func narrowColumns(p *planner) {
	uses := fieldUses{}
	branches := []logical.Branch{p.main}
	for _, shared := range p.shared() {
		branches = append(branches, shared.Branch)
	}

	for i, branch := range branches {
		use := wholeValue
		if i == 0 && p.Taken != 0 {
			use = fieldUse{taken: p.Taken}
		}
		for _, id := range branch.Columns {
			uses.add(id, use)
		}
		// Every use of a column is met before its definition.
		walk(branch.Root, func(n logical.Node) { uses.visit(n) })
	}

	p.walkAll(func(n logical.Node) {
		if scan, ok := n.(*logical.Scan); ok && p.sharedScans[scan] == nil {
			uses.narrow(scan, p.Taken)
		}
	})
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
			uses.addUsed(generator.List, uses[generator.ID].ofOpened())
		}
	case *logical.Aggregate:
		for _, key := range n.Keys {
			uses.addUsed(key.Expr, wholeValue)
		}
		for _, call := range n.Calls {
			uses.addCall(call)
		}
	case *logical.SetOperation:
		for _, branch := range n.Branches {
			for i, id := range branch.Columns {
				use := uses[n.IDs[i]]
				if n.Kind != logical.Union || !n.All || use.needsShape() {
					use = wholeValue
				}
				uses.add(id, use)
			}
		}
	default:
		parts{
			expression: func(e **expr.Expr) { uses.addUsed(*e, wholeValue) },
			use:        func(id *expr.ColumnID) { uses.add(*id, wholeValue) },
		}.visit(n)
	}
}

func (uses fieldUses) addCall(call logical.AggregateCall) {
	use := wholeValue
	if call.Function.Name == "count" && !call.Distinct {
		use = fieldUse{}
	}
	for _, arg := range call.Args {
		uses.addUsed(arg, use)
	}
	uses.addUsed(call.Filter, wholeValue)
}

// addUsed adds what e takes from its columns, where use is what is looked at in its value. e may be nil.
func (uses fieldUses) addUsed(e *expr.Expr, use fieldUse) {
	if e == nil {
		return
	}
	if isColumn(e) {
		if e.Type.Opened().IsNested() || e.Type.Kind == types.Text {
			uses.add(e.Column, use)
		}
		return
	}

	for i, arg := range e.Args {
		if taken := takenBy(e, arg); taken != 0 {
			uses.addUsed(arg, fieldUse{taken: taken})
		} else if i == 0 && arg.Type.Opened().IsNested() {
			uses.addUsed(arg, useOfFirstArgument(e, use))
		} else {
			uses.addUsed(arg, wholeValue)
		}
	}
}

// jsonReaders are the functions that look into JSON by its text alone.
var jsonReaders = []string{
	"json_extract", "json_extract_string", "json_value", "json_exists", "json_keys", "json_type", "json_valid",
	"json_array_length", "json_contains",
}

// takenBy returns how e takes an argument without opening it, or zero.
func takenBy(e, arg *expr.Expr) source.Taken {
	isCast := e.Op == expr.Cast
	switch {
	case arg.Type.Kind == types.Text && !e.Type.HasSpans():
		return source.AsText
	case !arg.Type.IsShaped():
		return 0
	case isCast && e.Type.Kind == types.Text, isCall(e, "concat") && e.Type.Kind == types.Text, isCall(e, "concat_ws"):
		return source.AsText
	case isCast && e.Type.Kind == types.JSON && !e.Type.IsShaped(), e.Op == expr.Call && slices.Contains(jsonReaders, e.Name):
		return source.AsText | source.AsJSON
	default:
		return 0
	}
}

func useOfFirstArgument(e *expr.Expr, use fieldUse) fieldUse {
	if field, isField := extractedField(e); isField {
		return fieldUse{opened: true, fields: map[string]fieldUse{field: use}}
	}
	isCallOf := func(names ...string) bool { return e.Op == expr.Call && slices.Contains(names, e.Name) }
	isList := e.Args[0].Type.Opened().Kind == types.List

	switch {
	case isOpening(e), isList && isCallOf("list_extract", "list_slice"):
		return use.ofOpened()
	case isCallOf("is null", "is not null"):
		return fieldUse{}
	case isList && isCallOf("array_length", "length"):
		return fieldUse{opened: true}
	case e.Op == expr.Transform:
		inner := fieldUses{}
		inner.addUsed(e.Lambda.Body, use)
		inner.addUsed(e.Lambda.Where, wholeValue)
		return inner[expr.ElementColumn].ofOpened()
	default:
		return wholeValue
	}
}

// narrow notes the uses in the scan's table. written is how the result's writer takes JSON.
func (uses fieldUses) narrow(scan *logical.Scan, written source.Taken) {
	scan.Table = scan.Table.WithColumns()
	for i, position := range scan.Positions {
		column, use := &scan.Table.Columns[position], uses[scan.IDs[i]]
		whole := column.Type.Decoded()
		switch {
		case whole.Kind == types.Text:
			mayBeWritten := use.needsShape() || use.taken&source.AsJSON != 0
			column.Plain = scan.Table.Open && !column.Declared && written != source.AsText && mayBeWritten
		case column.Type.IsShaped() && !use.needsShape() && !sharesValues(scan, position):
			column.Taken = cmp.Or(use.taken, source.AsJSON)
		case use.of(whole) != whole:
			column.Used = use.of(whole)
		}
	}
}

// sharesValues reports whether the column at a position is a path, or the scan also reads a path into it.
func sharesValues(scan *logical.Scan, position int) bool {
	return slices.ContainsFunc(scan.Positions, func(other int) bool {
		column := &scan.Table.Columns[other]
		return column.Path != nil && (other == position || column.Parent == position)
	})
}
