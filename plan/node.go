package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// expand is a node that only the planner makes: stage.Expand over an input.
type expand struct {
	Input logical.Node
	IDs   []expr.ColumnID
	Rows  [][]*expr.Expr
}

func (n *expand) Inputs() []*logical.Node { return []*logical.Node{&n.Input} }

// seenScan reads, within a Step, every row that the recursion has added so far.
type seenScan logical.WorkScan

func (*seenScan) Inputs() []*logical.Node { return nil }

// walk visits a tree's nodes, each before its inputs.
func walk(n logical.Node, visit func(logical.Node)) {
	visit(n)
	for _, input := range n.Inputs() {
		walk(*input, visit)
	}
}

// rewrite replaces each node of a tree, after its inputs.
func rewrite(n logical.Node, rule func(logical.Node) logical.Node) logical.Node {
	for _, input := range n.Inputs() {
		*input = rewrite(*input, rule)
	}
	return rule(n)
}

// parts is a visitor of what one node holds. Any of its functions may be nil.
type parts struct {
	// expression takes each expression that is not nil.
	expression func(**expr.Expr)
	// use takes each column that is used outside an expression, and define each that is defined.
	use, define func(*expr.ColumnID)
}

func (v parts) visit(n logical.Node) {
	switch n := n.(type) {
	case *logical.Scan:
		each(v.define, n.IDs)
	case *logical.SharedScan:
		each(v.define, n.IDs)
	case *logical.WorkScan:
		each(v.define, n.IDs)
	case *seenScan:
		each(v.define, n.IDs)
	case *logical.Values:
		v.rows(n.IDs, n.Rows)
	case *expand:
		v.rows(n.IDs, n.Rows)
	case *logical.Filter:
		v.expressions(&n.Condition)
	case *logical.Project:
		v.assignments(n.Columns)
	case *logical.Unnest:
		for i := range n.Generators {
			g := &n.Generators[i]
			v.expressions(&g.List, &g.Start, &g.Stop, &g.Step)
			v.defines(&g.ID)
		}
	case *logical.Join:
		v.expressions(&n.Condition, &n.Test)
		v.defines(&n.Mark)
	case *logical.AsOfJoin:
		v.expressions(&n.LeftTime, &n.RightTime, &n.LeftTest, &n.RightTest)
		for i := range n.Keys {
			v.expressions(&n.Keys[i].Left, &n.Keys[i].Right)
		}
	case *logical.Aggregate:
		v.assignments(n.Keys)
		for i := range n.Calls {
			v.call(&n.Calls[i])
		}
		v.defines(&n.SetID)
	case *logical.Window:
		each(v.use, n.PartitionBy)
		v.sortKeys(n.OrderBy)
		for i := range n.Calls {
			call := &n.Calls[i]
			v.call(&call.AggregateCall)
			v.expressions(&call.Frame.Start.Edge, &call.Frame.End.Edge)
		}
	case *logical.Sort:
		v.sortKeys(n.Keys)
	case *logical.SetOperation:
		for _, branch := range n.Branches {
			each(v.use, branch.Columns)
		}
		each(v.define, n.IDs)
	case *logical.Recursion:
		each(v.use, n.Seed.Columns)
		each(v.use, n.Step.Columns)
		each(v.define, n.IDs)
	}
}

func each(visit func(*expr.ColumnID), ids []expr.ColumnID) {
	if visit == nil {
		return
	}
	for i := range ids {
		visit(&ids[i])
	}
}

func (v parts) defines(id *expr.ColumnID) {
	if v.define != nil && *id != 0 {
		v.define(id)
	}
}

func (v parts) expressions(places ...**expr.Expr) {
	for _, place := range places {
		if v.expression != nil && *place != nil {
			v.expression(place)
		}
	}
}

func (v parts) list(exprs []*expr.Expr) {
	for i := range exprs {
		v.expressions(&exprs[i])
	}
}

func (v parts) rows(ids []expr.ColumnID, rows [][]*expr.Expr) {
	for _, row := range rows {
		v.list(row)
	}
	each(v.define, ids)
}

func (v parts) assignments(columns []logical.Assignment) {
	for i := range columns {
		v.expressions(&columns[i].Expr)
		v.defines(&columns[i].ID)
	}
}

func (v parts) call(call *logical.AggregateCall) {
	v.list(call.Args)
	v.expressions(&call.Filter)
	v.defines(&call.ID)
}

