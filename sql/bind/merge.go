package bind

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// merger binds a MERGE, as a join of the target and the source in which each row picks its clause.
type merger struct {
	modification
	source relation
	// visible holds the names that the clauses of each kind can use.
	visible map[syntax.Matching]relation
	// inSource is NULL for a row of the target that no source row matched. It is 0 if the join keeps no such row.
	inSource expr.ColumnID
}

func (b *binder) merge(node *syntax.Merge) (*logical.Modify, error) {
	t := b.modifiedTarget(node.Table, "MERGE")
	if t == nil {
		return nil, b.err
	}
	outer := b.with(node.With, nil)
	m := &merger{modification: modification{block: b.newBlock(noTable(), outer, "WHEN"), verb: "MERGE", target: t}}
	m.source = b.from(node.Source, outer)
	m.joinSource(node, outer)
	if b.err != nil {
		return nil, b.err
	}

	m.chosen = m.compute(m.chooseClause(node.Clauses))
	m.columns.Fields[m.chosen.Column].Name = "clause"
	m.filter(m.call(0, "not", m.call(0, "is null", m.chosen)))
	changing := slices.DeleteFunc(slices.Clone(node.Clauses), func(c syntax.MergeClause) bool { return c.Skips || c.Fails })
	if hasClause(changing, syntax.Matched) {
		m.refuseSecondMatch()
	}
	for i, c := range changing {
		m.within(c.Matching, m.isChosen(i), func() {
			m.clauses = append(m.clauses, clause{action: c.Action, values: m.valuesOfClause(c)})
		})
	}
	return m.finishWith(m.changes())
}

func hasClause(clauses []syntax.MergeClause, kind syntax.Matching) bool {
	return slices.ContainsFunc(clauses, func(c syntax.MergeClause) bool { return c.Matching == kind && !c.Skips })
}

// joinSource joins the target and the source, and keeps the unmatched rows that some clause is for.
func (m *merger) joinSource(node *syntax.Merge, outer *scope) {
	join := &syntax.Join{At: node.Source.Pos(), Right: node.Source, On: node.On, Using: node.Using}
	keepsSource, keepsTarget := hasClause(node.Clauses, syntax.NotMatchedByTarget), hasClause(node.Clauses, syntax.NotMatchedBySource)
	switch {
	case keepsSource && keepsTarget:
		join.Kind = logical.Full
	case keepsSource:
		join.Kind = logical.Right
	case keepsTarget:
		join.Kind = logical.Left
	}

	if keepsSource && m.target.table.Delta == nil {
		number := m.numbering("row_number")
		m.source.node = &logical.Window{Input: m.source.node, Calls: []logical.WindowCall{number}}
		m.sourceOrder = number.ID
	}
	if keepsTarget {
		m.inSource = m.columns.Add("in_source", types.Bool.Type())
		m.source.node = &logical.Project{Input: m.source.node, Columns: []logical.Assignment{{ID: m.inSource, Expr: boolean(true)}}}
	}

	m.scope.relation = m.joinBeside(join, &scope{parent: outer, relation: m.target.relation}, m.source)
	m.visible = map[syntax.Matching]relation{
		syntax.Matched:            m.scope.relation,
		syntax.NotMatchedByTarget: m.source,
		syntax.NotMatchedBySource: m.target.relation,
	}
}

// isOfKind tests whether a row of the join is one that clauses of a kind are for.
func (m *merger) isOfKind(kind syntax.Matching) *expr.Expr {
	lacksSource := boolean(false)
	if m.inSource != 0 {
		lacksSource = m.call(0, "is null", m.columns.Ref(m.inSource))
	}
	switch kind {
	case syntax.NotMatchedByTarget:
		return m.lacksTarget()
	case syntax.NotMatchedBySource:
		return lacksSource
	default:
		return m.call(0, "not", expr.NewOr(m.lacksTarget(), lacksSource))
	}
}

// chooseClause returns the index of a row's clause among those that change something, or NULL if it is left alone.
func (m *merger) chooseClause(nodes []syntax.MergeClause) *expr.Expr {
	none := expr.NewConst(types.NullValue(types.Int.Type()))
	var arms []*expr.Expr
	changing := 0
	for _, node := range nodes {
		applies, outcome := m.isOfKind(node.Matching), none
		if node.Condition != nil {
			m.within(node.Matching, applies, func() {
				applies = m.choice(node.At, applies, m.condition(node.Condition), boolean(false))
			})
		}
		switch {
		case node.Fails:
			m.within(node.Matching, m.isOfKind(node.Matching), func() { outcome = m.failure(node) })
		case !node.Skips:
			outcome = integer(int64(changing))
			changing++
		}
		arms = append(arms, applies, outcome)
	}
	return m.choice(m.target.at, append(arms, none)...)
}

// failure binds THEN ERROR.
func (m *merger) failure(node syntax.MergeClause) *expr.Expr {
	message := text("MERGE met a row for its clause THEN ERROR, and changed nothing")
	if node.Message != nil {
		message = m.call(node.At, "concat_ws", text(": "), message, m.cast(node.At, m.expression(node.Message), types.Text.Type()))
	}
	return m.call(node.At, "error", message)
}

// within binds a part of a clause, which sees the names of its kind. Its subqueries are run only for the
// rows for which applies is true, so that no other row can make them fail.
func (m *merger) within(kind syntax.Matching, applies *expr.Expr, bind func()) {
	names := m.visible[kind]
	m.scope.columns, m.scope.tables = names.columns, names.tables
	before := len(m.rows)
	m.guard = applies
	bind()
	m.guard = nil
	for _, s := range m.rows[before:] {
		if join, is := s.node.(*logical.Join); is && join.Kind == logical.Single {
			join.Condition = applies
		}
	}
}

func (m *merger) valuesOfClause(node syntax.MergeClause) map[int]*expr.Expr {
	switch {
	case node.Action == logical.DeleteRow:
		return nil
	case node.Pairing == syntax.Listed:
		return m.listedValues(node.Columns, node.Values, node.At)
	default:
		return m.pairedValues(node.Pairing, node.At)
	}
}

// pairedValues gives each column of the source to one of the target.
func (m *merger) pairedValues(pairing syntax.Pairing, at token.Pos) map[int]*expr.Expr {
	given := &columnList{all: slices.DeleteFunc(slices.Clone(m.source.columns.all), func(c *column) bool { return c.hidden })}
	var names []syntax.Name
	if pairing == syntax.ByName {
		names = namesAt(at, given.names())
	}
	positions := m.positionsFor(m.target, names, len(given.all), at)
	if m.err != nil {
		return nil
	}

	values := map[int]*expr.Expr{}
	for i, c := range given.all {
		namesake := m.target.columns.find(c.name)
		if namesake != nil && !namesake[0].hidden && namesake[0].position != positions[i] {
			m.notify("MERGE goes by position, so the source's column " + c.name + " is written to " +
				m.target.columns.all[positions[i]].name + "; write UPDATE BY NAME and INSERT BY NAME to go by name")
		}
		values[positions[i]] = m.assigned(at, m.columnOf(m.scope, c, at), positions[i])
	}
	return values
}
