package sqlgen

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestSeedFixesQueries(t *testing.T) {
	seen := map[string]bool{}
	for number := range uint64(500) {
		sql := Generate(1, number).SQL()
		if again := Generate(1, number).SQL(); again != sql {
			t.Fatalf("query %d is\n%s\nand then\n%s", number, sql, again)
		}
		seen[sql], seen[Generate(2, number).SQL()] = true, true
	}
	if len(seen) < 950 {
		t.Errorf("only %d of 1000 queries are distinct", len(seen))
	}
}

func TestQueriesJoinOnRanges(t *testing.T) {
	var queries strings.Builder
	for number := range uint64(500) {
		queries.WriteString(Generate(1, number).SQL())
	}
	for _, join := range []string{
		`ON \(\S+ BETWEEN \S+ AND \S+\)`, `ON \(\S+ BETWEEN \S+ - `, `ON \(abs\(\S+ - `, `ON \(\S+ <=? \S+ AND \S+ <=? `,
	} {
		if !regexp.MustCompile(join).MatchString(queries.String()) {
			t.Errorf("no query has a join like %s", join)
		}
	}
}

func TestSeedFixesTables(t *testing.T) {
	table := func(seed, round uint64) string {
		dir := t.TempDir()
		if err := WriteTables(dir, seed, round); err != nil {
			t.Fatal(err)
		}
		csv, err := os.ReadFile(filepath.Join(dir, "t1.csv"))
		if err != nil {
			t.Fatal(err)
		}
		return string(csv)
	}
	first := table(1, 0)
	if first != table(1, 0) || first == table(2, 0) || first == table(1, 1) {
		t.Error("the tables do not follow from the seed and the round")
	}
}

func TestShrinkKeepsOnlyWhatFails(t *testing.T) {
	inner := part('i', "abs("+part('i', "(n + 1)", "n")+")", "k")
	q := Query{"SELECT " + part('i', "(2 * "+inner+")", "id") + optional(", s") + " FROM t1" + optional(" LIMIT 1")}
	got := q.Shrink(func(sql string) bool { return strings.Contains(sql, "abs") }).SQL()
	if want := "SELECT abs(n) FROM t1"; got != want {
		t.Errorf("shrunk to %q, want %q", got, want)
	}
}
