package bind

import (
	"slices"
	"strconv"
	"strings"

	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// isValue reports whether a bare name means a column or a select alias.
func (k *block) isValue(name string, at token.Pos) bool {
	owner, _ := k.scope.search(syntax.Name{Text: name, At: at})
	alias := k.aliases[fold(name)]
	return owner != nil || alias != nil && !alias.busy
}

// wholeRow binds the name of a table of the scope owner, as the struct of its columns.
func (k *block) wholeRow(owner *scope, table syntax.Name) *expr.Expr {
	var names []string
	var values []*expr.Expr
	for _, c := range owner.columnsOfTable(table.Text) {
		if !c.hidden {
			names = append(names, c.name)
			values = append(values, k.columnOf(owner, c, table.At))
		}
	}
	k.spend(table.At, len(values))
	e, err := expr.NewNamedCall("struct_pack", names, values...)
	return k.built(table.At, e, err, values...)
}

// isDotted reports whether a node is nothing but names with dots between them.
func isDotted(node syntax.Expr) bool {
	if field, ok := node.(*syntax.Field); ok {
		return isDotted(field.Value)
	}
	_, ok := node.(*syntax.Column)
	return ok
}

func (k *block) fieldOf(node *syntax.Field) *expr.Expr {
	return k.member(node.Name.At, k.expression(node.Value), node.Name.Text, node.Value)
}

// member binds whole.name: a struct's field, or the value of a key. written is how the query spells whole.
func (k *block) member(at token.Pos, whole *expr.Expr, name string, written syntax.Expr) *expr.Expr {
	t := whole.Type.Opened()
	switch {
	case t.Kind == types.Null:
		return null
	case t.Kind == types.JSON:
		return k.call(at, "json_extract", whole, text(jsonPointer(name)))
	case t.Kind == types.Map:
		return k.call(at, "map_extract_value", whole, text(name))
	case t.Kind == types.Struct && !t.IsRow():
		if !slices.ContainsFunc(t.Fields(), func(field types.Field) bool { return strings.EqualFold(field.Name, name) }) {
			return k.unknownField(at, written, name, t)
		}
		return k.call(at, "struct_extract", whole, text(name))
	default:
		path := spellPath(written)
		return k.mistyped(at, "there is no field %s.%s: %[1]s is %[3]s%s", path, name, t, fieldAdvice(t, path, name))
	}
}

// jsonPointer returns the path of one key, whatever characters that has.
func jsonPointer(key string) string {
	if key != "" && !strings.ContainsAny(key, `$/."[*\`) {
		return key
	}
	return "/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(key)
}

func (b *binder) unknownField(at token.Pos, whole syntax.Expr, name string, t types.Type) *expr.Expr {
	return b.mistyped(at, "there is no field %s.%s%s", spellPath(whole), name, suggestField(name, fieldNames(t)))
}

func fieldNames(t types.Type) []string {
	names := make([]string, len(t.Fields()))
	for i, field := range t.Fields() {
		names[i] = field.Name
	}
	return names
}

// maxListedFields is how many fields an error names when none is near the one that was asked for.
const maxListedFields = 10

func suggestField(name string, names []string) string {
	nearest := fault.Suggest(name, names)
	switch {
	case nearest != "":
		return nearest
	case len(names) > maxListedFields:
		return "; the fields are " + strings.Join(names[:maxListedFields], ", ") + ", …"
	default:
		return "; the fields are " + strings.Join(names, ", ")
	}
}

// fieldAdvice says how to reach into a value that has no named fields.
func fieldAdvice(t types.Type, path, name string) string {
	switch {
	case t.Kind == types.List:
		return "; write " + path + "[1]." + name + " for one element, or unnest(" + path + ") for all"
	case t.Kind == types.Text:
		return "; if it holds JSON, write " + path + " ->> '" + name + "'"
	case t.IsRow():
		return "; a row's fields go by number, as in " + path + "[1]"
	default:
		return ""
	}
}

// spellPath spells the way to a part of a value, for errors.
func spellPath(node syntax.Expr) string {
	switch node := syntax.Unparen(node).(type) {
	case *syntax.Column:
		return strings.TrimPrefix(node.Qualifier+"."+node.Text, ".")
	case *syntax.Field:
		return spellPath(node.Value) + "." + node.Name.Text
	case *syntax.Subscript:
		return spellPath(node.List) + "[" + spellPath(node.Index) + "]"
	case *syntax.Number:
		return node.Text
	case *syntax.Unary:
		if number := negatedNumber(node); number != nil {
			return "-" + number.Text
		}
	case *syntax.String:
		return "'" + node.Text + "'"
	case *syntax.Call:
		return node.Name + "(…)"
	}
	return "(…)"
}

func (k *block) subscript(node *syntax.Subscript) *expr.Expr {
	whole, index := k.expression(node.List), k.expression(node.Index)
	t := whole.Type.Opened()
	isName := index.Op == expr.Const && index.Type.Kind == types.Text && !index.Value.Null
	switch {
	case t.Kind == types.Map:
		return k.call(node.At, "map_extract_value", whole, index)
	case isName && (t.Kind != types.List || !isWholeNumber(index.Value.Text)):
		return k.member(node.At, whole, index.Value.Text, node.List)
	case t.Kind == types.JSON:
		return k.call(node.At, "json_extract", whole, index)
	case t.Kind == types.Struct:
		return k.call(node.At, "struct_extract", whole, index)
	case index.Op == expr.Const && index.Value == types.IntValue(0):
		return k.failf(node.At, "lists start at 1: write [1] for the first element, where Hive has [0]")
	}
	return k.call(node.At, "list_extract", whole, index)
}

func isWholeNumber(s string) bool {
	_, err := strconv.Atoi(s)
	return err == nil
}

// slice binds x[first:last:step]. An open end is the far one in the direction of the step.
func (k *block) slice(node *syntax.Slice) *expr.Expr {
	args := []*expr.Expr{k.expression(node.Value), integer(1), integer(-1)}
	if node.Step != nil {
		step := k.repeatable(k.cast(node.At, k.expression(node.Step), types.Int.Type()))
		direction := k.cast(node.At, k.call(node.At, "sign", step), types.Int.Type())
		args = []*expr.Expr{args[0], direction, k.call(node.At, "-", direction), step}
	}
	if node.First != nil {
		args[1] = k.expression(node.First)
	}
	if node.Last != nil {
		args[2] = k.expression(node.Last)
	}
	return k.call(node.At, "list_slice", args...)
}
