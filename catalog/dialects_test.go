package catalog

import "testing"

func TestOneFieldMoreThanTheHeader(t *testing.T) {
	runCases(t, []readCase{
		{name: "row names", text: "a,b\nx,1,2\ny,3,\n", rows: "x~1~2 / y~3~∅", notice: "one name short"},
		{name: "row names of one column", text: "\"n\"\n\"1\",5\n\"2\",6\n", rows: "1~5 / 2~6", notice: "one name short"},
		{name: "a blank last field", text: "a,b\n1,2, \n3,4,\"\"\n5,6,\n", columns: "a BIGINT, b BIGINT", rows: "1~2 / 3~4 / 5~6"},
		{name: "a blank last name", text: "a,b,\n1,2,3,\n4,5,6,\n", columns: "a BIGINT, b BIGINT, c3 BIGINT", rows: "1~2~3 / 4~5~6"},
		{name: "no telling", text: "a,b\n1,2,3\n1,5,6\n", err: "line 2 + names = ['c1', 'a', 'b'] + names = ['a', 'b', 'c3']"},
		{name: "a value after a trailing separator", text: "a,b\n1,2,\n3,4,x\n5,6,\n", err: "names = ['a', 'b', 'c3']"},
	})
}

func TestDialectsThatTakeAnOption(t *testing.T) {
	const towns = "id  town      n\n--  --------  --\n1   New York  10\n2   Lima      5\n"
	widths := []Option{{Name: "widths", Values: []string{"4", "10", "2"}}}
	runCases(t, []readCase{
		{name: "Ctrl-A", text: "id\x01who\n1\x01Ng, A\n2\x01Bo\n", rows: "1~Ng, A / 2~Bo"},
		{name: "escapes in delim", text: "a\t|\x01b\n1\t|\x012\n", options: options("delim", `\t|\001`), rows: "1~2"},
		{name: "aligned", text: " a   b\n 1  22\n", options: options("aligned", "true"), columns: "a BIGINT, b BIGINT", rows: "1~22"},
		{name: "looks aligned", text: " a   b\n 1  22\n", notice: "aligned = true"},
		{name: "widths", text: towns, options: widths, rows: "1~New York~10 / 2~Lima~5"},
		{name: "looks fixed", text: towns, notice: "widths = [4, 10, 2]"},
		{name: "a dump", text: "n\tv\n\\N\t\"a\"\\tb\n2\t\\N\n3\t\n", options: options("unescape", "true"), rows: "∅~\"a\"\tb / 2~∅ / 3~"},
		{name: "looks escaped", text: "n\tv\n1\ta\\nb\n", notice: "unescape = true"},
		{name: "paths are no escapes", text: "n\tv\n1\tC:\\temp\\new\n", rows: `1~C:\temp\new`},
		{name: "fails as escaped", text: "n,v\n1,a\\,b\n2,c\n", err: "read_csv('t.csv', unescape = true)"},
		{name: "looks single-quoted", text: "n,v\n1,'a'\n2,'b'\n", notice: "quote = ''''"},
		{name: "fails as single-quoted", text: "n,v\n1,'a, b'\n2,c\n", err: "read_csv('t.csv', quote = '''')"},
		{name: "apostrophes are no quotes", text: "n,v\n1,'007\n2,'008\n", rows: "1~'007 / 2~'008"},
		{name: "a footer", text: "n,v\n1,a\n2,b\n2 rows\n", err: "read_csv('t.csv', skip_footer = 1)"},
		{name: "no detection", text: "a;b\n1;2\n", options: options("auto_detect", "false"), rows: "a;b / 1;2", notice: "no header"},
		{
			name: "no folder columns", files: files{"k=1/t.csv": "n\n1\n"}, path: "k=1/t.csv",
			options: options("hive_partitioning", "false"), columns: "n BIGINT",
		},
		{name: "widths and delim", text: towns, options: append(options("delim", ","), widths...), err: "widths + delim"},
	})
}
