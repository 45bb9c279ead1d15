package sql

import (
	"fmt"
	"strings"
	"testing"

	"mrsql/internal/fault"
)

func nest(open, inner, end string, n int) string {
	return strings.Repeat(open, n) + inner + strings.Repeat(end, n)
}

// numbered repeats a format, which is given i and i + 1.
func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func TestPastTheLimits(t *testing.T) {
	env := testEnv(t)
	for _, text := range []string{
		"select '" + strings.Repeat("x", MaxText) + "'",
		"select " + nest("(", "1", ")", 1001),
		"select " + nest("(", "1", ")", 100_000),
		"select " + nest("abs(", "1", ")", 1001),
		"select " + nest("case when true then ", "1", " end", 1001),
		"select " + nest("- ", "1", "", 1001),
		"select " + nest("not ", "true", "", 1001),
		"select " + nest("", "1", " + 1", 1001),
		"select " + nest("", "1", "::int", 1001),
		"select " + nest("(", "1", strings.Repeat(" + 1", 100)+")", 100),
		nest("from (", "from t", ")", 1001),
		nest("", "from u", ", u", 1001),
		nest("", "select 1", " except select 1", 1001),
		"select 1" + strings.Repeat(", 1", 16384),
		"select 1 from t group by cube (a" + strings.Repeat(", a", 40) + ")",
		"with c0 as (select 1)" + numbered(", c%[2]d as (from c%[1]d)", 5000) + " from c5000",
		"select (with c0 as (select b)" + numbered(", c%[2]d as (select 1 from c%[1]d, c%[1]d x)", 60) + " from c60) from t",
	} {
		if _, err := bindLast(env, text); fault.KindOf(err) != fault.TooLarge || !strings.Contains(err.Error(), "limit") {
			t.Errorf("%.60s: got %v", text, err)
		}
	}
}

// Work that grew by the square, or doubled with each level, would keep these from ending.
func TestWithinTheLimits(t *testing.T) {
	env := testEnv(t)
	for _, text := range []string{
		"select " + nest("(", "1", ")", 1000),
		"select " + nest("", "a", " + 1", 1000) + " from t",
		"select " + nest("(", "a", " + 1)", 1000) + " from t",
		nest("from (", "from t", ")", 1000),
		"select " + nest("(select ", "1", ")", 1000),
		"from t where a = 0" + strings.Repeat(" or a = 1 and b = 2", 20_000),
		"from t where a in (0" + strings.Repeat(", 1", 50_000) + ")",
		"select 0" + strings.Repeat(" union all select 1", 20_000),
		"values (0)" + strings.Repeat(", (1)", 20_000),
		"select " + numbered("sum(a + %d) as s%d, ", 16383) + "1 from t",
		"select " + nest("(", "a > 1", " between true and b > 1)", 200) + " from t",
		"select " + nest("nullif(", "a", ", 1)", 200) + " from t",
		"select a as x0" + numbered(", x%[1]d + x%[1]d as x%[2]d", 200) + " from t where x200 > 0",
	} {
		if _, err := bindLast(env, text); err != nil {
			t.Errorf("%.60s: %v", text, err)
		}
	}
}
