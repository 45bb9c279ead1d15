package bind

import (
	"path"
	"slices"
	"strings"

	"mrsql/catalog"
	"mrsql/internal/expr"
	"mrsql/internal/format/number"
	"mrsql/internal/format/style"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// target is the table that a statement changes. Its columns are in the order of the table's.
type target struct {
	relation
	table *catalog.Table
	at    token.Pos
	// inserts is set for a statement that may add rows.
	inserts bool
}

// target binds the table to change, which no WITH query hides. It returns nil after an error.
func (b *binder) target(node syntax.Table, verb string) *target {
	from := b.from(node, nil)
	scan, isTable := from.node.(*logical.Scan)
	switch {
	case !isTable:
		b.failf(node.Pos(), "%s changes a table, and this is a view; name the table that it reads", verb)
	case scan.Table.Delta != nil && scan.Table.Delta.Pinned:
		b.failf(node.Pos(), "%s changes the latest version of a table; leave out the version or the time", verb)
	}
	if b.err != nil {
		return nil
	}
	return &target{relation: from, table: scan.Table, at: node.Pos(), inserts: verb == "INSERT" || verb == "MERGE"}
}

// isPlain reports whether the table is just its files, whose types are not recorded anywhere.
func (t *target) isPlain() bool { return t.table.Delta == nil && !t.table.Temporary }

// visible returns the positions of the columns of a whole row.
func (t *target) visible() (positions []int) {
	for position, c := range t.table.Columns {
		if !c.Hidden {
			positions = append(positions, position)
		}
	}
	return positions
}

// isDeclared reports whether a column's type was given, and not inferred from its values.
func (t *target) isDeclared(position int) bool {
	for i, field := range t.table.Options.Types {
		if field.Name == "" && i == position || strings.EqualFold(field.Name, t.table.Columns[position].Name) {
			return true
		}
	}
	return t.table.Options.Columns != nil || !t.isPlain()
}

// positionsOf finds the columns that a statement names for its values.
func (b *binder) positionsOf(t *target, names []syntax.Name) []int {
	var positions []int
	own := b.newBlock(t.relation, nil, "SET")
	for _, name := range names {
		found := own.scope.find(name)
		switch {
		case found == nil:
			own.unknownColumn(own.scope, &syntax.Column{Name: name}, nil)
			return nil
		case found[0].hidden:
			b.failf(name.At, "column %q is not in the file, so it cannot be set", found[0].name)
		case slices.Contains(positions, found[0].position):
			b.failf(name.At, "column %q is set twice", found[0].name)
		}
		positions = append(positions, found[0].position)
	}
	return positions
}

// positionsFor returns the columns that get so many values: those that are named, or else all in their order.
func (b *binder) positionsFor(t *target, names []syntax.Name, values int, at token.Pos) []int {
	positions := t.visible()
	if names != nil {
		positions = b.positionsOf(t, names)
	}
	switch {
	case len(positions) == values:
	case names != nil:
		b.failf(at, "%d values are given for %d columns", values, len(positions))
	default:
		b.failf(at, "table %s has %d columns, and %d values are given; name their columns, or write BY NAME",
			t.table.Name, len(positions), values)
	}
	return positions
}

func namesAt(at token.Pos, texts []string) []syntax.Name {
	names := make([]syntax.Name, len(texts))
	for i, text := range texts {
		names[i] = syntax.Name{At: at, Text: text}
	}
	return names
}

// newValue binds a value for a column. DEFAULT is NULL, unless a column has that name.
func (k *block) newValue(node syntax.Expr) *expr.Expr {
	name, isName := node.(*syntax.Column)
	if isName && fold(name.Text) == "default" && name.Qualifier == "" && !name.DoubleQuoted && k.scope.home(name.Name) == nil {
		return null
	}
	return k.expression(node)
}

// stored converts a new value for a column of the target.
func (b *binder) stored(at token.Pos, e *expr.Expr, t *target, position int) *expr.Expr {
	column := &t.table.Columns[position]
	b.mention(b.idOf(t.columns.all[position]))
	if column.Type.Reading().Style != "" && e.Type.Kind != types.Text && usesReading(e) {
		b.failf(at, "column %q is written in a style of its own, which a computed %s would not have; "+
			"set it to a text in that style, as format and strftime make", column.Name, e.Type)
	}
	return b.fittedTo(at, e, t, position)
}

// fittedTo is fitted for a column of the target. A DATE that was only inferred is no reason to cut a new value's time of day.
func (b *binder) fittedTo(at token.Pos, e *expr.Expr, t *target, position int) *expr.Expr {
	columnType, declared := t.table.Columns[position].Type.Plain(), t.isDeclared(position)
	if !declared && columnType.Kind == types.Date && (e.Type.Kind == types.Timestamp || e.Type.Kind == types.Text) {
		moment := b.cast(at, e, types.Timestamp.Type())
		if moment.Op != expr.Const || !moment.Value.Null && moment.Value.Word%types.MicrosPerDay != 0 {
			return moment
		}
	}
	// A formatted column with a decimal comma would take the point of 1.234 for a mark of thousands.
	written, _ := style.FromString(t.table.Columns[position].Type.Reading().Style)
	if t.inserts && e.Type.IsNumber() && columnType.Kind == types.Text && written.HasDecimalComma() {
		return b.call(at, "replace", b.cast(at, e, columnType), text("."), text(","))
	}
	return b.fitted(at, e, columnType, declared)
}

// usesReading reports whether e computes with the value of a formatted text.
func usesReading(e *expr.Expr) bool {
	isCast := e.Op == expr.Cast || e.Op == expr.TryCast
	if isCast && e.Args[0].Type.HasReading() && e.Type.Kind != types.Text {
		return true
	}
	return slices.ContainsFunc(e.Args, usesReading)
}

// fitted converts a value for a column of type t. A type that was only inferred is no reason to round a number.
func (b *binder) fitted(at token.Pos, e *expr.Expr, t types.Type, declared bool) *expr.Expr {
	if t.IsNumber() && e.Op == expr.Const && e.Type.Kind == types.Text {
		if _, _, isNumber := number.ParseDecimal([]byte(e.Value.Text), 0); isNumber {
			e = b.number(at, strings.TrimSpace(e.Value.Text))
		}
	}
	switch {
	case t.Kind == types.Null:
		return e
	case declared || !t.IsNumber():
		return b.cast(at, e, t)
	case e.Type.IsNumber():
		return b.coerce(at, e, b.commonType(at, e, expr.NewColumn(0, t)))
	}
	return b.coerce(at, e, t)
}

const deltaAdvice = "COPY it to a Delta table with (FORMAT delta), and change that"

// refuseParquetFile fails for a table that is one Parquet file, and not a folder that holds one.
func (b *binder) refuseParquetFile(t *target, verb string) {
	table := t.table
	if !t.isPlain() || table.Reader != "read_parquet" || len(table.Files) != 1 || len(table.Sources) != 1 {
		return
	}
	if path.Base(table.Sources[0]) == path.Base(table.Files[0].Name) {
		b.failf(t.at, "%s cannot change %s, as a Parquet file is only written whole; keep the table in a folder, "+
			"to which INSERT adds files, or %s", verb, table.Files[0].Name, deltaAdvice)
	}
}
