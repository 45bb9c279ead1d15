package catalog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mrsql/internal/fault"
	"mrsql/internal/function"
	"mrsql/internal/seeded"
	"mrsql/internal/types"
)

// valuesOfX returns a file in which the key x has the given values.
func valuesOfX(values ...string) files {
	return files{"t.jsonl": `{"x":` + strings.Join(values, "}\n"+`{"x":`) + "}\n"}
}

func numbered(count int, format string) []string {
	values := make([]string, count)
	for i := range values {
		values[i] = fmt.Sprintf(format, i)
	}
	return values
}

func TestShapes(t *testing.T) {
	deep := strings.Repeat("[", 100) + strings.Repeat("]", 100)
	runCases(t, []readCase{
		{
			name: "fields are typed as columns", files: valuesOfX(`{"n":1,"d":"2024-01-31","c":"12"}`, `{"ok":true,"n":2.5}`),
			columns: "x STRUCT(n DECIMAL(18,1), d DATE, c TEXT, ok BOOLEAN)",
		},
		{name: "uneven", files: valuesOfX(`{"a":1,"b":[],"c":1}`, `{"a":{},"b":{},"c":"x"}`), columns: "x STRUCT(a JSON, b JSON, c TEXT)"},
		{name: "an uneven column", files: valuesOfX(`[1]`, `"a"`, `"12"`, `12`), columns: "x JSON", rows: `[1] / a / "12" / 12`},
		{name: "empty", files: valuesOfX(`{"a":{},"b":[],"c":null}`), columns: "x STRUCT(a MAP(TEXT, NULL), b NULL[], c NULL)"},
		{name: "letter case", files: valuesOfX(`{"id":1,"ID":"a"}`), columns: "x STRUCT(id BIGINT, ID TEXT)"},
		{name: "a key twice", files: valuesOfX(`{"a":{"k":1,"k":2}}`), columns: "x STRUCT(a JSON)", rows: `{"a":{"k":1,"k":2}}`},
		{name: "an empty key", files: valuesOfX(`{"":1,"a":2}`), columns: "x MAP(TEXT, BIGINT)"},
		{name: "ever new keys", files: valuesOfX(numbered(50, `{"k%d":{"n":1}}`)...), columns: "x MAP(TEXT, STRUCT(n BIGINT))"},
		{
			name: "very many keys", files: valuesOfX("{" + strings.Join(numbered(50_000, `"k%d":1`), ",") + "}"),
			columns: "x MAP(TEXT, BIGINT)",
		},
		{name: "deeper than a type", files: valuesOfX(deep), columns: "x JSON" + strings.Repeat("[]", types.MaxDepth), rows: deep},
		{name: "too deep", files: valuesOfX(strings.Repeat("[", 2000)), err: "t.jsonl, line 1 + in x, + 1,000"},
		{
			name: "several files", path: "*.jsonl",
			files:   files{"1.jsonl": `{"x":{"b":1},"y":1,"z":null}`, "2.jsonl": `{"x":{"a":"s","b":0.5},"y":[],"z":[1]}`},
			columns: "x STRUCT(b DECIMAL(18,1), a TEXT), y JSON, z BIGINT[]",
		},
	})
}

func TestLateNestedValuesWiden(t *testing.T) {
	late := func(usual, late, columnType string) readCase {
		content := long("", `{"x":`+usual+"}", `{"x":`+late+"}")
		return readCase{name: late, files: files{"t.jsonl": content}, columns: "x " + columnType, restarts: 1}
	}
	runCases(t, []readCase{
		late(`[{"a":1}]`, `[{"a":1},{"a":1.5}]`, "STRUCT(a DECIMAL(18,1))[]"),
		late(`{"a":1}`, `{"a":1,"b":true}`, "STRUCT(a BIGINT, b BOOLEAN)"),
		late(`{"a":1}`, `{"a":"1"}`, "STRUCT(a TEXT)"),
		late(`{"a":1}`, `{"a":1,"a":2}`, "JSON"),
		late(`{"a":1}`, `7`, "JSON"),
		late(`{"a":"s"}`, `{"a":[]}`, "STRUCT(a JSON)"),
		late(`["2024-01-31"]`, `["2024-01-32"]`, "TEXT[]"),
		late(`[]`, `[1]`, "BIGINT[]"),
		late(`{"":1}`, `{"k":1,"k":2}`, "JSON"),
	})
}

func TestADisproofNamesItsPath(t *testing.T) {
	f := newFixture(t, files{"t.jsonl": long("", `{"items":[{"price":1}]}`, `{"items":[{},null,{"price":"free"}]}`)})
	c := New(f.env, f.scope)
	defer c.Close()

	_, err := f.scan(c, f.table(c, Ref{Name: "t"}), []int{0})
	if fault.KindOf(err) != fault.Disproved {
		t.Fatalf("got %v", err)
	}
	wantWords(t, "error", err.Error(), `t.jsonl, line 20000, items[3].price: "free"`)
}

