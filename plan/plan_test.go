package plan_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"mrsql/catalog"
	"mrsql/internal/format"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
	"mrsql/plan"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
	"mrsql/sql"
)

var update = flag.Bool("update", false, "rewrite the plans in testdata")

// figures are the estimates in a plan. They follow the sampling, so the golden files leave them out.
var figures = regexp.MustCompile(`  \[about \d+ rows?\]|, about [\d.]+ ?\w+,`)

// TestGoldenPlans reads the files of testdata, whose sections are in pairs: a query, then its plan.
func TestGoldenPlans(t *testing.T) {
	tables := openShop(t)
	paths, err := filepath.Glob("testdata/*.txtar")
	must(t, err)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		must(t, err)
		for i := 0; i < len(archive.Files); i += 2 {
			query, want := archive.Files[i], &archive.Files[i+1]
			t.Run(filepath.Base(path)+"/"+query.Name, func(t *testing.T) {
				var notices string
				p := build(t, tables, string(query.Data), func(notice string) { notices += "notice: " + notice + "\n" })
				got := []byte(notices + figures.ReplaceAllString(plan.Explain(p), "") + "\n")
				if *update {
					want.Data = got
				} else if changes := diff.Diff("want", want.Data, "got", got); changes != nil {
					t.Errorf("%s", changes)
				}
			})
		}
		if *update {
			must(t, os.WriteFile(path, txtar.Format(archive), 0o644))
		}
	}
}

// A chain written in an order in which no two neighbours are connected must still have no cross product.
func TestManyTablesJoinByKeys(t *testing.T) {
	tables := openShop(t)
	for _, n := range []int{9, 65, 201} {
		var from, where []string
		for i := range n {
			from = append(from, fmt.Sprintf("country t%d", i*2%n))
			where = append(where, fmt.Sprintf("t%d.id = t%d.zone", i, (i+1)%n))
		}
		text := "select count(*) from " + strings.Join(from, ", ") + " where " + strings.Join(where[1:], " and ")
		joins := 0
		for _, s := range build(t, tables, text, nil).Stages {
			for _, operator := range s.Operators {
				if join, ok := operator.(*stage.Join); ok && len(join.Keys) > 0 {
					joins++
				}
			}
		}
		if joins != n-1 {
			t.Errorf("%d tables have %d joins with keys", n, joins)
		}
	}
}

func TestEstimatesFollowTheSample(t *testing.T) {
	tables := openShop(t)
	for text, rows := range map[string]float64{
		"select id from sale where quantity < 5":                                            sales / 10,
		"select distinct customer from sale":                                                customers,
		"select distinct id // 4 from sale":                                                 sales / 4,
		"select s.id from sale s join customer c on s.customer = c.id":                      sales,
		"select id from sale where customer in (select id from customer where country = 3)": sales / countries,
	} {
		if got := build(t, tables, text, nil).Exchanges[stage.Result].Rows; got < rows/2 || got > rows*2 {
			t.Errorf("%s: estimated %.0f rows of %.0f", text, got, rows)
		}
	}
}

func BenchmarkBuild(b *testing.B) {
	tables := openShop(b)
	for b.Loop() {
		b.StopTimer()
		query := bind(b, tables, "select a.name, b.name from country a, country b where a.zone = b.id")
		b.StartTimer()
		_, err := plan.Build(query, plan.Options{Catalog: tables, Memory: 1 << 30})
		must(b, err)
	}
}

func bind(t testing.TB, tables *catalog.Catalog, text string) *logical.Query {
	t.Helper()
	statements, err := sql.Parse(text)
	must(t, err)
	bound, err := statements[0].Bind(t.Context(), sql.Env{Catalog: tables, Notify: func(string) {}})
	must(t, err)
	return bound.(*logical.Query)
}

func build(t testing.TB, tables *catalog.Catalog, text string, notify func(string)) *stage.Plan {
	t.Helper()
	p, err := plan.Build(bind(t, tables, text), plan.Options{Catalog: tables, Memory: 2 << 20, Notify: notify})
	must(t, err)
	return p
}

const sales, customers, countries = 60_000, 2000, 20

// openShop writes the tables that the tests plan for.
func openShop(t testing.TB) *catalog.Catalog {
	dir := t.TempDir()
	write := func(name, header string, rows int, row func(i int) string) {
		lines := []string{header}
		for i := range rows {
			lines = append(lines, row(i))
		}
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644))
	}
	random := rand.New(rand.NewPCG(1, 2))
	write("sale.csv", "id,customer,quantity,price,note", sales, func(i int) string {
		return fmt.Sprintf("%d,%d,%d,%d.50,sale number %d of the year", i, random.IntN(customers), random.IntN(50), random.IntN(90), i)
	})
	write("customer.csv", "id,name,country", customers, func(i int) string {
		return fmt.Sprintf("%d,customer %d,%d", i, i, random.IntN(countries))
	})
	write("country.csv", "id,name,zone", countries, func(i int) string { return fmt.Sprintf("%d,land %d,%d", i, i, i%4) })
	for year := 2021; year <= 2024; year++ {
		write(fmt.Sprintf("visit/year=%d/part.csv", year), "page", 5, func(i int) string { return fmt.Sprint("page ", i) })
	}
	files, err := storage.New(storage.Config{Dir: dir, TempDir: dir})
	must(t, err)
	account, err := memory.NewPool(256 << 20).Admit(t.Context())
	must(t, err)
	tables := catalog.New(format.Env{FS: files, Memory: account, Threads: 1, Notify: func(string) {}}, catalog.Scope{})
	t.Cleanup(func() {
		tables.Close()
		files.Close()
	})
	return tables
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
