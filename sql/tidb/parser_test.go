package tidb

import (
	"cmp"
	"strconv"
	"strings"
	"testing"

	"mrsql/sql/token"
)

var roleNames = map[Role]string{
	Cast: "cast", Subscript: "subscript", Escape: "escape", SortKey: "key", Filter: "filter", Over: "over",
	Partition: "partition", Star: "star", Row: "row", Nested: "nested", Rollup: "rollup", Clauses: "clauses",
	Qualify: "qualify", Limit: "limit", Offset: "offset", OneRow: "onerow", Files: "files", Join: "join", Null: "null",
}

// respelled returns what goes to TiDB, with each placeholder shown as its text or its role.
func respelled(t *testing.T, text string) string {
	t.Helper()
	p := newPass(token.NewCursor(token.Source(text), token.Lex(token.Source(text))))
	if p.query(); p.Err() == nil {
		p.parse()
	}
	if p.Err() != nil || !p.Done() {
		t.Fatalf("%s: stopped at %d: %v", text, p.Pos(), p.Err())
	}
	parts := strings.Split(strings.TrimSpace(p.text()), "`")
	for i := 1; i < len(parts); i += 2 {
		n, err := strconv.Atoi(parts[i])
		if err != nil {
			t.Fatalf("%s: %q is no placeholder", text, parts[i])
		}
		parts[i] = "<" + cmp.Or(roleNames[p.marks[n].Role], p.marks[n].Text) + ">"
	}
	return strings.NewReplacer("( ", "(", " )", ")", " ,", ",").Replace(strings.Join(parts, ""))
}

func TestExpressions(t *testing.T) {
	for text, want := range map[string]string{
		"rank + key * left":             "<rank> + <key> * <left>",
		"'n' || 1 + 2":                  "<n> | <||> | <1> + <2>",
		"-x::int[] ::text":              "- <cast>(<cast>(<x>))",
		"a ^ b[1]":                      "<a> ^ <subscript>(<b>, <1>)",
		"7 // 2 != 3":                   "<7> DIV <2> <> <3>",
		"x isnull":                      "<x> IS NULL",
		"a = not b and c":               "<a> = (NOT <b>) AND <c>",
		"a is distinct from b = c":      "<a> <=> <is distinct from> <=> (<b> = <c>)",
		"a not like b || c escape d":    "<a> NOT BETWEEN <like> AND <b> | <||> | <c> | <escape> | <d>",
		"interval 2 day + interval":     "<to_days>(<2>) + <interval>",
		"date '2024-01-31' - date":      "<cast>(<2024-01-31>) - <date>",
		"position(a in b)":              "<strpos>(<b>, <a>)",
		"trim(leading a from b)":        "<ltrim>(<b>, <a>)",
		"substring(a for 2)":            "<substring>(<a>, <1>, <2>)",
		"count(*) filter (where a)":     "<count>(<filter>(<a>))",
		"rank() over (partition by a)":  "<rank>(<over>(<partition>(<a>)))",
		"((select 1 n) + 2)":            "((SELECT <1> AS <n> FROM <onerow>) + <2>)",
		"'`; drop' /*! 1 */ || \"`b`\"": "<`; drop> | <||> | <`b`>",
	} {
		got := respelled(t, "select "+text+" as it")
		if want = "SELECT " + want + " AS <it> FROM <onerow>"; got != want {
			t.Errorf("%s:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestQueries(t *testing.T) {
	for text, want := range map[string]string{
		"from a full join b using (k)":         "SELECT <star>() FROM <a> JOIN <b> ON <join>()",
		"from a anti join b on c cross join d": "SELECT <star>() FROM <a> JOIN <b> ON <join>(<c>) JOIN <d> ON <join>()",
		"from 'x.csv' key, range(3)":           "SELECT <star>() FROM <files> AS <key>, (SELECT <range>(<3>))",
		"from (a natural join b) c":            "SELECT <star>() FROM (SELECT <star>() FROM <a> JOIN <b> ON <join>()) AS <c>",
		"from t qualify a offset 1 limit 2":    "SELECT <star>() FROM <t> HAVING <clauses>(<qualify>(<a>)) ORDER BY <offset>(<1>), <limit>(<2>)",
		"from t select a group by rollup (a)":  "SELECT <a> AS <a> FROM <t> GROUP BY <rollup>(<a>)",
		"(from t) except all values (1), (2)":  "SELECT <nested>((SELECT <star>() FROM <t>)) EXCEPT ALL SELECT <row>(<1>), <row>(<2>)",
	} {
		if got := respelled(t, text); got != want {
			t.Errorf("%s:\n got %s\nwant %s", text, got, want)
		}
	}
}
