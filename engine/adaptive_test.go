package engine

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"mrsql/internal/memory"
	"mrsql/plan/stage"
)

// What the engine decides while it runs changes no result, so only EXPLAIN ANALYZE can show that it did.
type adaptation struct {
	sql string
	// row is the query's one row, and reported a pattern that EXPLAIN ANALYZE must match.
	row, reported string
}

func (a adaptation) check(t *testing.T, conn *Conn) {
	t.Helper()
	result, _, err := printed(t.Context(), conn, Request{SQL: a.sql})
	must(t, err)
	if _, row, _ := strings.Cut(result, "\n"); row != a.row+"\n" {
		t.Errorf("got %q, want %q", row, a.row)
	}

	report, _, err := printed(t.Context(), conn, Request{SQL: "explain analyze " + a.sql})
	must(t, err)
	if !regexp.MustCompile(a.reported).MatchString(report) {
		t.Errorf("nothing matches %q in\n%s", a.reported, report)
	}
}

func TestJoinFilterDropsRowsBeforeTheJoin(t *testing.T) {
	var sales strings.Builder
	sales.WriteString("id,code\n")
	for id := range 20000 {
		fmt.Fprintf(&sales, "%d,c%d\n", id, id)
	}
	dir := files{"sales.csv": sales.String(), "wanted.csv": "id,code\n7,c7\n9000,c9000\n19000,c19000\n"}.folder(t)

	for name, a := range map[string]adaptation{
		"a bitmap keeps only the matches": {
			sql:      "select count(*) from sales join wanted using (id)",
			row:      "3",
			reported: `bitmap on id dropped 19997 rows early`,
		},
		"a Bloom filter keeps few others": {
			sql:      "select count(*) from sales join wanted using (code)",
			row:      "3",
			reported: `Bloom filter on code dropped 19\d{3} rows early`,
		},
	} {
		t.Run(name, func(t *testing.T) { a.check(t, connect(t, dir, Options{})) })
	}
}

func TestJoinStrategyFollowsTheMeasuredBuildSide(t *testing.T) {
	// The planner can only guess what share of the rows these conditions keep.
	const join = "select count(*) from range(100000) a(i) join (from range(50000) r(i) where %s) b using (i)"
	options := Options{Settings: stage.Settings{BroadcastLimit: 64 << 10}}

	for name, a := range map[string]adaptation{
		"smaller than estimated": {
			sql:      fmt.Sprintf(join, "i * i < 100"),
			row:      "10",
			reported: `BroadcastJoin .*\[10 rows.*\n.*changed from shuffle`,
		},
		"larger than estimated": {
			sql:      fmt.Sprintf(join, "i * 2 = i + i and i * 3 = i + i + i and i * 4 = 2 * i + 2 * i"),
			row:      "50000",
			reported: `ShuffleJoin .*\[50000 rows.*\n.*changed from broadcast`,
		},
	} {
		t.Run(name, func(t *testing.T) { a.check(t, connect(t, t.TempDir(), options)) })
	}
}

func TestRowsThatWaitInMemoryAreEvicted(t *testing.T) {
	const (
		tooLarge = `evicted [\d.]+MB from memory, as a partition was too large`
		inTheWay = `evicted [\d.]+MB from memory, to make room`
	)
	options := Options{
		Memory:   memory.MinBudget,
		Threads:  2,
		Settings: stage.Settings{Join: stage.Shuffle, Reducers: 1},
	}

	for name, a := range map[string]adaptation{
		"before an aggregate": {
			sql:      "select sum(n) from (select count(*) n from range(120000) r(i) group by i)",
			row:      "120000",
			reported: tooLarge,
		},
		"before a shuffle join": {
			sql:      "select count(*) from range(100000) a(i) join range(100000) b(i) using (i)",
			row:      "100000",
			reported: tooLarge,
		},
		"for a later stage": {
			sql: "with w as materialized (select repeat('x', 1000) || i as s from range(14000) r(i)) " +
				"select count(s) from (from w union all from w)",
			row:      "28000",
			reported: inTheWay,
		},
	} {
		t.Run(name, func(t *testing.T) { a.check(t, connect(t, t.TempDir(), options)) })
	}
}
