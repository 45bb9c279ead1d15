package tidb

import (
	"math"
	"reflect"
	"testing"

	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// shape returns the tree of a query without its positions, the texts that name its items, and its parentheses.
func shape(t *testing.T, text string) syntax.Statement {
	t.Helper()
	tree, err := Parse(token.Source(text), token.Lex(token.Source(text)), math.MaxInt64)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	strip(reflect.ValueOf(tree.Root))
	return tree.Root
}

func strip(v reflect.Value) {
	switch node := v.Interface().(type) {
	case token.Pos:
		v.SetZero()
	case *syntax.Paren:
		v.Set(reflect.ValueOf(syntax.Unparen(node)))
	case *syntax.Selected:
		node.Name, node.Text = syntax.Name{}, ""
	case *syntax.Call:
		node.Columns = nil
	case syntax.Cast:
		strip(v.FieldByName("At"))
		strip(v.FieldByName("Value"))
		return
	}

	switch kind := v.Kind(); {
	case (kind == reflect.Pointer || kind == reflect.Interface) && !v.IsNil():
		strip(v.Elem())
	case kind == reflect.Slice:
		for i := range v.Len() {
			strip(v.Index(i))
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			strip(v.Field(i))
		}
	}
}

func TestExpressionsParseAsTheirPlainForms(t *testing.T) {
	for text, plain := range map[string]string{
		"rank + key * left":          "(rank) + ((key) * (left))",
		"'n' || 1 + 2":               "'n' || (1 + 2)",
		"-x::int[] ::text":           "-(cast(cast(x as int[]) as text))",
		"a ^ b[1]":                   "a ^ (b[1])",
		"7 // 2 != 3":                "(7 // 2) <> 3",
		"x isnull":                   "x is null",
		"a = not b and c":            "(a = (not b)) and c",
		"a is distinct from b = c":   "a is distinct from (b = c)",
		"a not like b || c escape d": "a not like (b || c) escape (d)",
		"interval 2 day + interval":  "to_days(2) + (interval)",
		"date '2024-01-31' - date":   "cast('2024-01-31' as date) - (date)",
		"position(a in b)":           "strpos(b, a)",
		"trim(leading a from b)":     "ltrim(b, a)",
		"substring(a for 2)":         "substring(a, 1, 2)",
		"count(*) filter (a)":        "count(*) filter (where a)",
		"((select 1 n) + 2)":         "(select 1 as n) + 2",
		"'`; drop' /*! 1 */ || 'b'":  "('`; drop') || 'b'",
	} {
		if !reflect.DeepEqual(shape(t, "select "+text), shape(t, "select "+plain)) {
			t.Errorf("%s is not parsed as %s", text, plain)
		}
	}
}

func TestQueriesParseAsTheirPlainForms(t *testing.T) {
	for text, plain := range map[string]string{
		"from a anti join b on c cross join d": "from (a anti join b on c) cross join d",
		"from a join b join c on x on y":       "from a join (b join c on x) on y",
		"from a, b full join c using (k)":      "from a, (b full outer join c using (k))",
		"from (a natural join b) c":            "from (select * from a natural join b) as c",
		"from t qualify a offset 1 limit 2":    "select * from t qualify a limit 2 offset 1",
		"from t select a group by rollup (a)":  "select a from t group by rollup (a)",
	} {
		if !reflect.DeepEqual(shape(t, text), shape(t, plain)) {
			t.Errorf("%s is not parsed as %s", text, plain)
		}
	}
}
