package bind

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// windowing is a block's windows.
type windowing struct {
	definitions map[string]syntax.Window
	windows     []*logical.Window
	// inputs are the computed keys of windows, kept so that equal windows get equal columns.
	inputs []logical.Assignment
}

func (k *block) defineWindow(node syntax.NamedWindow) {
	name := node.Name
	if _, repeated := k.definitions[fold(name.Text)]; repeated {
		k.failf(name.At, "window %q is defined twice", name.Text)
	}
	if k.definitions == nil {
		k.definitions = map[string]syntax.Window{}
	}
	k.definitions[fold(name.Text)] = k.completeWindow(*node.Window)
}

// completeWindow returns a window with the clauses of the one that it extends.
func (k *block) completeWindow(own syntax.Window) syntax.Window {
	if own.Base == "" {
		return own
	}
	base, known := k.definitions[fold(own.Base)]
	if !known {
		k.failf(own.At, "unknown window %q%s", own.Base, fault.Suggest(own.Base, slices.Sorted(maps.Keys(k.definitions))))
	}
	extends := own.PartitionBy != nil || own.OrderBy != nil || own.Frame != nil
	repeats := own.PartitionBy != nil && base.PartitionBy != nil || own.OrderBy != nil && base.OrderBy != nil
	if repeats || extends && base.Frame != nil {
		k.failf(own.At, "window %q cannot be extended by a clause that it has, or after its frame", own.Base)
	}
	return syntax.Window{
		PartitionBy: slices.Concat(base.PartitionBy, own.PartitionBy),
		OrderBy:     slices.Concat(base.OrderBy, own.OrderBy),
		Frame:       cmp.Or(base.Frame, own.Frame),
	}
}

func (k *block) windowFunction(c syntax.Call) *expr.Expr {
	if !k.place.windows {
		return k.misplaced(c, "a window function")
	}
	if (c.Name == "first" || c.Name == "last") && modifierOf(c) == "" {
		c.Name += "_value"
	}
	if function.ClassOf(c.Name) == function.Window {
		c.Name = firstName(c.Name)
	}
	var call logical.WindowCall
	w := &logical.Window{}
	k.in(place{clause: "another window function", steps: &k.groups, grouped: true, aliasesFirst: k.place.aliasesFirst}, func() {
		call = k.windowCall(c)
		call.Frame = k.bindWindow(w, k.completeWindow(*c.Over))
		if call.Reordered && call.Frame.Exclude != logical.ExcludeNothing {
			k.failf(c.At, "%s with both ORDER BY and EXCLUDE is not supported", c.Name)
		}
	})
	if k.err != nil {
		return null
	}
	id := k.addWindowCall(w, call)
	k.inheritCollation(id, call.Args...)
	return k.columns.Ref(id)
}

func (k *block) lifted(node syntax.Expr) *expr.Expr { return k.lift(k.expression(node)) }

func (k *block) windowCall(c syntax.Call) logical.WindowCall {
	class, declared := function.ClassOf(c.Name), function.Lookup(c.Name)
	if c.IgnoreNulls && (class != function.Window || declared.Gives != types.Null) {
		k.failf(c.At, "%s does not take IGNORE NULLS", c.Name)
	}
	unordered := c
	unordered.OrderBy = nil
	switch {
	case class == function.Aggregate:
		return logical.WindowCall{AggregateCall: k.aggregateCall(c, k.lifted)}
	case class != function.Window:
		k.refuseUnknown(c)
		k.failf(c.At, "%s is neither an aggregate nor a window function, so it takes no OVER", c.Name)
	case modifierOf(unordered) != "":
		k.failf(c.At, "%s with %s is not supported", c.Name, modifierOf(unordered))
	case declared.Arity.Fewest == declared.Arity.Most && len(c.Args) != declared.Arity.Fewest:
		k.failf(c.At, "%s takes %d arguments, not %d", c.Name, declared.Arity.Fewest, len(c.Args))
	case !declared.Arity.Allows(len(c.Args)):
		k.failf(c.At, "%s takes %d to %d arguments, not %d", c.Name, declared.Arity.Fewest, declared.Arity.Most, len(c.Args))
	case c.OrderBy != nil:
		return k.reorderedCall(c)
	default:
		call := logical.WindowCall{Name: c.Name, IgnoreNulls: c.IgnoreNulls}
		call.Args = k.windowArguments(c)
		return call
	}
	return logical.WindowCall{}
}

