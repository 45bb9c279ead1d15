package logical

import (
	"strings"

	"mrsql/internal/expr"
	"mrsql/internal/types"
)

// Fields returns the columns of the result.
func (q *Query) Fields() []types.Field {
	fields := make([]types.Field, len(q.Output))
	for i, t := range q.Columns.Types(q.Output) {
		fields[i] = types.Field{Name: q.Names[i], Type: t}
	}
	return fields
}

// SortFirstBy sorts the query by some of its Output, and then by its own ORDER BY.
func (q *Query) SortFirstBy(outputs []int) {
	if len(outputs) == 0 {
		return
	}
	sort := &Sort{Input: q.Root}
	for _, i := range outputs {
		sort.Keys = append(sort.Keys, SortKey{Column: q.Output[i]})
	}
	if own, ok := q.Root.(*Sort); ok {
		sort.Input, sort.Keys = own.Input, append(sort.Keys, own.Keys...)
	}
	q.Root = sort
}

// Compute returns a new column that Output may list. It lies below the query's ORDER BY, which so stays its root.
func (q *Query) Compute(name string, value *expr.Expr) expr.ColumnID {
	below := &q.Root
	if sort, ok := q.Root.(*Sort); ok {
		below = &sort.Input
	}
	id := q.Columns.Add(name, value.Type)
	*below = &Project{Input: *below, Columns: []Assignment{{id, value}}}
	return id
}

// MarkedFields is like Fields, with the UTC mark on the timestamps that are passed through from files that have it.
// It is for writers, so it has no readings.
func (q *Query) MarkedFields() []types.Field {
	m := marks{columns: q.Columns, marked: map[expr.ColumnID]types.Type{}, seen: map[*Shared]bool{}}
	m.follow(q.Root)

	fields := q.Fields()
	for i, id := range q.Output {
		fields[i].Type = fields[i].Type.Plain().MarkedLike(m.marked[id])
	}
	return fields
}

// marks follows the UTC mark from the scans upwards.
type marks struct {
	columns *Columns
	// marked holds the marked type of each column that is a file's, or a part of one.
	marked map[expr.ColumnID]types.Type
	seen   map[*Shared]bool
}

func (m marks) follow(node Node) {
	for _, input := range node.Inputs() {
		m.follow(*input)
	}

	switch node := node.(type) {
	case *Scan:
		for i, id := range node.IDs {
			m.marked[id] = node.Table.Columns[node.Positions[i]].Marked
		}
	case *Project:
		m.assign(node.Columns)
	case *Aggregate:
		m.assign(node.Keys)
	case *Unnest:
		for _, generator := range node.Generators {
			if generator.List != nil {
				m.marked[generator.ID] = m.of(generator.List).Element()
			}
		}
	case *SetOperation:
		m.combine(node.IDs, node.Branches...)
	case *SharedScan:
		if !m.seen[node.Shared] {
			m.seen[node.Shared] = true
			m.follow(node.Shared.Root)
		}
		m.combine(node.IDs, node.Shared.Branch)
	}
}

func (m marks) assign(assignments []Assignment) {
	for _, a := range assignments {
		m.marked[a.ID] = m.of(a.Expr)
	}
}

// combine keeps the marks that all branches have.
func (m marks) combine(ids []expr.ColumnID, branches ...Branch) {
	for i, id := range ids {
		t := m.columns.Fields[id].Type
		marked := make([]types.Type, len(branches))
		for b, branch := range branches {
			marked[b] = t.MarkedLike(m.marked[branch.Columns[i]])
		}
		m.marked[id] = t.MarkedLike(marked...)
	}
}

// of returns the marked type of a column or of a part of one, and NULL for what is computed.
func (m marks) of(e *expr.Expr) types.Type {
	switch {
	case e.Op == expr.Column:
		return m.marked[e.Column]
	case e.Op == expr.Cast && e.Type.Kind == e.Args[0].Type.Kind:
		return m.of(e.Args[0])
	case e.Op == expr.Call && e.Name == "list_extract":
		return m.of(e.Args[0]).Element()
	case e.Op == expr.Call && e.Name == "struct_extract":
		for _, field := range m.of(e.Args[0]).Fields() {
			if strings.EqualFold(field.Name, e.Args[1].Value.Text) {
				return field.Type
			}
		}
	}
	return types.Null.Type()
}
