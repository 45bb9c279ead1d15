package sql

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"mrsql/internal/fault"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// In these texts, ‸ stands where the error must point.
var wrongStatements = map[string]string{
	"select 1;\nselect a\nfrom t where a = ‸= 1": "expected an expression",
	"‸selct 1":                                       `did you mean "select"`,
	"select ‸nmae from t":                            `did you mean "name"`,
	"select ‸x.a from t":                             `no table or alias "x"`,
	"select ‸t.c from t, u":                          `t has no column "c"`,
	"select ‸a from t, u":                            "write t.a or u.a",
	"select ‸cuont(*) from t":                        `did you mean "count"`,
	"select ‸lenght(name) from t":                    `did you mean "length"`,
	"with totals as (select 1) from ‸totls":          `did you mean "totals"`,
	"from read_csv('t.csv', ‸headr = true)":          `did you mean "header"`,
	"from read_csv('t.csv', types = {a: ‸'integr'})": `did you mean "integer"`,
	"from t ‸asof join u on t.a = u.a":               "an ASOF JOIN needs an inequality",
	"from t join u ‸where true":                      "ON or USING",
	"from t, ‸loop":                                  "reads itself",
	"select 'a' ‸'b'":                                "two strings",
	"select 1 ‸# remark":                             "starts with --",
	"select a is null ‸+ 1 from t":                   "parentheses",
	"select a from t ‸limit 1, 2":                    "LIMIT count OFFSET offset",
	"select a from t group by a ‸with rollup":        "GROUP BY ROLLUP",
	"select ‸b, sum(a) from t":                       "GROUP BY",
	"select a + ‸b from t group by a":                "GROUP BY",
	"select (select ‸t.b) from t group by a":         "GROUP BY",
	"select a from t where ‸sum(b) > 1":              "use HAVING",
	"select sum(‸sum(a)) from t":                     "another aggregate",
	"select a from t order by ‸2":                    "1 to 1",
	"select 1 union select ‸1, 2":                    "2 columns",
	"select string_split(name, ' ')‸[0] from t":      "write [1]",
	`select split(name, ‸'\s+') from t`:              "regexp_split_to_array",
	"select /*+ ‸fast(t) */ a from t":                "hint FAST",
	"select a from t order by -‸1":                   "1 DESC",
	"select ~a ‸+ 1 from t":                          "parentheses",
	"select name -> 'k' ‸|| a from t":                "parentheses",
	"select a from t ‸wher a > 1":                    `did you mean "where"`,
	"select ‸to_char(a, '99') from t":                "write strftime",
	"from ‸range(3) with ordinality":                 "row_number",
	"select name‸['k'] from t":                       "name ->> 'k'",
	"select ‸name.k from t":                          "name ->> 'k'",
	"select ‸array_length(name) from t":              "LIST",
	"select ‸datediff(a, b) from t":                  "write datediff(unit, start, end)",
	"select name::text‸[1] from t":                   "fixed size",
	"select ‸$3":                                     "parameter 3",
	"select id from days order by ‸day":              "dateformat",
	"select ‸year(day) from (from days)":             "dateformat",
	"with d as (from days) select ‸max(day) from d":  "dateformat",
	"select id from days where ‸day > '2024-01-01'":  "dateformat",
	"‸alter table t add c int":                       "ALTER is not supported",
	"insert into t values ‸(1)":                      "1 values are given",
	"insert into t (a, ‸nme) values (1, 2)":          `did you mean "name"`,
	"insert into t (a, ‸A) values (1, 2)":            "set twice",
	"insert into t by name values ‸(1)":              "no names",
	"insert into t from t ‸on conflict do nothing":   "write MERGE",
	"insert ‸or ignore into t from t":                "write MERGE",
	"delete from t ‸returning a":                     "RETURNING is not",
	"delete from t using t o where ‸b = 1":           "ambiguous",
	"from (with w as (from t) ‸delete from t)":       "inside a query",
	"create table d (a int ‸primary key)":            "PRIMARY KEY is not supported",
	"copy t to 'x' (‸formt csv)":                     `did you mean "format"`,
	"copy t to 'x' (partition_by (‸nme))":            `did you mean "name"`,
	"update t set ‸filename = 'x'":                   "cannot be set",
	"update ‸v set x = 1":                            "this is a view",
	"with recursive r as (select 1 from ‸r) from r":  "UNION",
	"select sum(a) over (rows ‸1 following) from t":  "starts after it ends",
}