// reorderedCall binds a window function that has an ORDER BY among its arguments.
func (k *block) reorderedCall(c syntax.Call) logical.WindowCall {
	switch {
	case c.Name == "first_value" || c.Name == "last_value":
		c.Name = strings.TrimSuffix(c.Name, "_value")
		return logical.WindowCall{AggregateCall: k.aggregateCall(c, k.lifted), IgnoreNulls: c.IgnoreNulls}
	case c.Name == "dense_rank" || c.Name == "ntile":
		k.failf(c.At, "%s with ORDER BY is not supported", c.Name)
	case c.IgnoreNulls:
		k.failf(c.At, "%s with both ORDER BY and IGNORE NULLS is not supported", c.Name)
	}
	var order []*expr.Expr
	for _, key := range c.OrderBy {
		order = append(order, k.rank(key.At, k.lifted(k.sortValue(key))), text(function.SpellOrder(orderOf(key))))
	}
	call := logical.WindowCall{Name: c.Name, Reordered: true}
	call.Args = append(k.windowArguments(c), k.call(c.At, "create_sort_key", order...))
	return call
}

func (k *block) windowArguments(c syntax.Call) []*expr.Expr {
	var args []*expr.Expr
	for _, node := range c.Args {
		args = append(args, k.lifted(node))
	}
	switch c.Name {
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
func (k *block) bindWindow(w *logical.Window, spec syntax.Window) logical.Frame {
	for _, node := range spec.PartitionBy {
		w.PartitionBy = append(w.PartitionBy, k.windowInput(k.collationKey(node.Pos(), k.lifted(node))))
	}
	for _, key := range spec.OrderBy {
		e := k.lifted(k.sortValue(key))
		if spec.Frame != nil && spec.Frame.Unit == logical.Range {
			e = k.value(key.At, e) // An offset may be added to it.
		}
		e = k.rank(key.At, e)
		w.OrderBy = append(w.OrderBy, logical.SortKey{Column: k.windowInput(e), Order: orderOf(key)})
	}
	return k.frame(w, spec.Frame)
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

func (k *block) frame(w *logical.Window, node *syntax.Frame) logical.Frame {
	frame := logical.Frame{Start: logical.Bound{Kind: logical.UnboundedPreceding}, End: logical.Bound{Kind: logical.CurrentRow}}
	if node == nil || k.err != nil {
		return frame
	}
	frame.Unit, frame.Exclude = node.Unit, node.Exclude
	frame.Start = k.frameBound(w, frame.Unit, node.Start)
	if node.End != nil {
		frame.End = k.frameBound(w, frame.Unit, node.End)
	}
	if frame.Start.Kind > frame.End.Kind || frame.Start.Kind == logical.UnboundedFollowing || frame.End.Kind == logical.UnboundedPreceding {
		k.failf(node.Start.At, "this frame starts after it ends")
	}
	if frame.Unit == logical.Range && (frame.Start.Edge != nil || frame.End.Edge != nil) {
		k.widenKey(node.Start.At, &w.OrderBy[0], &frame)
	}
	return frame
}

func (k *block) frameBound(w *logical.Window, unit logical.FrameUnit, node *syntax.Bound) logical.Bound {
	bound := logical.Bound{Kind: node.Kind}
	switch {
	case node.Offset == nil:
	case unit != logical.Range:
		offset := expr.Fold(k.lifted(node.Offset))
		if offset.Op != expr.Const {
			bound.Edge, bound.Varies = k.cast(node.At, offset, types.Int.Type()), true
			break
		}
		bound.Offset = k.countOf(node.Offset.Pos(), offset, "a frame offset")
		if bound.Offset < 0 {
			k.failf(node.At, "a frame offset cannot be NULL")
		}
	case len(w.OrderBy) != 1:
		k.failf(node.At, "a RANGE frame with an offset needs exactly one key in ORDER BY")
	default:
		sign := "+"
		if key := w.OrderBy[0]; key.Descending != (bound.Kind == logical.Preceding) {
			sign = "-"
		}
		key := k.columns.Ref(w.OrderBy[0].Column)
		offset := k.rangeOffset(node.At, key.Type, node.Offset)
		bound.Edge, bound.Varies = k.call(node.At, sign, key, offset), offset.Op != expr.Const
	}
	return bound
}

func (k *block) rangeOffset(at token.Pos, key types.Type, node syntax.Expr) *expr.Expr {
	offset := k.lifted(node)
	if offset.Type.Kind == types.Text && !key.IsNumber() {
		offset = k.cast(at, offset, types.Interval.Type())
	}
	offset = expr.Fold(offset)
	if offset.Op != expr.Const {
		return offset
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
		alike := other.Name == call.Name && other.IgnoreNulls == call.IgnoreNulls && other.Frame == call.Frame
		if alike && sameCall(other.AggregateCall, call.AggregateCall) {
			return other.ID
		}
	}
	name, t := call.Function.Name, call.Function.Result
	if call.Name != "" {
		name, t = call.Name, function.Lookup(call.Name).Gives.Type()
		if t.Kind == types.Null {
			t = call.Args[0].Type
		}
	}
	call.ID = k.columns.Add(k.describeCall(name, call.Args), t)
	w.Calls = append(w.Calls, call)
	return call.ID
}
