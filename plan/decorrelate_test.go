package plan_test

import (
	"database/sql"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "mrsql"
)

var rounds = flag.Int("rounds", 60, "how many random subqueries to try")

// outerRows are the values of o.x and o.y.
var outerRows = [][2]string{{"1", "2"}, {"1", "2"}, {"2", "null"}, {"null", "1"}, {"3", "3"}, {"9", "0"}}

// A correlated subquery must give, for each outer row, what it gives with that row's values written
// into it. That second form has a LIMIT around each of its parts, which keeps filters and joins where
// they were written.
func TestSubqueriesEqualARunForEachRow(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"s": "1,1\n1,2\n2,\n,3\n3,0\n3,0\n", "t": "1,3\n2,2\n2,1\n,\n4,1\n"} {
		must(t, os.WriteFile(filepath.Join(dir, name+".csv"), []byte("x,y\n"+text), 0o644))
	}
	db, err := sql.Open("mrsql", dir)
	must(t, err)
	defer db.Close()
	for seed := range *rounds {
		g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
		query := g.use("o", []string{"@x", "@y"}, 3)
		var values, runs []string
		for _, row := range outerRows {
			x, y := row[0]+"::bigint", row[1]+"::bigint"
			one := fmt.Sprintf("(%s, %s)", x, y)
			values = append(values, one)
			written := strings.NewReplacer("@x", x, "@y", y, "@fence", "limit 1000000").Replace(query)
			runs = append(runs, fmt.Sprintf("select * from (%s)", strings.ReplaceAll(written, "@input", "(values "+one+") o(x, y)")))
		}
		input := "(values " + strings.Join(values, ", ") + ") o(x, y)"
		correlated := strings.NewReplacer("@x", "o.x", "@y", "o.y", "@fence", "", "@input", input).Replace(query)
		if got, want := rowsOf(t, db, correlated), rowsOf(t, db, strings.Join(runs, " union all ")); !slices.Equal(got, want) {
			t.Fatalf("seed %d: %s\n got %v\nwant %v", seed, correlated, got, want)
		}
	}
}

func rowsOf(t *testing.T, db *sql.DB, query string) (texts []string) {
	rows, err := db.QueryContext(t.Context(), query)
	if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	defer rows.Close()
	for rows.Next() {
		var x, y sql.NullString
		must(t, rows.Scan(&x, &y))
		texts = append(texts, x.String+"|"+y.String)
	}
	if err := rows.Err(); err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	slices.Sort(texts)
	return texts
}

// generator writes random queries of two BIGINT columns, x and y.
type generator struct {
	*rand.Rand
	aliases int
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// table returns a subquery with its alias, the alias, and its columns.
func (g *generator) table(outer []string, depth int) (text, alias string, columns []string) {
	g.aliases++
	alias = fmt.Sprint("t", g.aliases)
	return fmt.Sprintf("(select * from (%s) @fence) %s", g.query(outer, depth), alias), alias, []string{alias + ".x", alias + ".y"}
}

func (g *generator) condition(own, others []string) string {
	compare := func() string {
		operator := g.pick("=", "=", "=", "=", "<", ">=", "<>", "is not distinct from")
		return fmt.Sprintf("%s %s %s", g.pick(own...), operator, g.pick(slices.Concat(others, others, []string{"1", own[0] + " + 1"})...))
	}
	return g.pick(compare(), compare(), compare()+" and "+compare(), compare()+" or "+compare(), g.pick(own...)+" is null")
}

// use returns a query over the table alias, which stands where it says @input, with a subquery that
// may use the columns visible.
func (g *generator) use(alias string, visible []string, depth int) string {
	inner, _, c := g.table(visible, depth)
	test := g.pick(
		"exists (select * from "+inner+")",
		fmt.Sprintf("%s.x in (select %s from %s)", alias, c[1], inner),
		fmt.Sprintf("%s.y < all (select %s from %s)", alias, c[0], inner))
	scalar := fmt.Sprintf("(select %s from %s)", g.pick("count(*)", "max("+c[1]+")", "count(distinct "+c[0]+") + "+alias+".y"), inner)
	return fmt.Sprintf("select %s.x x, ", alias) + g.pick(
		fmt.Sprintf("%s.y y from @input where %s(%s)", alias, g.pick("", "not "), test),
		fmt.Sprintf("(%s)::bigint y from @input", test),
		scalar+" y from @input",
		fmt.Sprintf("%s.y y from @input where %s < 2", alias, scalar),
		fmt.Sprintf("%s * 7 + coalesce(%s, 5) y from @input, lateral %s", c[0], c[1], inner),
		fmt.Sprintf("%s y from @input left join lateral %s on %s", c[1], inner, g.pick("true", c[0]+" > 1")))
}

func (g *generator) query(outer []string, depth int) string {
	if depth == 0 {
		filtered := "select x, y from t where " + g.condition([]string{"x", "y"}, outer)
		return g.pick("select x, y from s", "select x, y from t", filtered)
	}
	from, alias, c := g.table(outer, depth-1)
	both := fmt.Sprintf("%s x, %s y", c[0], c[1])
	switch g.IntN(12) {
	case 0, 1, 2:
		return fmt.Sprintf("select %s from %s where %s", both, from, g.condition(c, outer))
	case 3:
		return fmt.Sprintf("select %s x, coalesce(%s, %s) y from %s", g.pick(c[1], "1", outer[0]), c[0], g.pick(outer...), from)
	case 4:
		by := g.pick(c[0], "rollup ("+c[0]+")")
		return fmt.Sprintf("select %s x, %s y from %s group by %s", c[0], g.pick("count(*)", "min("+c[1]+")"), from, by)
	case 5:
		return fmt.Sprintf("select count(%s) x, max(%s) y from %s", c[0], c[1], from)
	case 6:
		return fmt.Sprintf("select %s from %s order by 1, 2 limit 2 offset %d", both, from, g.IntN(2))
	case 7:
		return fmt.Sprintf("select %s x, rank() over (%s order by %s) y from %s", c[0], g.pick("", "partition by "+c[0]), c[1], from)
	case 8:
		other, _, _ := g.table(outer, depth-1)
		operator := g.pick("union", "intersect", "except") + g.pick("", " all")
		return fmt.Sprintf("select * from %s %s select * from %s", from, operator, other)
	case 9:
		return strings.Replace(g.use(alias, slices.Concat(c, outer), depth-1), "@input", from, 1)
	}
	other, _, d := g.table(outer, depth-1)
	kind := g.pick("inner", "inner", "left", "right", "full")
	on := g.condition(c, slices.Concat(d, d, outer))
	return fmt.Sprintf("select %s x, %s y from %s %s join %s on %s", c[0], d[1], from, kind, other, on)
}