func TestErrorsNameTheirCauseAndPlace(t *testing.T) {
	env := testEnv(t)
	for marked, want := range wrongStatements {
		before, after, _ := strings.Cut(marked, "‸")
		line, column := 1+strings.Count(before, "\n"), len(before)-strings.LastIndex(before, "\n")
		_, err := bindLast(env, before+after)
		if e, ok := errors.AsType[*fault.Error](err); !ok || e.Line != line || e.Column != column || !strings.Contains(e.Message, want) {
			t.Errorf("%s: got %v, want %q at line %d, column %d", marked, err, want, line, column)
		}
	}
}

func TestErrorsThatNoGuessCausesAreCertain(t *testing.T) {
	env := testEnv(t)
	for text, want := range map[string]bool{
		"select z from t": true, "from z": true, "select z(1)": true, "from loop": true,
		"select a, count(*) from t": true, "select unnest(a) from t": false, "from t where a = 'RX77'": false,
	} {
		if _, err := bindLast(env, text); err == nil || errors.Is(err, ErrCertain) != want {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestResultNames(t *testing.T) {
	env := testEnv(t)
	for text, want := range map[string][]string{
		`select PRICE, t.A, (b), a  +  1, a "My Name", COUNT(*) over () from t`: {
			"Price", "a", "b", "a  +  1", "My Name", "COUNT(*) over ()",
		},
		"select * from u, u w":        {"a", "c", "a", "c"},
		"from (select * from u, u w)": {"a", "c", "a_1", "c_1"},
		"from v":                      {"x", "c"},
		"values (1, 2)":               {"col0", "col1"},
	} {
		if got := mustBind[*logical.Query](t, env, text).Names; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestScanHoldsOnlyTheColumnsUsed(t *testing.T) {
	q := mustBind[*logical.Query](t, testEnv(t), "select name from t where b > 1")
	if got := q.Root.(*logical.Filter).Input.(*logical.Scan).Positions; !slices.Equal(got, []int{1, 4}) {
		t.Errorf("got the positions %v", got)
	}
}

func TestOnlyOutwardReferencesAreLateral(t *testing.T) {
	env := testEnv(t)
	for text, want := range map[string]bool{
		"select (select max(a) from u) from t":     false,
		"select (select max(a + b) from u) from t": true,
		"from t, lateral (select a from u)":        false,
		"from t, (select b from u)":                true,
	} {
		if got := mustBind[*logical.Query](t, env, text).Root.(*logical.Join).Lateral; got != want {
			t.Errorf("%s: Lateral is %v", text, got)
		}
	}
}

func TestPartitionsSortFirst(t *testing.T) {
	c := mustBind[*logical.Copy](t, testEnv(t), "copy (select b, a from t order by b desc) to 'out' (partition_by (a))")
	want := []logical.SortKey{{Column: c.Query.Output[1]}, {Column: c.Query.Output[0], Order: vector.Order{Descending: true}}}
	if got := c.Query.Root.(*logical.Sort).Keys; !slices.Equal(got, want) || !slices.Equal(c.PartitionBy, []int{1}) {
		t.Errorf("got the keys %v and the partitions %v", got, c.PartitionBy)
	}
}

func TestStatementProperties(t *testing.T) {
	for text, want := range map[string]string{
		"select ?, '?', ? -- ?":                 "2 false false ",
		"select $2":                             "2 false false ",
		"copy t to 'x'":                         "0 true false ",
		"delete from t where a = ?":             "1 true false t",
		"explain update t set a = 1":            "0 false false ",
		"explain analyze update t set a = 1":    "0 true false t",
		"create view w as from t":               "0 false true ",
		"create table w as from t":              "0 false false ",
		";; create table w with (path = 'x') ;": "0 false true ",
	} {
		parsed, err := Parse(text)
		if err != nil || len(parsed) != 1 {
			t.Fatalf("%s: %d statements, %v", text, len(parsed), err)
		}
		s := parsed[0]
		target, _ := s.Target()
		if got := fmt.Sprintf("%d %v %v %s", s.Params(), s.Writes(), s.IsDeclaration(), target.Name); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestComplete(t *testing.T) {
	for text, want := range map[string]bool{
		"select 1;": true, "select 1; -- done\n": true, "select #;": true,
		"": false, "select 1": false, "select ';": false, "select 1 -- ;": false, "select 1; /* ;": false,
	} {
		if Complete(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func BenchmarkSmallQuery(b *testing.B) {
	env := testEnv(b)
	b.ReportAllocs()
	for b.Loop() {
		const text = "select name, sum(price) as total from t join u using (a) where b > 1 group by name order by total desc limit 5"
		if _, err := bindLast(env, text); err != nil {
			b.Fatal(err)
		}
	}
}
