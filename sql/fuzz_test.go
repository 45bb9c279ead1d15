package sql

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"mrsql/internal/fault"
	"mrsql/sql/token"
)

// statements use every piece of syntax at least once.
var statements = []string{
	"select a, t.b + 1 as n, -price * 2 // 3 % 4 ^ 5, name || 'x', +a, ~a & 1 from t where a between 1 and 2 or not b in (1, 2)",
	"select distinct name from t where name not like 'x!%' escape '!' and name ilike $1 and name ~ 'a' " +
		"order by a desc nulls first limit $2 offset 1",
	"select case a when 1 then 'x' else name end, case when a is null then 1 end, decode(a, 1, 2, 3), " +
		"nullif(a, 1), a is not true from t",
	"select a::text, try_cast(name as decimal(5, 2)), date '2024-01-31' + interval 1 day, day - " +
		"interval '1 month', extract(year from day) from t",
	"select [1, 2][1], name[1:2], trim(both 'x' from name), position('x' in name), substring(name from " +
		"1 for 2), current_date, nothing + 1 from t",
	"select * exclude (b) replace (a + 1 as name), u.* from t full join u using (a) natural left join " +
		"v w(a, d) cross join (u x join v on true) y(e)",
	"select b from t semi join u on t.a = u.a anti join v on x = b, 'u.csv' w(p, q), " +
		"read_csv(['u.csv'], header = true, types = {'a': 'double'}) r",
	"select 1 from t left join u on t.a = (select max(x) from v where x < u.a and x > t.b) and u.a in (select b from t)",
	"select 1 from t right join u on exists (from v where x = t.a + u.a) join v on x = (select 1) and (select t.b) > 0",
	"select a, sum(b) filter (where b > 1) s, count(distinct name), string_agg(name, ',' order by day) " +
		"from t group by a having s > 1 order by 2",
	"select a + 1, name, grouping(name), count(*) from t group by rollup (a + 1), cube (name, (b, day)), grouping sets ((), b)",
	"select a, (select max(c) from u where u.a = t.a), percentile_cont(0.5) within group (order by b) from t group by all",
	"select a from t group by a having exists (select 1 from u where u.a = max(t.b) + t.a) order by " +
		"(select sum(b)), sum((select 1))",
	"select (select (select t.a) from u limit 1), (a, b) in (select a, a from u), (a, b) <> (1, 2), a " +
		"> all (select a from u) from t",
	"select rank() over w, lag(a, 1, 0.5) ignore nulls over (w order by b), sum(b) over (order by day " +
		"range interval 1 day preceding) from t window w as (partition by a % 2)",
	"select distinct on (a) b, row_number() over () in (select a from u) r from t qualify r and " +
		"ntile(2) over (order by (select b) rows between 1 preceding and 2 following) = 1",
	"select unnest(string_split(name, ' ')) w, w in (select c from u), unnest(range(a)) from t lateral " +
		"view outer explode([a, b]) e as z",
	"select * from t, generate_series(1, a) g(i), lateral (select b + i) s, (values (1, 'x'), (a, " +
		"(select 'y'))) x fetch first 2 rows only",
	"with recursive n(i, p) as (select 1, null union all select i + 1, i from n where i < 5), m as " +
		"(from n) select * from m, m o order by all",
	"select (with w as (select t.a z) select (select z from w) + (select count(*) from w)) from t",
	"(select a from t order by b limit 1) union select 1.5 intersect all values (2) except select a " +
		"from u union all by name select 1 z order by 1",
	"explain analyze select /*+ broadcast(s) shuffle_join(t, u) */ b from t, u, (from v) s",
	"copy (select a, name from t order by b) to 'out' (format csv, header false, partition_by (a), overwrite)",
	"update t set b = b * 1.5, name = (select max(c) from u) where a = ?; delete from 'u.csv' x where x.a in (from v select x)",
	"with w as (from t) insert into t by name from w; insert into t (a, b) values (1, default), ((select max(c) from u), '2')",
	"update t set (a, b) = (c, 1) from u where t.a = u.a; delete from t using u, v where t.a = u.a",
	"merge into t using t s using (a) when matched and s.b in (select c from u) then update set b = (select t.b) " +
		"when matched then error s.name when not matched then insert * when not matched by source then delete",
	"create or replace view w(a) as select 1; create table if not exists d (a int, b varchar(3)) with (path = 'x', skip = 1)",
	"create temp table w(p) as from t; drop table if exists w; show tables; describe t; summarize select a, name, day from t",
}

func TestStatementsBind(t *testing.T) {
	env := testEnv(t)
	for _, text := range statements {
		for single := range strings.SplitSeq(text, ";") {
			bound, err := bindLast(env, single)
			if err == nil {
				err = checkStatement(bound)
			}
			if err != nil {
				t.Errorf("%s: %v", single, err)
			}
		}
	}
}

// checkText requires a sound tree, or an error that has its place.
func checkText(t *testing.T, env Env, text string) {
	bound, err := bindLast(env, text)
	if err == nil {
		if err := checkStatement(bound); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
	} else if e, ok := errors.AsType[*fault.Error](err); ok && (e.Kind == fault.Bug || e.Kind == fault.Query && e.Line == 0) {
		t.Fatalf("%s: %v", text, err)
	}
}

// FuzzBind changes a text's bytes, and then its tokens: each four bytes of edits put a run of the
// tokens of statements in the place of some of its own, which gets past the syntax far more often.
func FuzzBind(f *testing.F) {
	for _, text := range statements {
		f.Add(text, []byte{})
	}
	env, spare := testEnv(f), spellings(strings.Join(statements, " "))
	f.Fuzz(func(t *testing.T, text string, edits []byte) {
		checkText(t, env, text)
		words := spellings(text)
		for ; len(edits) >= 4 && len(words) > 0 && len(words) < 1000; edits = edits[4:] {
			at, from := int(edits[0])%len(words), (int(edits[1])<<8|int(edits[2]))%len(spare)
			removed, added := int(edits[3]&3), int(edits[3]>>2&7)
			words = slices.Replace(words, at, min(at+removed, len(words)), spare[from:min(from+added, len(spare))]...)
			checkText(t, env, strings.Join(words, " "))
		}
	})
}

func spellings(text string) (words []string) {
	for _, t := range token.Lex(token.Source(text)) {
		words = append(words, text[t.Start:t.End])
	}
	return words
}
