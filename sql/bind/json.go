package bind

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/jsontext"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

func isJSONTable(name string) bool { return name == "json_each" || name == "json_tree" }

// jsonTable binds json_each or json_tree as the fields of an unnested list of structs.
func (b *binder) jsonTable(node *syntax.TableFunction, outer *scope) result {
	k := b.newBlock(relation{node: oneRow()}, outer, "a table function")
	if len(node.Args) != 1 && len(node.Args) != 2 {
		k.failf(node.At, "%s takes (json) or (json, path)", node.Name)
	}
	args := make([]*expr.Expr, len(node.Args))
	for i, arg := range node.Args {
		args[i] = k.lifted(arg)
	}
	list := k.call(node.At, node.Name+"_list", args...)

	rowType := list.Type.Element()
	rowID := k.columns.Add(node.Name, rowType)
	generators := []logical.Generator{{ID: rowID, List: list}}

	var r result
	var columns []logical.Assignment
	add := func(name string, value *expr.Expr) {
		id := k.columns.Add(name, value.Type)
		columns = append(columns, logical.Assignment{ID: id, Expr: value})
		r.ids = append(r.ids, id)
		r.names = append(r.names, name)
	}
	for _, field := range rowType.Fields() {
		add(field.Name, k.call(node.At, "struct_extract", k.columns.Ref(rowID), text(field.Name)))
	}
	if node.Ordinality {
		numbers := k.ordinality(syntax.Call{At: node.At}, generators)
		generators = append(generators, numbers)
		add("ordinality", k.columns.Ref(numbers.ID))
	}

	r.root = &logical.Project{Input: &logical.Unnest{Input: k.assemble(), Generators: generators}, Columns: columns}
	return r
}

// structure returns a NULL of the type that the second argument of from_json spells.
func (k *block) structure(at token.Pos, spelled *expr.Expr) *expr.Expr {
	if spelled.Op == expr.Const && spelled.Value.Null {
		return null
	}
	if spelled.Op != expr.Const || !json.Valid([]byte(spelled.Value.Text)) {
		return k.failf(at, `a structure is constant JSON that names types, such as '{"id": "BIGINT", "tags": ["TEXT"]}'`)
	}

	t, err := structureType(bytes.TrimSpace([]byte(spelled.Value.Text)), types.MaxDepth)
	if err == nil && t.Depth() > types.MaxDepth {
		err = syntax.TypeTooDeep()
	}
	if err != nil {
		return k.failf(at, "%v", err)
	}
	return expr.NewConst(types.NullValue(t))
}

// structureType reads valid JSON in which arrays stand for lists, objects for structs, and strings name types.
func structureType(structure []byte, room int) (types.Type, error) {
	switch {
	case string(structure) == `"NULL"`:
		return types.Null.Type(), nil
	case structure[0] == '"':
		t, err := syntax.ParseType(string(jsontext.Unquote(structure)))
		return t.From(types.Computed), err
	case room == 0:
		return types.Type{}, syntax.TypeTooDeep()
	case structure[0] == '[' && jsontext.Count(structure) == 1:
		element, err := structureType(bytes.TrimSpace(structure[1:len(structure)-1]), room-1)
		return types.ListOf(element), err
	case structure[0] == '{' && jsontext.Count(structure) > 0:
		return structureFields(structure, room-1)
	default:
		return types.Type{}, fault.New(fault.Query,
			"%.40s is no structure: that is a type's name in quotes, an array of one structure, or an object of some", structure)
	}
}

func structureFields(object []byte, room int) (types.Type, error) {
	var fields []types.Field
	for key, member := range jsontext.Children(object) {
		name := string(jsontext.Unquote(key))
		if slices.ContainsFunc(fields, func(f types.Field) bool { return strings.EqualFold(f.Name, name) }) {
			return types.Type{}, fault.New(fault.Query, "the structure has the key %q twice", name)
		}
		t, err := structureType(member, room)
		if err != nil {
			return t, err
		}
		fields = append(fields, types.Field{Name: name, Type: t})
	}
	return types.StructOf(fields), nil
}
