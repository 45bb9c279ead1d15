package bind

import (
	"maps"
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// modification is an UPDATE, a DELETE or a MERGE while it is bound. Its block has a row for each change.
type modification struct {
	*block
	verb    string
	target  *target
	clauses []clause
	// chosen is the index of each row's clause.
	chosen *expr.Expr
	// sourceOrder, if not 0, numbers the rows of the source.
	sourceOrder expr.ColumnID
}

// clause is one way to change a row, with the new values by the positions of their columns.
type clause struct {
	action logical.Action
	values map[int]*expr.Expr
}

func (b *binder) update(node *syntax.Update) (*logical.Modify, error) {
	m := b.modificationOf("UPDATE", node.Changing, node.From, node.Where)
	if m == nil {
		return nil, b.err
	}
	if node.From != nil {
		m.refuseSecondMatch()
	}
	m.place.clause = "SET"
	columns, values := syntax.Unzip(node.Set)
	m.clauses = []clause{{action: logical.UpdateRow, values: m.listedValues(columns, values, m.target.at)}}
	return m.finishWith(m.changes())
}

func (b *binder) deleteFrom(node *syntax.Delete) (*logical.Modify, error) {
	m := b.modificationOf("DELETE", node.Changing, node.Using, node.Where)
	if m == nil {
		return nil, b.err
	}
	m.clauses = []clause{{action: logical.DeleteRow}}
	changes := m.changes()
	if node.Using != nil {
		changes = b.distinct(changes, nil)
	}
	return m.finishWith(changes)
}

// modificationOf starts an UPDATE or a DELETE, with the rows that its WHERE keeps. It returns nil after an error.
func (b *binder) modificationOf(verb string, node syntax.Changing, others syntax.Table, where syntax.Expr) *modification {
	t := b.modifiedTarget(node.Table, verb)
	if t == nil {
		return nil
	}
	outer, from := b.with(node.With, nil), t.relation
	if others != nil {
		beside := &scope{parent: outer, relation: from}
		from = b.joinBeside(&syntax.Join{At: others.Pos(), Right: others}, beside, b.from(others, beside))
	}
	m := &modification{block: b.newBlock(from, outer, "WHERE"), verb: verb, target: t, chosen: integer(0)}
	if where != nil {
		m.filter(m.condition(where))
	}
	return m
}

// modifiedTarget is target for a statement that must tell the rows apart.
func (b *binder) modifiedTarget(node syntax.Table, verb string) *target {
	t := b.target(node, verb)
	if t == nil || !t.isPlain() {
		return t
	}
	b.refuseParquetFile(t, verb)
	switch {
	case len(t.table.Files) > 1, len(t.table.Files) == 0 && !t.inserts:
		b.failf(t.at, "%s changes a table that is one delimited file, and the files of %s cannot all change in one step; %s",
			verb, t.table.Name, deltaAdvice)
	case t.table.OffsetPosition() < 0:
		b.failf(t.at, "%s changes a table that is one delimited file, which this is not; %s", verb, deltaAdvice)
	}
	if b.err != nil {
		return nil
	}
	return t
}

// identity returns the positions of the columns that tell the target's rows apart. The last is a number.
func (m *modification) identity() []int {
	table := m.target.table
	if table.Delta != nil {
		return []int{table.FilenamePosition(), table.RowNumberPosition()}
	}
	return []int{table.OffsetPosition()}
}

func (m *modification) identityIDs() (ids []expr.ColumnID) {
	for _, position := range m.identity() {
		ids = append(ids, m.idOf(m.target.columns.all[position]))
	}
	return ids
}

// lacksTarget tests for a source row that matched no row of the target.
func (m *modification) lacksTarget() *expr.Expr {
	ids := m.identityIDs()
	return m.call(0, "is null", m.columns.Ref(ids[len(ids)-1]))
}

// refuseSecondMatch makes the query fail if two of the rows so far would change the same row of the target.
func (m *modification) refuseSecondMatch() {
	match := m.numbering("row_number")
	m.add(step{node: &logical.Window{PartitionBy: m.identityIDs(), Calls: []logical.WindowCall{match}}})

	isAlone := expr.NewOr(m.call(0, "=", m.columns.Ref(match.ID), integer(1)), m.lacksTarget())
	failure := m.call(0, "error", text(m.verb+" found two source rows for one row of "+m.target.table.Name+
		", and changed nothing; keep one for each key, as with DISTINCT ON or QUALIFY"))
	m.filter(m.choice(0, isAlone, boolean(true), failure))
}

// choice builds a CASE, of tests and results in turn and a last result for all other rows.
func (b *binder) choice(at token.Pos, arms ...*expr.Expr) *expr.Expr {
	if len(arms) == 1 {
		return arms[0]
	}
	e, err := expr.NewCase(arms...)
	return b.built(at, e, err, arms...)
}

// listedValues binds the values that a clause spells out. Without names they are for all columns.
func (m *modification) listedValues(names []syntax.Name, nodes []syntax.Expr, at token.Pos) map[int]*expr.Expr {
	positions := m.positionsFor(m.target, names, len(nodes), at)
	if m.err != nil {
		return nil
	}
	values := map[int]*expr.Expr{}
	for i, node := range nodes {
		values[positions[i]] = m.assigned(node.Pos(), m.newValue(node), positions[i])
	}
	return values
}

func (m *modification) assigned(at token.Pos, e *expr.Expr, position int) *expr.Expr {
	if column := &m.target.table.Columns[position]; column.PerFile && m.target.isPlain() {
		m.failf(at, "column %q is not in the file, so it cannot be set; %s", column.Name, deltaAdvice)
	}
	return m.stored(at, e, m.target, position)
}

// set returns the positions of the columns that a change has values for.
func (m *modification) set() (positions []int) {
	for _, c := range m.clauses {
		if c.action != logical.DeleteRow && !m.target.isPlain() {
			return m.target.visible()
		}
		positions = slices.AppendSeq(positions, maps.Keys(c.values))
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}

// changes returns the rows of logical.Modify.Query, in any order.
func (m *modification) changes() result {
	r := result{ids: m.identityIDs()}
	for _, id := range r.ids {
		r.names = append(r.names, m.columns.Fields[id].Name)
	}
	give := func(name string, e *expr.Expr) {
		r.ids, r.names = append(r.ids, m.emit(name, e)), append(r.names, name)
	}

	give("action", m.byClause(func(c clause) *expr.Expr { return integer(int64(c.action)) }, integer(0)))
	give("clause", m.chosen)
	for _, position := range m.set() {
		column := &m.target.table.Columns[position]
		// The target's columns are NULL beside a row to insert, so they also stand for the values that it lacks.
		kept := null
		if !m.target.isPlain() {
			kept = m.cast(0, m.columns.Ref(m.idOf(m.target.columns.all[position])), column.Type.Plain())
		}
		give(column.Name, m.byClause(func(c clause) *expr.Expr { return c.values[position] }, kept))
	}
	r.root = m.assemble()
	return r
}

// byClause computes for each row only what its own clause gives, or otherwise if that is nil.
func (m *modification) byClause(given func(clause) *expr.Expr, otherwise *expr.Expr) *expr.Expr {
	var arms []*expr.Expr
	for i, c := range m.clauses {
		if e := given(c); e != nil {
			arms = append(arms, m.isChosen(i), e)
		}
	}
	if len(arms) > 0 && len(arms) == 2*len(m.clauses) {
		arms, otherwise = arms[:len(arms)-2], arms[len(arms)-1]
	}
	return m.choice(m.target.at, append(arms, otherwise)...)
}

func (m *modification) isChosen(clause int) *expr.Expr {
	return m.call(0, "=", m.chosen, integer(int64(clause)))
}

// finishWith puts the changes in the order that the target needs.
func (m *modification) finishWith(changes result) (*logical.Modify, error) {
	if m.err != nil {
		return nil, m.err
	}
	_, readsTargetAlone := m.scope.node.(*logical.Scan)
	hasSubquery := slices.ContainsFunc(m.rows, func(s step) bool { _, joins := s.node.(*logical.Join); return joins })
	if m.target.table.Delta == nil && (hasSubquery || !readsTargetAlone) {
		keys := []logical.SortKey{{Column: changes.ids[0]}}
		if m.sourceOrder != 0 {
			keys = append(keys, logical.SortKey{Column: m.sourceOrder})
		}
		changes = m.sorted(changes, keys)
	}

	query, err := m.finish(changes)
	bound := &logical.Modify{Verb: m.verb, Table: m.target.table, Query: query, Identity: m.identity(), Set: m.set()}
	for _, c := range m.clauses {
		bound.Clauses = append(bound.Clauses, logical.Clause{Action: c.action, Assigned: slices.Sorted(maps.Keys(c.values))})
	}
	return bound, err
}
