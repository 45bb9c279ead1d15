package bind

import (
	"slices"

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
	return b.columns.Add(name, e.Type)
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

// ambiguity returns the error for computing with e, if it is a column that has two readings.
func (b *binder) ambiguity(e *expr.Expr) string {
	if e.Op == expr.Coalesce {
		return b.ambiguity(e.Args[0])
	}
	if e.Op != expr.Column || e.Type.Kind != types.Text || b.origins[e.Column] == nil {
		return ""
	}
	return b.origins[e.Column].column().Ambiguity
}

// refuseAmbiguous fails if any of values has two readings.
func (b *binder) refuseAmbiguous(at token.Pos, values ...*expr.Expr) {
	for _, e := range values {
		if reason := b.ambiguity(e); reason != "" {
			b.mistyped(at, "%s", reason)
		}
	}
}

// builderDepth is how far below its result a builder of package expr may put a cast of an argument.
const builderDepth = 3

// built takes what a builder made of args. It places the builder's error, and refuses the cast of an
// argument that has two readings.
func (b *binder) built(at token.Pos, e *expr.Expr, err error, args ...*expr.Expr) *expr.Expr {
	if err != nil {
		b.refuseAmbiguous(at, args...)
		return b.fail(at, err)
	}
	if e.Type.Depth() > types.MaxDepth {
		return b.fail(at, syntax.TypeTooDeep())
	}
	if slices.ContainsFunc(args, func(arg *expr.Expr) bool { return b.ambiguity(arg) != "" }) {
		b.refuseAmbiguousCasts(at, e, builderDepth)
	}
	return b.skipOtherFolders(e)
}

func (b *binder) refuseAmbiguousCasts(at token.Pos, e *expr.Expr, depth int) {
	if e.Op == expr.Cast || e.Op == expr.TryCast {
		b.refuseAmbiguous(at, e.Args[0])
	}
	if depth > 0 {
		for _, arg := range e.Args {
			b.refuseAmbiguousCasts(at, arg, depth-1)
		}
	}
}
