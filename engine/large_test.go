package engine

import (
	"fmt"
	"strings"
	"testing"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/memory"
	"mrsql/internal/types"
)

// repeated prints a format with each number below n, and joins them.
func repeated(pattern, separator string, n int) string {
	return strings.ReplaceAll(strings.TrimSuffix(lines(pattern, 0, n), "\n"), "\n", separator)
}

func TestLargeStatementsRunInTheLeastBudget(t *testing.T) {
	const numbers = " from range(3000) t(i)"
	tests := []struct{ name, sql, want string }{
		{"IN", "select count(*)" + numbers + " where i + 49000 in (" + repeated("%d", ",", 50000) + ")", "1000"},
		{"IN of rows", "select count(*)" + numbers + " where (i, i % 100) in (" + repeated("(%d, %[1]d)", ",", 5000) + ")", "100"},
		{"VALUES", "select sum(col0), max(col1) from (values " + repeated("(-%d, 'v%[1]d')", ",", 20000) + ")", "-199990000,v9999"},
		{"CASE", "select sum(case " + repeated("when i = %d then %[1]d", " ", 10000) + " end) from range(10) t(i)", "45"},
		{"UNION", "select sum(a) from (" + repeated("select %d a", " union all ", 2000) + ")", "1999000"},
		{
			"DISTINCT",
			"select " + repeated("count(distinct least(i + 1, %d + 1)) - 1", ",", 500) + " from range(600) t(i)",
			repeated("%d", ",", 500),
		},
		{"script", repeated("select %d", ";", 2000), "1999"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			conn := connect(t, t.TempDir(), Options{Memory: memory.MinBudget})
			out, _, err := printed(t.Context(), conn, Request{SQL: test.sql, LastOnly: true})
			must(t, err)
			if !strings.HasSuffix(out, "\n"+test.want+"\n") {
				t.Errorf("got …%s, want %s", out[max(0, len(out)-200):], test.want)
			}
			if used := conn.Pool().Used(); used != 0 {
				t.Errorf("%d bytes are still reserved", used)
			}
		})
	}
}

func TestTreesAreChargedToThePool(t *testing.T) {
	conn := connect(t, t.TempDir(), Options{Memory: memory.MinBudget})
	long := "select 1 in (" + repeated("%d", ",", 20000) + ")"

	var used []int64
	output := func([]types.Field) (format.Writer, error) {
		used = append(used, conn.Pool().Used())
		return nowhere{}, nil
	}
	_, err := conn.Run(t.Context(), Request{SQL: "select 1;" + long, Output: output})
	must(t, err)
	if used[0] > 64<<10 || used[1] < 2<<20 {
		t.Errorf("a short and a long statement were charged %v bytes", used)
	}
}

func TestStatementsTooLargeForTheBudgetAreRefused(t *testing.T) {
	var chain strings.Builder
	for i := range 300 {
		fmt.Fprintf(&chain, ", t%d as (select * from t%d)", i+1, i)
	}
	tests := map[string]string{
		"by its text":  "select len([" + repeated("%d", ",", 60000) + "])",
		"by its stars": "with t0 as (select " + repeated("%d c%[1]d", ",", 1000) + ")" + chain.String() + " select c7 from t300",
	}
	for name, text := range tests {
		t.Run(name, func(t *testing.T) {
			small := connect(t, t.TempDir(), Options{Memory: memory.MinBudget})
			_, err := small.Run(t.Context(), Request{SQL: text})
			if fault.KindOf(err) != fault.TooLarge || !strings.Contains(err.Error(), "raise --memory") {
				t.Errorf("got %v, want a refusal", err)
			}
			if used := small.Pool().Used(); used != 0 {
				t.Errorf("%d bytes are still reserved", used)
			}

			large := connect(t, t.TempDir(), Options{Memory: 1 << 30})
			_, err = large.Run(t.Context(), Request{SQL: text})
			must(t, err)
		})
	}
}

// A long list of rows is looked up, and must answer as its comparisons written out do.
func TestLongListsOfRowsKeepThreeValuedLogic(t *testing.T) {
	conn := connect(t, t.TempDir(), Options{})
	const grid = " from (select nullif(i // 50, 49) a, nullif(i % 50, 49) b from range(2500) t(i))"
	for _, extra := range [][2]string{{"3", "4"}, {"null", "7"}, {"45", "null"}, {"null", "null"}, {"2.5", "1"}, {"b", "44"}} {
		list := fmt.Sprintf("%s, (%s, %s)", repeated("(%d, %[1]d)", ",", 40), extra[0], extra[1])
		written := fmt.Sprintf("%s or a = %s and b = %s", repeated("a = %d and b = %[1]d", " or ", 40), extra[0], extra[1])
		text := "select count(*) n" + grid + " where ((a, b) in (" + list + ")) is distinct from (" + written + ")"

		out, _, err := printed(t.Context(), conn, Request{SQL: text})
		must(t, err)
		if out != "n\n0\n" {
			t.Errorf("with the row %v, these many answers differ: %s", extra, out)
		}
	}
}

func TestManyCallsKeepTheirOwnRows(t *testing.T) {
	conn := connect(t, t.TempDir(), Options{Memory: memory.MinBudget})
	tests := []struct{ name, calls, rest, want string }{
		{"filters", "count(*) filter (where k = %d and i >= 300)", "", "9"},
		{"distinct", "count(distinct (i + %d) %% 3) + count(distinct (i // 1000 + %[1]d)::text)", "", "6"},
		{"groups", "sum(i + %d) - i - %[1]d", " group by i", "0"},
		{"windows", "sum(i + %d) over (order by i rows between 1 preceding and 1 preceding) - i - %[1]d", " order by i offset 1", "-1"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			const calls = 300
			inner := "select " + repeated(test.calls, ",", calls) + " from (select i, i % 300 k from range(3000) t(i))" + test.rest
			out, _, err := printed(t.Context(), conn, Request{SQL: "select distinct * from (" + inner + ")"})
			must(t, err)

			_, rows, _ := strings.Cut(out, "\n")
			if want := strings.Repeat(test.want+",", calls-1) + test.want + "\n"; rows != want {
				t.Errorf("got %.200s, want %s in every column", rows, test.want)
			}
		})
	}
}
