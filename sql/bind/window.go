package bind

import (
	"maps"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/tidb"
	"mrsql/sql/token"
)

// windowing is a block's windows.
type windowing struct {
	definitions map[string]windowSpec
	windows     []*logical.Window
	// inputs are the computed keys of windows, kept so that equal windows get equal columns.
	inputs []logical.Assignment
}

// windowSpec is what OVER says, still unbound.
type windowSpec struct {
	partition, order, frame []ast.ExprNode
}

func (k *block) defineWindow(mark *tidb.Mark, over ast.ExprNode) {
	if _, repeated := k.definitions[fold(mark.Text)]; repeated {
		k.failf(mark.At, "window %q is defined twice", mark.Text)
	}
	if k.definitions == nil {
		k.definitions = map[string]windowSpec{}
	}
	k.definitions[fold(mark.Text)] = k.windowSpec(over)
}

func (k *block) windowSpec(over ast.ExprNode) windowSpec {
	mark, parts := k.text.Marker(over)
	var own windowSpec
	for _, part := range parts {
		switch inner, args := k.text.Marker(part); inner.Role {
		case tidb.Partition:
			own.partition = args
		case tidb.SortKey:
			own.order = append(own.order, part)
		default:
			own.frame = append(own.frame, part)
		}
	}
	if mark.Text == "" {
		return own
	}
	base, known := k.definitions[fold(mark.Text)]
	if !known {
		k.failf(mark.At, "unknown window %q%s", mark.Text, fault.Suggest(mark.Text, slices.Sorted(maps.Keys(k.definitions))))
	}
	if own.partition != nil && base.partition != nil || own.order != nil && base.order != nil || len(parts) > 0 && base.frame != nil {
		k.failf(mark.At, "window %q cannot be extended by a clause that it has, or after its frame", mark.Text)
	}
	return windowSpec{slices.Concat(base.partition, own.partition), slices.Concat(base.order, own.order), slices.Concat(base.frame, own.frame)}
}

func (k *block) windowFunction(c functionCall) *expr.Expr {
	if !k.place.windows {
		return k.misplaced(c, "a window function")
	}
	if (c.name == "first" || c.name == "last") && c.modifier() == "" {
		c.name += "_value"
	}
	var call logical.WindowCall
	w := &logical.Window{}
	k.in(place{clause: "another window function", steps: &k.groups, grouped: true, aliasesFirst: k.place.aliasesFirst}, func() {
		call = k.windowCall(c)
		call.Frame = k.bindWindow(w, k.windowSpec(c.over))
	})
	if k.err != nil {
		return null
	}
	return k.columns.Ref(k.addWindowCall(w, call))
}

func (k *block) lifted(node ast.ExprNode) *expr.Expr { return k.lift(k.expression(node)) }

func (k *block) windowCall(c functionCall) logical.WindowCall {
	class, declared := function.ClassOf(c.name), function.Lookup(c.name)
	if c.Has(tidb.IgnoreNulls) && (class != function.Window || declared.Gives != types.Null) {
		k.failf(c.At, "%s does not take IGNORE NULLS", c.name)
	}
	switch {
	case class == function.Aggregate:
		return logical.WindowCall{AggregateCall: k.aggregateCall(c, k.lifted)}
	case class != function.Window:
		k.refuseUnknown(c)
		k.failf(c.At, "%s is neither an aggregate nor a window function, so it takes no OVER", c.name)
	case c.modifier() != "":
		k.failf(c.At, "%s with %s is not supported", c.name, c.modifier())
	case declared.Arity.Fewest == declared.Arity.Most && len(c.args) != declared.Arity.Fewest:
		k.failf(c.At, "%s takes %d arguments, not %d", c.name, declared.Arity.Fewest, len(c.args))
	case !declared.Arity.Allows(len(c.args)):
		k.failf(c.At, "%s takes %d to %d arguments, not %d", c.name, declared.Arity.Fewest, declared.Arity.Most, len(c.args))
	default:
		call := logical.WindowCall{Name: c.name, IgnoreNulls: c.Has(tidb.IgnoreNulls)}
		call.Args = k.windowArguments(c)
		return call
	}
	return logical.WindowCall{}
}

func (k *block) windowArguments(c functionCall) []*expr.Expr {
	var args []*expr.Expr
	for _, node := range c.args {
		args = append(args, k.lifted(node))
	}
	switch c.name {
	case "ntile", "nth_value":
		args[len(args)-1] = k.cast(c.At, args[len(args)-1], types.Int.Type())
	case "lag", "lead":
		args = append(args, []*expr.Expr{integer(1), null}[len(args)-1:]...)
		t := k.commonType(c.At, args[0], args[2])
		args = []*expr.Expr{k.coerce(c.At, args[0], t), k.cast(c.At, args[1], types.Int.Type()), k.coerce(c.At, args[2], t)}
	}
	return args
}

// bindWindow fills in the keys of w, and returns the frame.
func (k *block) bindWindow(w *logical.Window, spec windowSpec) logical.Frame {
	for _, node := range spec.partition {
		w.PartitionBy = append(w.PartitionBy, k.windowInput(k.lifted(node)))
	}
	for _, node := range spec.order {
		mark, key := k.sortKey(node)
		e := k.lifted(key)
		k.refuseAmbiguous(mark.At, e)
		w.OrderBy = append(w.OrderBy, logical.SortKey{Column: k.windowInput(e), Order: orderOf(mark)})
	}
	return k.frame(w, spec.frame)
}

