package bind

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
)

// comparisons holds the operators that take a partition column as the type of their other side.
var comparisons = map[string]bool{
	"=": true, "<>": true, "<": true, "<=": true, ">": true, ">=": true,
	"is distinct from": true, "is not distinct from": true,
}

// skipOtherFolders returns a comparison in which a text partition column that is compared with numbers,
// or dates, is NULL in the folders that are none, such as year=unknown. They would fail the query.
func (b *binder) skipOtherFolders(e *expr.Expr) *expr.Expr {
	compares := e.Op == expr.In || e.Op == expr.Call && comparisons[e.Name]
	if !compares || !slices.ContainsFunc(e.Args, b.coercesFolder) {
		return e
	}

	lenient := *e
	lenient.Args = slices.Clone(e.Args)
	for i, arg := range e.Args {
		if b.coercesFolder(arg) {
			lenient.Args[i] = nullUnlessOfKind(arg)
		}
	}
	return &lenient
}

// coercesFolder reports whether e is a cast of a text partition column that the user did not write.
func (b *binder) coercesFolder(e *expr.Expr) bool {
	if e.Op != expr.Cast || !e.Exact || e.Args[0].Op != expr.Column {
		return false
	}
	o := b.origins[e.Args[0].Column]
	return o != nil && o.column().PerFile && !o.column().Hidden
}

// nullUnlessOfKind makes a cast NULL for text of another kind. A number that it would round still fails.
func nullUnlessOfKind(cast *expr.Expr) *expr.Expr {
	kind := cast.Type
	if kind.IsNumber() {
		kind = types.Double.Type()
	}
	attempt := &expr.Expr{Op: expr.TryCast, Type: kind, Args: cast.Args}
	otherKind, _ := expr.NewCall("is null", attempt) // It takes any type.
	none := expr.NewConst(types.NullValue(cast.Type))
	return &expr.Expr{Op: expr.Case, Type: cast.Type, Args: []*expr.Expr{otherKind, none, cast}}
}
