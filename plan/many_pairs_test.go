package plan_test

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Each query is run as it is, and with its condition inside IS TRUE, where no rule sees it and every pair is tried.
func TestRewrittenJoinsEqualTryingEveryPair(t *testing.T) {
	shapes := map[string]func(pairGenerator) (query, plain string){
		"or":        pairGenerator.orJoin,
		"row in":    pairGenerator.rowIn,
		"aggregate": pairGenerator.aggregate,
		"limit":     pairGenerator.limit,
		"exists":    pairGenerator.exists,
		"any":       pairGenerator.quantified,
	}
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			for seed := range *rounds {
				g := pairGenerator{&generator{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}}
				db := g.openTables(t)
				query, plain := shape(g)
				got, want := rowsOf(t, db, query), rowsOf(t, db, plain)
				must(t, db.Close())
				if !slices.Equal(got, want) {
					t.Fatalf("seed %d: %s\n got %v\nwant %v", seed, query, got, want)
				}
			}
		})
	}
}

// pairGenerator writes queries of two columns over the tables l and r.
type pairGenerator struct{ *generator }

func (g pairGenerator) openTables(t *testing.T) *sql.DB {
	dir := t.TempDir()
	declarations := ""
	for _, name := range []string{"l", "r"} {
		values, nullShare := 2+g.IntN(12), []float64{0, 0.05, 0.3}[g.IntN(3)]
		text := "id,a,b,c,d,f,s"
		for id := range 20 + g.IntN(30) {
			text += fmt.Sprint("\n", id)
			for _, format := range []string{"%d", "%d", "%d", "%d.00", "%d.0", "v%d"} {
				text += ","
				if g.Float64() >= nullShare {
					text += fmt.Sprintf(format, g.IntN(values))
				}
			}
		}
		must(t, os.WriteFile(filepath.Join(dir, name+".csv"), []byte(text+"\n"), 0o644))
		declarations += "create table " + name + " (id bigint, a bigint, b bigint, c bigint, d decimal(8, 2), f double, s text);\n"
	}
	must(t, os.WriteFile(filepath.Join(dir, "mrsql.sql"), []byte(declarations), 0o644))
	db, err := sql.Open("mrsql", dir)
	must(t, err)
	return db
}

// operands returns a value of l and one of r that can be compared.
func (g pairGenerator) operands() (left, right string) {
	if g.IntN(6) == 0 {
		return "l.s", "r.s"
	}
	number := func() string { return g.pick("a", "b", "c", "a", "b", "id", "a + 1", "d", "f") }
	return "l." + number(), "r." + number()
}

func (g pairGenerator) compare(operators ...string) string {
	left, right := g.operands()
	if g.IntN(2) == 0 {
		left, right = right, left
	}
	return left + " " + g.pick(operators...) + " " + right
}

func (g pairGenerator) equality() string { return g.compare("=", "=", "=", "is not distinct from") }

func (g pairGenerator) inequality() string { return g.compare("<", "<=", ">", ">=", "<>") }

// limits returns an inequality, or two on the same value of r.
func (g pairGenerator) limits() string {
	if g.IntN(3) > 0 {
		return g.pick(g.inequality(), g.inequality(), "not ("+g.inequality()+")", "r.s[2:]::int < l.s[2:]::int",
			"r.s[2:]::int between l.s[2:]::int - 2 and l.s[2:]::int")
	}
	return fmt.Sprintf("r.%s %s l.%s and r.%[1]s %[4]s l.%[5]s",
		g.pick("a", "id", "f"), g.pick(">", ">="), g.pick("a", "b - 2", "id - 9"), g.pick("<", "<="), g.pick("b", "id"))
}

// further returns conjuncts to follow a condition, or none.
func (g pairGenerator) further() string {
	return g.pick("", "", " and "+g.equality()) + g.pick("", "", "", " and l.c > 1", " and r.c > 1", " and r.id < 0")
}

func (g pairGenerator) or() string {
	arms := []string{g.pick(g.equality(), "l.a in (r.b, r.c)", "r.a in (l.b, l.c, 1)")}
	for range 1 + g.IntN(2) {
		arms = append(arms, g.pick(g.equality(), g.equality()+g.further(), g.compare("<"), "l.a is null", "r.b is null and l.b = 1"))
	}
	g.Shuffle(len(arms), func(i, j int) { arms[i], arms[j] = arms[j], arms[i] })
	return "(" + strings.Join(arms, " or ") + ")"
}

