package bind

import (
	"mrsql/catalog"
	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/sql/syntax"
)

// constantValue computes an expression that needs no row. what names its place in messages.
func (b *binder) constantValue(node syntax.Expr, what string) types.Value {
	e := b.newBlock(noTable(), nil, what).expression(node)
	return b.valueOf(node, e, what)
}

func (b *binder) valueOf(node syntax.Expr, e *expr.Expr, what string) types.Value {
	if len(e.Columns(nil)) > 0 {
		b.failf(node.Pos(), "%s is a constant, without columns or subqueries; SET VARIABLE can keep a subquery's value", what)
	}
	if b.err != nil {
		return null.Value
	}
	value, err := expr.Evaluate(e)
	if err != nil {
		b.failf(node.Pos(), "%s cannot be computed: %v", what, err)
		return null.Value
	}
	return value
}

// getVariable binds getvariable(name). A variable that is not set is NULL.
func (k *block) getVariable(c syntax.Call) *expr.Expr {
	if len(c.Args) != 1 {
		return k.failf(c.At, "getvariable takes the name of a variable, as in getvariable('day')")
	}
	name := k.valueOf(c.Args[0], k.expression(c.Args[0]), "the name of a variable")
	if !name.Null && name.Type.Kind != types.Text {
		return k.failf(c.Args[0].Pos(), "the name of a variable is TEXT, not %s", name.Type)
	}
	value, isSet := k.env.Variables[fold(name.Text)]
	if name.Null || !isSet {
		return null
	}
	return expr.NewConst(value)
}

func (b *binder) namedParam(node *syntax.NamedParam) *expr.Expr {
	value, isGiven := b.env.Named[node.Name]
	if !isGiven {
		return b.failf(node.At, "parameter $%s has no value", node.Name)
	}
	return expr.NewConst(value)
}

// readerRef computes a reader's paths and options. A trusted macro is trusted only with a reader that it spells out
// whole: whatever is computed may come from a request.
func (b *binder) readerRef(reader syntax.Reader) (catalog.Ref, error) {
	isLiteral := true
	compute := func(constants []syntax.Constant, keys []string) ([]syntax.Constant, []string) {
		var texts []syntax.Constant
		for _, c := range constants {
			node := b.computedBy(c)
			if node == nil {
				texts = append(texts, c)
				continue
			}
			isLiteral = false
			parts, fields := b.spelled(node)
			switch {
			case len(constants) == 1 && keys == nil:
				return parts, fields
			case len(parts) != 1 || fields != nil:
				b.failf(c.At, "a reader takes no list or struct within another")
			}
			texts = append(texts, parts...)
		}
		return texts, keys
	}

	computed := syntax.Reader{Function: reader.Function}
	computed.Paths, _ = compute(reader.Paths, nil)
	for _, option := range reader.Options {
		option.Values, option.Keys = compute(option.Values, option.Keys)
		computed.Options = append(computed.Options, option)
	}
	if b.err != nil {
		return catalog.Ref{}, b.err
	}
	ref, err := computed.Ref(b.source)
	ref.Trusted = isLiteral && b.expansion != nil && b.expansion.macro.Trusted
	return ref, err
}

// computedBy returns the expression that gives c its value, or nil for a literal.
func (b *binder) computedBy(c syntax.Constant) syntax.Expr {
	if c.IsName && b.isMacroParameter(c.Text) {
		return &syntax.Column{Name: syntax.Name{Text: c.Text, At: c.At}}
	}
	return c.Value
}

// spelled computes a path or an option as texts: one, a list's elements, or a struct's fields with their names.
func (b *binder) spelled(node syntax.Expr) (texts []syntax.Constant, keys []string) {
	const what = "a path or an option"
	whole := b.constantValue(node, what)
	parts := []types.Value{whole}
	switch t := whole.Type; {
	case whole.Null:
	case t.Kind == types.List:
		elements := vector.New(t.Element())
		elements.AppendElements([]byte(whole.Text))
		parts = make([]types.Value, elements.Len())
		for i := range parts {
			parts[i] = elements.Value(i)
		}
	case t.Kind == types.Struct && !t.IsRow():
		keys = fieldNames(t)
		parts = make([]types.Value, len(keys))
		for i, key := range keys {
			parts[i] = b.valueOf(node, b.call(node.Pos(), "struct_extract", expr.NewConst(whole), text(key)), what)
		}
	}

	b.spend(node.Pos(), len(parts))
	for _, part := range parts {
		if part.Null {
			b.failf(node.Pos(), "this has no value: %s cannot be NULL", what)
		}
		texts = append(texts, syntax.Constant{Text: part.String(), At: node.Pos()})
	}
	return texts, keys
}

// outputPath computes the path after TO.
func (b *binder) outputPath(node syntax.Expr) string {
	path := b.constantValue(node, "the path after TO")
	if path.Null || path.Type.Kind != types.Text || path.Text == "" {
		b.failf(node.Pos(), "the path after TO is a text that is neither empty nor NULL")
	}
	return path.Text
}
