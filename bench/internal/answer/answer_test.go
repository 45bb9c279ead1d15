package answer

import (
	"strings"
	"testing"

	"mrsql/bench/internal/duckdb"
)

func TestCheck(t *testing.T) {
	db, err := duckdb.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	const from = " FROM (VALUES (1, 'a'), (2, 'b'), (2, 'c'), (2, 'd'), (3, 'e')) AS t(k, v)"
	tests := []struct {
		query        Query
		right, wrong []string // rows, separated by ";"
	}{
		{
			Query{Name: "any order", SQL: "SELECT k" + from},
			[]string{"1;2;2;2;3", "2;3;2;1;2"},
			[]string{"1;2;2;3;3", "1;2;2;3", "1;2;2;2;3;3", "1;2;2;2;03", ""},
		},
		{
			Query{Name: "ties on a key that is not shown", SQL: "SELECT v" + from + " ORDER BY k;"},
			[]string{"a;b;c;d;e", "a;d;b;c;e"},
			[]string{"b;a;c;d;e", "a;b;c;e;d", "a;b;b;d;e", "a;b;c;d", "a"},
		},
		{
			Query{Name: "limit cuts a tie", SQL: "SELECT k, v" + from + " ORDER BY k DESC\nLIMIT 3;\n"},
			[]string{"3,e;2,b;2,c", "3,e;2,d;2,b"},
			[]string{"3,e;2,b;1,a", "2,b;2,c;2,d", "3,e;2,b;2,b", "3,e;2,b", "3,e;2,b;2,c;2,d"},
		},
		{
			Query{Name: "an inner order binds nothing", SQL: "SELECT rank() OVER (ORDER BY abs(k))" + from},
			[]string{"5;2;2;2;1"},
			[]string{"1;2;3;4;5"},
		},
		{
			Query{Name: "no rows", SQL: "SELECT k" + from + " WHERE k > 3 ORDER BY k"},
			[]string{""},
			[]string{"1"},
		},
		{
			Query{Name: "numbers", SQL: "SELECT 1 / 3, 17.00, 123456789012345, 0e0"},
			[]string{"0.33333333333334,17,123456789012345,-0", "3.333333333333e-01,17.0,123456789012345,1e-17"},
			[]string{"0.333333,17,123456789012345,0", "0.33333333333333,17,123456789012346,0", "0.33333333333333,17,123456789012345,"},
		},
		{
			Query{Name: "text", SQL: `SELECT '', NULL, 'a,"b"' || chr(10), 'x'`},
			[]string{"\"\",,\"a,\"\"b\"\"\n\",\"x\""},
			[]string{",,\"a,\"\"b\"\"\n\",x", "\"\",\"\",\"a,\"\"b\"\"\n\",x", "\"\",,\"a,\"\"b\"\"\n\",x "},
		},
		{
			Query{Name: "digest", SQL: "SELECT v, k * 10.00" + from + " ORDER BY k", Large: true, SortedBy: 2},
			[]string{"a,10;d,20.0;c,20;b,20.00;e,30"},
			[]string{"b,20;a,10;c,20;d,20;e,30", "b,10;a,20;c,20;d,20;e,30", "a,1;b,2;c,2;d,2;e,3", "a,10;b,20;c,20;d,20"},
		},
	}
	for _, test := range tests {
		t.Run(test.query.Name, func(t *testing.T) {
			expected, err := Compute(db, test.query)
			if err != nil {
				t.Fatal(err)
			}
			for _, rows := range test.right {
				if err := expected.Check(printed(expected, rows)); err != nil {
					t.Errorf("refused %q: %v", rows, err)
				}
			}
			for _, rows := range test.wrong {
				if expected.Check(printed(expected, rows)) == nil {
					t.Errorf("accepted %q", rows)
				}
			}
		})
	}
}

func printed(e *Expected, rows string) *strings.Reader {
	width := e.Width
	if e.Digest != nil {
		width = e.Digest.Width
	}
	csv := "c" + strings.Repeat(",c", width-1) + "\n"
	if rows != "" {
		csv += strings.ReplaceAll(rows, ";", "\n") + "\n"
	}
	return strings.NewReader(csv)
}

func TestCheckRefusesCutOutput(t *testing.T) {
	expected := &Expected{Width: 1, Rows: 1, Groups: [][]Row{{{"12"}}}}
	for _, csv := range []string{"", "c\n12", "c,d\n12\n", "c\n12,\n"} {
		if expected.Check(strings.NewReader(csv)) == nil {
			t.Errorf("accepted %q", csv)
		}
	}
}