// on returns a query with a condition in the place of @, and the same with the condition hidden.
func on(query, condition string) (rewritten, plain string) {
	return strings.ReplaceAll(query, "@", condition), strings.ReplaceAll(query, "@", "("+condition+") is true")
}

func (g pairGenerator) orJoin() (query, plain string) {
	return on(g.pick(
		"select l.id, r.id from l "+g.pick("", "left", "right", "full")+" join r on @",
		"select l.a, r.s from l "+g.pick("", "left", "right", "full")+" join r on @",
		"select l.id, l.s from l "+g.pick("semi", "anti")+" join r on @",
		"select id, exists (from r where @) from l",
		"select id, a in (select b from r where @) from l",
		"select id, (select count(*) from r where @) from l",
	), g.or()+g.pick(g.further(), " and "+g.or(), " and "+g.inequality()))
}

func (g pairGenerator) rowIn() (query, plain string) {
	var row, columns, equalities []string
	for range 1 + g.IntN(4) {
		left, right := g.operands()
		row, columns = append(row, left), append(columns, right)
		equalities = append(equalities, left+" = "+right)
	}
	from := "from r where " + g.pick("true", "true", "true", "r.id < 0", g.equality(), g.inequality(), g.or())
	in := fmt.Sprintf("(%s) in (select %s %s)", strings.Join(row, ", "), strings.Join(columns, ", "), from)
	return g.used(in, anyOf(from, strings.Join(equalities, " and ")))
}

// anyOf spells out the three-valued OR of a test over some rows.
func anyOf(from, test string) string {
	return fmt.Sprintf("(select bool_or((%[2]s) is true) is true or (bool_or((%[2]s) is null) is true and null) %[1]s)", from, test)
}

// used puts two spellings of a test to the same use.
func (g pairGenerator) used(test, spelledOut string) (query, plain string) {
	use := g.pick("select id, (%s) from l", "select id, a from l where not (%s)", "select id, a from l where %s")
	return fmt.Sprintf(use, test), fmt.Sprintf(use, spelledOut)
}

func (g pairGenerator) aggregate() (query, plain string) {
	call := func() string {
		return g.pick("count(*)", "count(r.a)", "sum(r.b)", "avg(r.c)", "min(r.s)", "max(r.f)", "sum(r.d) filter (r.a > 1)",
			"count(distinct r.a)", "sum(distinct r.b)", "median(r.a)", "mode(r.b)", "first(r.a order by r.id)", "bool_and(r.a > 0)",
			"arg_max(r.s, r.id)", "sum(r.s[2:]::bigint)", "max(r.a, 2)::text", "sum(r.a + l.a)")
	}
	return on(g.pick(
		"select id, (select "+call()+" from r where @) from l",
		"select id, (select concat("+call()+", '/', "+call()+", '/', l.a) from r where @) from l",
		"select id, (select "+call()+" from r where @ having count(*) > 3) from l",
	), g.limits()+g.further())
}

func (g pairGenerator) limit() (query, plain string) {
	order := " order by r." + g.pick("a", "b", "s", "f") + g.pick("", " desc", " nulls first") + ", r.id limit "
	return on(g.pick(
		"select id, (select "+g.pick("r.id", "r.s", "r.d", "r.id - l.id")+" from r where @"+order+"1) from l",
		"select l.id, concat(x, '/', y) from l left join lateral (select r.id x, r.s y from r where @"+order+
			g.pick("1", "3", "2 offset 1")+") on true",
	), g.limits()+g.further())
}

func (g pairGenerator) exists() (query, plain string) {
	condition := g.pick(g.inequality(), g.limits()+" and "+g.compare("<>", "<"), "l.a > 2") + g.further()
	return g.used(on("exists (from r where @)", condition))
}

func (g pairGenerator) quantified() (query, plain string) {
	left, right := g.operands()
	operator := g.pick("<", "<=", ">", ">=", "<>")
	from := "from r where " + g.pick("true", g.limits()) + g.further()
	return g.used(fmt.Sprintf("%s %s any (select %s %s)", left, operator, right, from), anyOf(from, left+operator+right))
}