func (v parts) sortKeys(keys []logical.SortKey) {
	if v.use == nil {
		return
	}
	for i := range keys {
		v.use(&keys[i].Column)
	}
}

// addUses adds the columns that the node itself uses.
func (s *columnSet) addUses(n logical.Node) {
	parts{
		expression: func(e **expr.Expr) { s.addUsed(*e) },
		use:        func(id *expr.ColumnID) { s.add(*id) },
	}.visit(n)
}

// addDefined adds the columns that the node itself defines.
func (s *columnSet) addDefined(n logical.Node) {
	parts{define: func(id *expr.ColumnID) { s.add(*id) }}.visit(n)
}

func (s *columnSet) addOutputs(n logical.Node) {
	s.addDefined(n)
	switch n := n.(type) {
	case *logical.Aggregate, *logical.SetOperation, *logical.Recursion:
	case *logical.Join:
		if n.Kind != logical.RightSemi && n.Kind != logical.RightAnti {
			s.addOutputs(n.Left)
		}
		if n.Kind != logical.Semi && n.Kind != logical.Anti && n.Kind != logical.Mark {
			s.addOutputs(n.Right)
		}
	case *logical.AsOfJoin:
		s.addOutputs(n.Left)
		if n.Kind != logical.Semi && n.Kind != logical.Anti {
			s.addOutputs(n.Right)
		}
	default:
		for _, input := range n.Inputs() {
			s.addOutputs(*input)
		}
	}
}

// outputs returns the columns of a node's rows.
func outputs(n logical.Node) columnSet {
	var s columnSet
	s.addOutputs(n)
	return s
}

// freeColumns returns the columns that a subtree takes from outside itself.
func freeColumns(root logical.Node) columnSet {
	var used, defined columnSet
	walk(root, func(n logical.Node) {
		used.addUses(n)
		defined.addDefined(n)
	})
	return used.without(defined)
}

// readsLoop reports whether a subtree reads the rows of a recursion around it, and so changes from
// round to round.
func readsLoop(root logical.Node) bool {
	var inner []*logical.Recursion
	found := false
	walk(root, func(n logical.Node) {
		switch n := n.(type) {
		case *logical.Recursion:
			inner = append(inner, n)
		case *logical.WorkScan:
			found = found || !slices.Contains(inner, n.Recursion)
		case *seenScan:
			found = found || !slices.Contains(inner, n.Recursion)
		}
	})
	return found
}

// anyExpression reports whether an expression of the node itself passes a test.
func anyExpression(n logical.Node, test func(*expr.Expr) bool) bool {
	found := false
	parts{expression: func(e **expr.Expr) { found = found || test(*e) }}.visit(n)
	return found
}

// anyNode reports whether a node of a subtree passes a test.
func anyNode(root logical.Node, test func(logical.Node) bool) bool {
	return test(root) || slices.ContainsFunc(root.Inputs(), func(input *logical.Node) bool { return anyNode(*input, test) })
}

// filter returns the rows of input for which all conjuncts hold.
func filter(input logical.Node, conjuncts ...*expr.Expr) logical.Node {
	if len(conjuncts) == 0 {
		return input
	}
	return &logical.Filter{Input: input, Condition: expr.NewAnd(conjuncts...)}
}

// project returns input with more columns.
func project(input logical.Node, columns ...logical.Assignment) logical.Node {
	if len(columns) == 0 {
		return input
	}
	return &logical.Project{Input: input, Columns: columns}
}

// aliases defines each of ids as the column of sources at the same place.
func (p *planner) aliases(ids, sources []expr.ColumnID) []logical.Assignment {
	columns := make([]logical.Assignment, len(ids))
	for i, id := range ids {
		columns[i] = logical.Assignment{ID: id, Expr: p.columns.Ref(sources[i])}
	}
	return columns
}

// distinct returns the distinct values of a branch, as the columns ids.
func (p *planner) distinct(ids []expr.ColumnID, b logical.Branch) *logical.Aggregate {
	return &logical.Aggregate{Input: b.Root, Keys: p.aliases(ids, b.Columns)}
}

// keepsLeft reports whether a kind of join gives each left row, or some of them, and no others.
func keepsLeft(kind logical.JoinKind) bool {
	return kind == logical.Left || kind == logical.Semi || kind == logical.Anti || kind == logical.Single || kind == logical.Mark
}