func TestCommonTypeOfStructs(t *testing.T) {
	older := types.StructOf([]types.Field{{Name: "id", Type: bigint}, {Name: "gone", Type: varchar}})
	newer := types.StructOf([]types.Field{{Name: "new", Type: dateType}, {Name: "ID", Type: types.Double.Type()}})
	got := CommonType(types.ListOf(older), types.ListOf(newer)).String()
	if want := "STRUCT(id DOUBLE, gone TEXT, new DATE)[]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// jsonValues returns a generator of compact values that mostly have one shape.
func jsonValues(t *rapid.T, depth int) *rapid.Generator[string] {
	plain := [][]string{
		{"0", "-7", "9223372036854775807"}, {"1.25", "-0.5", "3"}, {"true", "false"},
		{`""`, `"12"`, `"a \"b\", {c}"`, `"字\n"`}, {`"2024-01-31"`, `"1999-12-01"`}, {"[]", "{}", "1", `"a"`},
	}
	var usual *rapid.Generator[string]
	switch form := rapid.IntRange(0, 3).Draw(t, "form"); {
	case depth == 0 || depth < 4 && form >= 2:
		usual = jsonObjects(t, depth)
	case depth < 4 && form == 1:
		usual = rapid.Map(rapid.SliceOfN(jsonValues(t, depth+1), 0, 3), func(s []string) string { return "[" + strings.Join(s, ",") + "]" })
	default:
		usual = rapid.SampledFrom(rapid.SampledFrom(plain).Draw(t, "plain"))
	}
	return rapid.OneOf(usual, usual, usual, rapid.Just("null"))
}

func jsonObjects(t *rapid.T, depth int) *rapid.Generator[string] {
	keys := []string{"a", "A", `q"é`}
	values := map[string]*rapid.Generator[string]{}
	for _, key := range keys {
		values[key] = jsonValues(t, depth+1)
	}
	return rapid.Custom(func(t *rapid.T) string {
		var members []string
		for _, key := range rapid.SliceOfNDistinct(rapid.SampledFrom(keys), 0, 3, rapid.ID).Draw(t, "keys") {
			members = append(members, fmt.Sprintf("%q:%s", key, values[key].Draw(t, "value")))
		}
		return "{" + strings.Join(members, ",") + "}"
	})
}

// dropFields narrows a decoded type at random.
func dropFields(t *rapid.T, of types.Type) types.Type {
	if of.Kind == types.Struct {
		of = types.StructOf(slices.DeleteFunc(slices.Clone(of.Fields()), func(types.Field) bool { return rapid.Bool().Draw(t, "drop") }))
	}
	return of.MapParts(func(part types.Type) types.Type { return dropFields(t, part) })
}

// partOf is the reference: what encoding/json finds in a text, cut down to the fields of a type. Numbers become doubles.
func partOf(text string, t types.Type) string {
	if text == "" || text == "null" {
		return "null"
	}
	var parts []string
	var members map[string]json.RawMessage
	var elements []json.RawMessage
	var number float64
	switch {
	case t.Kind == types.Struct && json.Unmarshal([]byte(text), &members) == nil:
		for _, field := range t.Fields() {
			parts = append(parts, partOf(string(members[field.Name]), field.Type))
		}
	case t.Kind == types.List && json.Unmarshal([]byte(text), &elements) == nil:
		for _, element := range elements {
			parts = append(parts, partOf(string(element), t.Element()))
		}
	case t.IsNumber() && json.Unmarshal([]byte(text), &number) == nil:
		return fmt.Sprint(number)
	default:
		return strings.Trim(text, `"`)
	}
	return "(" + strings.Join(parts, ",") + ")"
}

func jsonOf(v types.Value) string { return string(v.Type.AppendJSON(nil, v.Datum())) }

func TestRandomNestedValuesComeThroughJSON(t *testing.T) {
	f := newFixture(t, nil)
	seeded.Check(t, func(t *rapid.T) {
		values := append(rapid.SliceOfN(jsonValues(t, 0), 1, 12).Draw(t, "values"), `{"a":null}`)
		indent := rapid.Bool().Draw(t, "indented")
		var content bytes.Buffer
		for _, value := range values {
			if record := `{"x":` + value + "}\n"; !indent || json.Indent(&content, []byte(record), "", " ") != nil {
				content.WriteString(record)
			}
		}
		f.write("t.jsonl", content.String())

		c := New(f.env, f.scope)
		defer c.Close()
		table := f.table(c, Ref{Name: "t"})
		shaped := table.Columns[0].Type
		field := rapid.SampledFrom(shaped.Opened().Fields()).Draw(t, "field")
		table, path := table.WithPath(0, []string{field.Name}, field.Type)
		used := dropFields(t, shaped.Decoded())

		whole, wholeErr := f.scan(c, table, []int{0, path})
		narrowed := table.WithColumns()
		narrowed.Columns[0].Used = used
		narrow, narrowErr := f.scan(c, narrowed, []int{0, path})
		if wholeErr != nil || narrowErr != nil || len(whole) != len(values) {
			t.Fatalf("%d rows, %v, %v", len(whole), wholeErr, narrowErr)
		}

		for i, value := range values {
			var members map[string]json.RawMessage
			decoded, err := function.Conversion{From: shaped, To: shaped.Decoded()}.Value(whole[i][0])
			if err != nil || json.Unmarshal([]byte(value), &members) != nil {
				t.Fatalf("%s: %v", value, err)
			}
			member := partOf(string(members[field.Name]), field.Type.Decoded())
			for _, pair := range [][2]string{
				{jsonOf(whole[i][0]), value},
				{partOf(jsonOf(decoded), shaped.Decoded()), partOf(value, shaped.Decoded())},
				{partOf(jsonOf(narrow[i][0]), used), partOf(value, used)},
				{partOf(jsonOf(whole[i][1]), field.Type.Decoded()), member},
				{partOf(jsonOf(narrow[i][1]), field.Type.Decoded()), member},
			} {
				if pair[0] != pair[1] {
					t.Fatalf("of %s as %s, got %s, want %s", value, shaped, pair[0], pair[1])
				}
			}
		}
	})
}