func (k *block) windowInput(e *expr.Expr) expr.ColumnID {
	if k.isOwn(e) {
		return e.Column
	}
	for _, input := range k.inputs[:min(len(k.inputs), maxCompared)] {
		if expr.Equal(input.Expr, e) {
			return input.ID
		}
	}
	id := k.compute(e).Column
	k.inputs = append(k.inputs, logical.Assignment{ID: id, Expr: e})
	return id
}

func (k *block) frame(w *logical.Window, bounds []ast.ExprNode) logical.Frame {
	frame := logical.Frame{Start: logical.Bound{Kind: logical.UnboundedPreceding}, End: logical.Bound{Kind: logical.CurrentRow}}
	if bounds == nil || k.err != nil {
		return frame
	}
	first, _ := k.text.Marker(bounds[0])
	frame.Unit = map[string]logical.FrameUnit{"range": logical.Range, "rows": logical.Rows, "groups": logical.Groups}[first.Text]
	frame.Start = k.frameBound(w, frame.Unit, bounds[0])
	if len(bounds) > 1 {
		frame.End = k.frameBound(w, frame.Unit, bounds[1])
	}
	if frame.Start.Kind > frame.End.Kind || frame.Start.Kind == logical.UnboundedFollowing || frame.End.Kind == logical.UnboundedPreceding {
		k.failf(first.At, "this frame starts after it ends")
	}
	if frame.Start.Edge != nil || frame.End.Edge != nil {
		k.widenKey(first.At, &w.OrderBy[0], &frame)
	}
	return frame
}

func (k *block) frameBound(w *logical.Window, unit logical.FrameUnit, node ast.ExprNode) logical.Bound {
	mark, offset := k.text.Marker(node)
	bound := logical.Bound{Kind: logical.BoundKind(mark.N)}
	switch {
	case len(offset) == 0:
	case unit != logical.Range:
		if len(k.expression(offset[0]).Columns(nil)) > 0 {
			k.failf(mark.At, "a frame offset that is no constant is not supported")
		}
		if bound.Offset = k.count(offset[0], "a frame offset"); bound.Offset < 0 {
			k.failf(mark.At, "a frame offset cannot be NULL")
		}
	case len(w.OrderBy) != 1:
		k.failf(mark.At, "a RANGE frame with an offset needs exactly one key in ORDER BY")
	default:
		sign := "+"
		if key := w.OrderBy[0]; key.Descending != (bound.Kind == logical.Preceding) {
			sign = "-"
		}
		key := k.columns.Ref(w.OrderBy[0].Column)
		bound.Edge = k.call(mark.At, sign, key, k.rangeOffset(mark.At, key.Type, offset[0]))
	}
	return bound
}

func (k *block) rangeOffset(at token.Pos, key types.Type, node ast.ExprNode) *expr.Expr {
	offset := k.lifted(node)
	if offset.Type.Kind == types.Text && !key.IsNumber() {
		offset = k.cast(at, offset, types.Interval.Type())
	}
	if offset = expr.Fold(offset); offset.Op != expr.Const {
		return k.failf(at, "a frame offset that is no constant is not supported")
	}
	if value := offset.Value; value.Null || strings.HasPrefix(value.String(), "-") {
		return k.failf(at, "a frame offset cannot be negative or NULL")
	}
	return offset
}

// widenKey gives the sort key and the edges one type: a DATE minus an INTERVAL is a TIMESTAMP.
func (k *block) widenKey(at token.Pos, key *logical.SortKey, frame *logical.Frame) {
	values := []*expr.Expr{k.columns.Ref(key.Column)}
	bounds := slices.DeleteFunc([]*logical.Bound{&frame.Start, &frame.End}, func(b *logical.Bound) bool { return b.Edge == nil })
	for _, bound := range bounds {
		values = append(values, bound.Edge)
	}
	t := k.commonType(at, values...)
	for _, bound := range bounds {
		bound.Edge = k.coerce(at, bound.Edge, t)
	}
	key.Column = k.windowInput(k.coerce(at, values[0], t))
}

// addWindowCall returns the column of a call. Calls over equal windows share one node.
func (k *block) addWindowCall(w *logical.Window, call logical.WindowCall) expr.ColumnID {
	i := slices.IndexFunc(k.windows, func(other *logical.Window) bool {
		return slices.Equal(other.PartitionBy, w.PartitionBy) && slices.Equal(other.OrderBy, w.OrderBy)
	})
	if i < 0 {
		k.windows = append(k.windows, w)
	} else {
		w = k.windows[i]
	}
	for _, other := range w.Calls[:min(len(w.Calls), maxCompared)] {
		if other.Name == call.Name && other.IgnoreNulls == call.IgnoreNulls && other.Frame == call.Frame && sameCall(other.AggregateCall, call.AggregateCall) {
			return other.ID
		}
	}
	name, t := call.Function.Name, call.Function.Result
	if call.Name != "" {
		if name, t = call.Name, function.Lookup(call.Name).Gives.Type(); t.Kind == types.Null {
			t = call.Args[0].Type
		}
	}
	call.ID = k.columns.Add(k.describeCall(name, call.Args), t)
	w.Calls = append(w.Calls, call)
	return call.ID
}
