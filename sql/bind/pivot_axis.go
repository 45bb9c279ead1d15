package bind

import (
	"slices"
	"strings"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// axis is one item of a PIVOT's ON. A heading is one entry of each axis.
type axis struct {
	// keys are several in (a, b) IN ((1, 2), …).
	keys []*expr.Expr
	// entries have a constant for each key, of that key's type.
	entries [][]*expr.Expr
	names   []string
}

func (k *block) axis(node syntax.PivotAxis, from syntax.Table) axis {
	at := node.Key.Pos()
	var a axis
	if node.In != nil {
		a.keys = k.expressions(rowOf(node.Key))
	} else {
		a.keys = append(a.keys, k.expression(node.Key))
	}
	if a.keys[0].Op == expr.Const {
		k.failf(at, "a PIVOT on a constant does nothing; a column's name goes in double quotes")
	}

	switch {
	case node.In != nil:
		k.listEntries(&a, node.In)
	case node.Query != nil:
		k.findEntries(at, &a, firstOccurrences(node.Query))
	default:
		k.findEntries(at, &a, sortedValues(node.Key, from))
	}
	for i := range a.keys {
		k.matchTypes(at, &a, i)
	}
	return a
}

// listEntries binds the list after IN. As in DuckDB, a bare name there is a text.
func (b *binder) listEntries(a *axis, list []*syntax.Selected) {
	constants := b.newBlock(noTable(), nil, "the IN of a PIVOT")
	seen := map[string]bool{}
	for _, item := range list {
		var entry []*expr.Expr
		var words []string
		for _, node := range rowOf(item.Value) {
			if name, ok := node.(*syntax.Column); ok && name.Qualifier == "" {
				node = &syntax.String{At: name.At, Text: name.Text}
			}
			value := b.pivotConstant(node.Pos(), constants.expression(node))
			entry = append(entry, value)
			words = append(words, b.spellValue(node.Pos(), value))
		}
		if len(entry) != len(a.keys) {
			b.failf(item.Pos(), "this has %d values, for %d columns before IN", len(entry), len(a.keys))
		}

		name := strings.Join(words, "_")
		if item.Aliased {
			name = item.Name.Text
		}
		identity := strings.Join(words, "\x00")
		if seen[identity] && !slices.Contains(words, "NULL") {
			b.failf(item.Pos(), "IN lists %.60q twice", strings.Join(words, ", "))
		}
		seen[identity] = true
		a.entries = append(a.entries, entry)
		a.names = append(a.names, name)
	}
}

// findEntries runs a query of distinct values. It asks for just enough of them to know that they are too many.
func (k *block) findEntries(at token.Pos, a *axis, query *syntax.Query) {
	const enough = syntax.MaxColumns + 2 // one may be NULL
	rows := k.runAhead(at, k.scope.parent, enough, func(b *binder, outer *scope) result { return b.query(query, outer) })
	for _, row := range rows {
		if !row[0].Null {
			value := expr.NewConst(row[0])
			a.entries = append(a.entries, []*expr.Expr{value})
			a.names = append(a.names, k.spellValue(at, value))
		}
	}
}

// sortedValues returns SELECT DISTINCT key FROM from ORDER BY ALL.
func sortedValues(key syntax.Expr, from syntax.Table) *syntax.Query {
	at := key.Pos()
	item := &syntax.Selected{Value: key, Name: syntax.Name{At: at, Text: "value"}}
	query := syntax.QueryOf(&syntax.Select{At: at, Distinct: true, Items: []syntax.Item{item}, From: from})
	query.Ending.OrderBy = []syntax.SortKey{{At: at}}
	return query
}

// firstOccurrences returns the query of the distinct values in another's first column, in the order in which they come.
func firstOccurrences(query *syntax.Query) *syntax.Query {
	at := query.Pos()
	value, position := syntax.Name{At: at, Text: "value"}, syntax.Name{At: at, Text: "position"}
	selected := &syntax.Selected{Value: &syntax.Column{Name: value}, Name: value}
	rowNumber := &syntax.Call{At: at, Name: "row_number", Over: &syntax.Window{At: at}}
	numbered := syntax.QueryOf(&syntax.Select{
		At:    at,
		Items: []syntax.Item{selected, &syntax.Selected{Value: rowNumber, Name: position, Aliased: true}},
		From:  &syntax.DerivedTable{Query: query, Alias: syntax.Alias{At: at, Columns: []syntax.Name{value}}},
	})
	distinct := syntax.QueryOf(&syntax.Select{
		At: at, Distinct: true, Items: []syntax.Item{selected}, From: &syntax.DerivedTable{Query: numbered},
	})
	distinct.Ending.OrderBy = []syntax.SortKey{{At: at, Value: &syntax.Column{Name: position}}}
	return distinct
}

// pivotConstant returns the constant that e is.
func (b *binder) pivotConstant(at token.Pos, e *expr.Expr) *expr.Expr {
	if len(e.Columns(nil)) > 0 {
		b.failf(at, "the IN of a PIVOT takes constants, or one subquery in place of the list")
	}
	if b.err != nil {
		return null
	}
	value, err := expr.Evaluate(e)
	if err != nil {
		return b.mistyped(at, "%v", err)
	}
	return expr.NewConst(value)
}

func (b *binder) spellValue(at token.Pos, value *expr.Expr) string {
	if value.Value.Null {
		return "NULL"
	}
	return b.pivotConstant(at, b.cast(at, value, types.Text.Type())).Value.Text
}

// matchTypes gives one key of an axis and its constants the type in which they are compared. Numbers and times are
// compared as such, and all else by its text, so that two spellings of a formatted value never share their rows.
func (b *binder) matchTypes(at token.Pos, a *axis, i int) {
	if b.err != nil {
		return
	}
	values := make([]*expr.Expr, len(a.entries))
	for row, entry := range a.entries {
		values[row] = entry[i]
	}
	key := a.keys[i]
	if key.Type.HasReading() && slices.ContainsFunc(values, isQuantity) {
		value := expr.ValueOf(key)
		key = b.built(at, value, nil, key)
	}

	common := types.Text.Type()
	if isQuantity(key) {
		common = b.commonType(at, append(values, key)...)
	}
	a.keys[i] = b.cast(at, key, common)
	for _, entry := range a.entries {
		entry[i] = b.pivotConstant(at, b.cast(at, entry[i], common))
	}
}

func isQuantity(e *expr.Expr) bool {
	return e.Type.IsNumber() || isTemporal(e) || e.Type.Kind == types.Bool
}

// headings returns the names of all headings, and the column that has the index of each row's own, or NULL.
func (k *block) headings(at token.Pos, axes []axis) (number *expr.Expr, names []string) {
	if slices.ContainsFunc(axes, func(a axis) bool { return a.names == nil }) {
		return null, nil
	}
	number, names = k.entryOf(at, axes[0]), axes[0].names
	for _, a := range axes[1:] {
		first := k.call(at, "*", number, integer(int64(len(a.names))))
		number = k.compute(k.call(at, "+", first, k.entryOf(at, a)))

		var longer []string
		for _, before := range names {
			for _, name := range a.names {
				k.spend(at, (len(before)+len(name))/workBytes)
				if k.err != nil {
					return null, nil
				}
				longer = append(longer, before+"_"+name)
			}
		}
		names = longer
	}
	return number, names
}

// entryOf joins the rows with an axis's entries, and returns the index of the entry that each row has, or NULL.
func (k *block) entryOf(at token.Pos, a axis) *expr.Expr {
	entries := &logical.Values{}
	var equalities []*expr.Expr
	for i, key := range a.keys {
		id := k.columns.Add("pivot value", key.Type)
		entries.IDs = append(entries.IDs, id)
		comparison := "="
		if slices.ContainsFunc(a.entries, func(entry []*expr.Expr) bool { return entry[i].Value.Null }) {
			comparison = "is not distinct from"
		}
		equalities = append(equalities, k.call(at, comparison, k.compute(key), k.columns.Ref(id)))
	}

	index := k.columns.Add("pivot column", types.Int.Type())
	entries.IDs = append(entries.IDs, index)
	for i, entry := range a.entries {
		entries.Rows = append(entries.Rows, append(slices.Clone(entry), integer(int64(i))))
	}
	k.add(step{node: &logical.Join{Kind: logical.Left, Right: entries, Condition: expr.NewAnd(equalities...)}})
	return k.columns.Ref(index)
}
