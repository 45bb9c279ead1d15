package bind

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

const (
	schemaTables, schemaColumns = "information_schema.tables", "information_schema.columns"

	columnsOfTables = `table_catalog table_schema table_name table_type self_referencing_column_name reference_generation
		user_defined_type_catalog user_defined_type_schema user_defined_type_name is_insertable_into is_typed commit_action
		TABLE_COMMENT`
	columnsOfColumns = `table_catalog table_schema table_name column_name ordinal_position:bigint column_default is_nullable
		data_type character_maximum_length:bigint character_octet_length:bigint numeric_precision:bigint
		numeric_precision_radix:bigint numeric_scale:bigint datetime_precision:bigint interval_type interval_precision:bigint
		character_set_catalog character_set_schema character_set_name collation_catalog collation_schema collation_name
		domain_catalog domain_schema domain_name udt_catalog udt_schema udt_name scope_catalog scope_schema scope_name
		maximum_cardinality:bigint dtd_identifier is_self_referencing:boolean is_identity:boolean identity_generation
		identity_start identity_increment identity_maximum identity_minimum identity_cycle:boolean is_generated
		generation_expression is_updatable:boolean COLUMN_COMMENT`
)

func isInformationSchema(name string) bool {
	return fold(name) == schemaTables || fold(name) == schemaColumns
}

// informationSchema binds one of its two tables.
func (b *binder) informationSchema(node *syntax.TableName) relation {
	if fold(node.Name) == schemaTables {
		return b.relationOf(b.listTables(node.At), orNamed(node.Alias, "tables"))
	}
	return b.relationOf(b.listColumns(node.At), orNamed(node.Alias, "columns"))
}

// tableNames returns the names of all tables and views, sorted.
func (b *binder) tableNames(at token.Pos) []string {
	tables, err := b.env.Catalog.Names(b.ctx)
	if err != nil {
		b.fail(at, err)
		return nil
	}
	var names []string
	for _, view := range b.env.Views {
		names = append(names, view.Name)
	}
	names = append(names, tables...)
	slices.SortStableFunc(names, func(a, b string) int { return strings.Compare(fold(a), fold(b)) })
	return slices.CompactFunc(names, strings.EqualFold)
}

// tableRecord names a table. mrsql has no catalogs or schemas, so all are in DuckDB's default ones.
func tableRecord(name string) record {
	return record{"table_catalog": types.TextValue("memory"), "table_schema": types.TextValue("main"), "table_name": types.TextValue(name)}
}

func (b *binder) listTables(at token.Pos) result {
	l := b.newListing(at, columnsOfTables)
	for _, name := range b.tableNames(at) {
		r := tableRecord(name)
		r["table_type"] = types.TextValue("BASE TABLE")
		if b.findView(name) != nil {
			r["table_type"] = types.TextValue("VIEW")
		}
		r["is_insertable_into"] = types.TextValue("NO")
		r["is_typed"] = types.TextValue("NO")
		l.add(r)
	}
	return l.result
}

// listColumns leaves out, with a notice, each table that cannot be read.
func (b *binder) listColumns(at token.Pos) result {
	l := b.newListing(at, columnsOfColumns)
	if b.describingView {
		return l.result
	}
	for _, name := range b.tableNames(at) {
		fields, err := b.fieldsOf(name, at)
		if context.Cause(b.ctx) != nil {
			b.fail(at, context.Cause(b.ctx))
		}
		if fault.KindOf(err) == fault.Resource {
			b.fail(at, err)
		}
		if b.err != nil {
			return failed()
		}
		if err != nil {
			b.notify(fmt.Sprintf("%s leaves out %q, which cannot be read: %v", schemaColumns, name, err))
		}
		for i, field := range fields {
			l.add(columnRecord(name, i, field))
		}
	}
	return l.result
}

// fieldsOf returns the columns of a table or a view. A view is bound apart, so that its failure is not the statement's.
func (b *binder) fieldsOf(name string, at token.Pos) ([]types.Field, error) {
	view := b.findView(name)
	if view == nil {
		return b.env.Catalog.Fields(b.ctx, name)
	}
	apart := b.apart()
	apart.describingView = true
	apart.env.Notify, apart.env.Inform = nil, nil
	apart.views = nil
	r := apart.readView(view, at, "")
	if apart.err != nil {
		return nil, apart.err
	}
	fields := make([]types.Field, len(r.ids))
	for i, id := range r.ids {
		fields[i] = types.Field{Name: r.names[i], Type: apart.typeOf(id)}
	}
	return fields, nil
}

func columnRecord(table string, position int, field types.Field) record {
	r := tableRecord(table)
	r["column_name"] = types.TextValue(field.Name)
	r["ordinal_position"] = types.IntValue(int64(position + 1))
	r["is_nullable"] = types.TextValue("YES")
	r["data_type"] = types.TextValue(field.Type.String())

	digits := map[types.Kind]struct{ precision, radix int64 }{
		types.Int: {64, 2}, types.Double: {53, 2}, types.Decimal: {int64(field.Type.Precision), 10},
	}
	if number, isNumber := digits[field.Type.Kind]; isNumber {
		r["numeric_precision"] = types.IntValue(number.precision)
		r["numeric_precision_radix"] = types.IntValue(number.radix)
		r["numeric_scale"] = types.IntValue(int64(field.Type.Scale))
	}
	return r
}
