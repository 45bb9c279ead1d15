package bind

import (
	"mrsql/catalog"
	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// origin is the table column whose values a column holds unchanged.
type origin struct {
	scan      *logical.Scan
	position  int
	mentioned bool
}

func (o *origin) column() *catalog.Column { return &o.scan.Table.Columns[o.position] }

// derive makes a column that holds the values of another.
func (b *binder) derive(name string, from expr.ColumnID) expr.ColumnID {
	id := b.columns.Add(name, b.typeOf(from))
	if b.collations[from] != 0 {
		b.collations[id] = b.collations[from]
	}
	if o := b.origins[from]; o != nil {
		b.origins[id] = o
	}
	return id
}

// define makes a column for the values of an expression.
func (b *binder) define(name string, e *expr.Expr) expr.ColumnID {
	if e.Op == expr.Column {
		return b.derive(name, e.Column)
	}
	id := b.columns.Add(name, e.Type)
	b.inheritCollation(id, e)
	return id
}

// mention records that the query depends on a column, which passing through a * does not show.
func (b *binder) mention(id expr.ColumnID) {
	o := b.origins[id]
	if o == nil || o.mentioned {
		return
	}
	o.mentioned = true
	if o.column().Guessed {
		o.scan.Named = append(o.scan.Named, o.position)
	}
	b.notify(o.column().Notice)
}

func (b *binder) mentionAll(ids []expr.ColumnID) {
	for _, id := range ids {
		b.mention(id)
	}
}

// built takes what a builder made of args. It places the builder's error, and relies on the readings that it used.
func (b *binder) built(at token.Pos, e *expr.Expr, err error, args ...*expr.Expr) *expr.Expr {
	if err != nil {
		b.refuseTwoReadings(at, args...)
		return b.fail(at, err)
	}
	if e.Type.Depth() > types.MaxDepth {
		return b.fail(at, syntax.TypeTooDeep())
	}
	b.relyOnCasts(at, e, args)
	b.refuseNestedCollation(at, e, args)
	return b.skipOtherFolders(e)
}
