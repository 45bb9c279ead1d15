package bind

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mrsql/internal/delta"
	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// DeltaRows returns the query of the rows that a Delta table takes for those of q: whole, in the table's types, checked
// against its rules, and sorted by its partition columns. sources has, for each of the table's columns, its index in
// q.Output, or -1 if q has no value for it.
func DeltaRows(ctx context.Context, q *logical.Query, sources []int, rules *delta.Rules, parsers Parsers) (*logical.Query, error) {
	f := &rowFitter{binder: newBinder(ctx, Env{}, &syntax.Tree{Hints: q.Hints}, parsers), rules: rules}
	f.columns, f.rows.root = q.Columns, q.Root
	var order []logical.SortKey
	if sort, isSorted := q.Root.(*logical.Sort); isSorted {
		f.rows.root, order = sort.Input, sort.Keys
	}

	if err := f.convert(q, sources); err != nil {
		return nil, err
	}
	for i, column := range rules.Columns {
		if err := f.fill(i, column, sources[i] >= 0); err != nil {
			return nil, err
		}
	}
	for i, column := range rules.Columns {
		if err := f.generate(i, column); err != nil {
			return nil, err
		}
	}
	for _, check := range rules.Checks {
		if err := f.check(check); err != nil {
			return nil, err
		}
	}
	f.sort(order)
	return f.finish(f.rows)
}

// rowFitter stacks on a query the steps that make its rows those of a Delta table.
type rowFitter struct {
	*binder
	rules *delta.Rules
	rows  result
}

func (f *rowFitter) convert(q *logical.Query, sources []int) error {
	f.rows.ids = make([]expr.ColumnID, len(sources))
	for i, column := range f.rules.Columns {
		f.rows.names = append(f.rows.names, column.Name)
		value := expr.NewConst(types.NullValue(column.Type))
		if sources[i] >= 0 {
			value = f.columns.Ref(q.Output[sources[i]])
		}
		if err := f.set(i, value); err != nil {
			return err
		}
	}
	return nil
}

// set gives a column another value, in the column's type.
func (f *rowFitter) set(i int, value *expr.Expr) error {
	column := f.rules.Columns[i]
	if lost := lostField(value.Type.Decoded(), column.Type); lost != "" {
		return fault.New(fault.Query, "column %q of the Delta table '%s' has no field %q", column.Name, f.rules.Folder, lost)
	}
	cast, err := expr.NewCast(value, column.Type)
	if err != nil {
		return fmt.Errorf("column %q of the Delta table '%s': %w", column.Name, f.rules.Folder, err)
	}
	if cast.Op == expr.Column {
		f.rows.ids[i] = cast.Column
		return nil
	}
	f.rows.ids[i] = f.columns.Add(column.Name, column.Type)
	f.rows.root = &logical.Project{Input: f.rows.root, Columns: []logical.Assignment{{ID: f.rows.ids[i], Expr: cast}}}
	return nil
}

// lostField returns the name of a field that a cast between two types would drop, or "".
func lostField(from, to types.Type) string {
	if from.Kind != to.Kind || !from.IsNested() || from.IsRow() {
		return ""
	}
	if from.Kind != types.Struct {
		return lostField(from.Element(), to.Element())
	}
	for _, field := range from.Fields() {
		i := slices.IndexFunc(to.Fields(), func(other types.Field) bool { return strings.EqualFold(other.Name, field.Name) })
		if i < 0 {
			return field.Name
		}
		if lost := lostField(field.Type, to.Fields()[i].Type); lost != "" {
			return lost
		}
	}
	return ""
}

func (f *rowFitter) fill(i int, column delta.ColumnRule, given bool) error {
	if given || column.Default == "" {
		return nil
	}
	value, err := f.rule("the default of "+column.Name, column.Default, column.Type)
	if err != nil {
		return err
	}
	return f.set(i, value)
}

// generate computes a generated column. A row may bring NULL for it, or the same value.
func (f *rowFitter) generate(i int, column delta.ColumnRule) error {
	if column.Generated == "" {
		return nil
	}
	given := f.columns.Ref(f.rows.ids[i])
	value, err := f.rule("the generated column "+column.Name, column.Generated, column.Type)
	if err != nil {
		return err
	}
	if err := f.set(i, value); err != nil {
		return err
	}
	agrees := expr.NewOr(f.call(0, "is null", given), f.call(0, "=", given, f.columns.Ref(f.rows.ids[i])))
	return f.require(agrees, fmt.Sprintf("the generated column %q of the Delta table '%s' must be %s; give it NULL to have it computed",
		column.Name, f.rules.Folder, column.Generated))
}

func (f *rowFitter) check(check delta.Check) error {
	holds, err := f.rule(check.Name, check.Condition, types.Bool.Type())
	if err != nil {
		return err
	}
	return f.require(holds, fmt.Sprintf("a row violates %s of the Delta table '%s': %s", check.Name, f.rules.Folder, check.Condition))
}

// rule binds one of the table's expressions over the rows as they now are.
func (f *rowFitter) rule(name, text string, t types.Type) (*expr.Expr, error) {
	f.source = token.Source(text)
	node, err := f.parsers.Spark(f.source)
	if err == nil {
		k := f.newBlock(f.relationOf(f.rows, syntax.Alias{}), nil, name)
		value := f.cast(node.Pos(), k.expression(node), t)
		f.rows.root = k.assemble()
		if f.err == nil {
			return value, nil
		}
		err = f.err
	}
	return nil, certainf("cannot write the Delta table '%s': mrsql cannot compute %s, %s: %v", f.rules.Folder, name, text, err)
}

// require fails the query at a row for which a condition is not true.
func (f *rowFitter) require(condition *expr.Expr, message string) error {
	failure := f.call(0, "error", expr.NewConst(types.TextValue(message)))
	guard, err := expr.NewCase(condition, expr.NewConst(types.BoolValue(true)), failure)
	f.rows.root = &logical.Filter{Input: f.rows.root, Condition: guard}
	return err
}

// sort puts the rows of each partition together, in the query's own order.
func (f *rowFitter) sort(order []logical.SortKey) {
	var keys []logical.SortKey
	for i, column := range f.rules.Columns {
		if column.Partitions {
			keys = append(keys, logical.SortKey{Column: f.rows.ids[i]})
		}
	}
	for _, key := range order {
		if !slices.ContainsFunc(keys, func(k logical.SortKey) bool { return k.Column == key.Column }) {
			keys = append(keys, key)
		}
	}
	if keys != nil {
		f.rows.root = &logical.Sort{Input: f.rows.root, Keys: keys}
	}
}
