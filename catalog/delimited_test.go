package catalog

import (
	"strings"
	"testing"

	"mrsql/internal/types"
)

func TestDialects(t *testing.T) {
	const columns, rows = "id BIGINT, name TEXT", "1~Ida / 2~Bo"
	runCases(t, []readCase{
		{name: "commas", text: "id,name\n1,Ida\n2,Bo\n", columns: columns, rows: rows},
		{name: "semicolons", text: "id;name\r\n1;Ida\r\n2;Bo", columns: columns, rows: rows},
		{name: "tabs and bare returns", text: "id\tname\r1\tIda\r2\tBo\r", columns: columns, rows: rows},
		{name: "pipes, one trailing", text: "id|name|\n1|Ida|\n2|Bo|\n", columns: columns, rows: rows},
		{name: "trailing in the rows alone", text: "id,name\n1,Ida,\n2,Bo,\n", columns: columns, rows: rows},
		{name: "trailing in the header alone", text: "id,name,\n1,Ida\n2,Bo\n", columns: columns, rows: rows},
		{name: "sep line after a mark", text: "\ufeffsep=^\nid^name\n1^Ida\n2^Bo\n", columns: columns, rows: rows},
		{name: "space after every separator", text: "id, name\n1, \"Ida\"\n2, Bo\n", columns: columns, rows: rows},
		{name: "no space before a quote", text: "id, name, n\n1,\"Ng, A\", 2\n", rows: "1~Ng, A~2"},
		{name: "one column of names with commas", text: "who\nNg, Ana\nLi, Bo\n", rows: "Ng, Ana / Li, Bo"},
		{name: "one column of decimal commas", text: "paid\n1,5\n2,5\n", err: "t.csv + line 2 + delim"},
		{name: "spaces are data", text: " id , name\n1, Ida\n2,Bo \n", columns: columns, rows: "1~ Ida / 2~Bo "},
		{name: "commas in the values of a semicolon file", text: "who;paid\nNg, A;1,5\nLi, B;2,25\n", rows: "Ng, A~1.50 / Li, B~2.25"},
		{name: "a tie goes to the typed cells", text: "1,5;2,5\n3,5;4,5\n", rows: "1.5~2.5 / 3.5~4.5", notice: "header"},
		{name: "lists in the values of a comma file", text: "who,codes\nIda,a;b\nBo,c;1\nCy,d;2\n", columns: "who TEXT, codes TEXT"},
		{name: "a tie that the comma wins", text: "7,a|b,3\n8,c|d,4\n", rows: "7~a|b~3 / 8~c|d~4", notice: "header"},
		{name: "one column with a comma in it", text: "who\nIda\nNg, A\nBo\n", rows: "Ida / Ng, A / Bo"},
		{name: "one column, an empty line is NULL", text: "n\n1\n\n2\n", columns: "n BIGINT", rows: "1 / ∅ / 2"},
		{name: "spaces would fit", text: "id name\n1 Ida\n2 Bo\n", columns: "id name TEXT", notice: "delim = ' '"},
		{name: "backslash escapes", text: "id,name\n1,\"say \\\"hi\\\", Bo\"\n", rows: `1~say "hi", Bo`},
		{name: "a backslash before a closing quote", text: "id,path\n1,\"C:\\\"\n2,\"D:\\\"\n", rows: `1~C:\ / 2~D:\`},
		{name: "quotes as typed in a tab file", text: "id\tname\n1\t\"Big\" Al\n", rows: `1~"Big" Al`},
		{name: "a quote that swallows rows", text: "id\tq\n1\t\"a\n2\tb\n3\tc\"\n", err: "t.csv + quote"},
		{name: "empty rows", text: "id,name\n\n1,Ida\n  \n,\n2,Bo\n", rows: rows, notice: "keep_empty_rows"},
		{name: "a ragged row", text: "id,name\n1,Ida\n2,Bo,x\n3,Cy\n", err: "t.csv + line 3"},
		{name: "every row ragged", text: "a,b,c\n1,2\n1,2,3,4\n", err: "t.csv + line 2"},
		{name: "a header narrower than its rows", text: "a,b\n1,2,3\n4,5,6\n1,8,9\n", err: "t.csv + line 2"},
		{name: "an open quote in the header", text: "\"id,name\n1,Ida\n2,Bo\n", err: "t.csv + line 1 + quote"},
		{name: "no bytes", text: "", err: "t.csv + empty"},
		{name: "only blank lines", text: "\ufeff\n\n", err: "t.csv + empty"},
		{name: "a header in another encoding", text: "id,Gr\xf6\xdfe\n1,2\n", err: "t.csv + line 1 + encoding"},
		{name: "UTF-16 without its mark", text: "i\x00d\x00\n\x001\x00\n\x00", err: "t.csv + encoding"},
		{name: "too many columns", text: strings.Repeat("a,", 16384) + "a\n", err: "16384"},
		{
			name: "a long first row", text: "id,body\n1," + strings.Repeat("x", 1<<20) + "\n2,y\n",
			columns: "id BIGINT, body TEXT", lastRows: "xx / 2~y",
		},
	})
}

func TestHeaders(t *testing.T) {
	runCases(t, []readCase{
		{name: "all words", text: "who,town\nIda,Oslo\n", columns: "who TEXT, town TEXT"},
		{name: "numbers", text: "7,Ida\n8,Bo\n", columns: "c1 BIGINT, c2 TEXT", notice: "no header"},
		{name: "codes", text: "007,Ida\n008,Bo\n", rows: "007~Ida / 008~Bo", notice: "no header"},
		{name: "dates", text: "3 May 2020,Ida\n4 May 2020,Bo\n", rows: "2020-05-03~Ida / 2020-05-04~Bo", notice: "no header"},
		{name: "a single row of data", text: "7,Ida\n", rows: "7~Ida", notice: "no header"},
		{name: "only a header", text: "who,paid\n", columns: "who NULL, paid NULL"},
		{name: "years", text: "land,2019,2020\nFiji,4,5\n", columns: "land TEXT, 2019 BIGINT, 2020 BIGINT"},
		{name: "years above years", text: "Ida,1915,1952\nBo,1906,1992\n", rows: "Ida~1915~1952 / Bo~1906~1992", notice: "no header"},
		{name: "one year could be a wage", text: "Ida,2000\nBo,900\n", rows: "Ida~2000 / Bo~900", notice: "no header"},
		{name: "dates above numbers", text: "land,2020-01-01\nFiji,4\n", columns: "land TEXT, 2020-01-01 BIGINT"},
		{name: "counting labels", text: "id,1,2,3\n7,4,4,4\n", rows: "7~4~4~4"},
		{name: "a word among numbers in the first row", text: "1,tbd\n2,5\n3,6\n", rows: "1~tbd / 2~5 / 3~6", notice: "no header + tbd"},
		{name: "mostly names", text: "a,b,50\n1,2,3\n", rows: "1~2~3", notice: "header = false"},
		{
			name: "blank and repeated names", text: ",x,X,x_1,\n1,2,3,4,5\n",
			columns: "c1 BIGINT, x BIGINT, X_2 BIGINT, x_1 BIGINT, c5 BIGINT", notice: "letter case",
		},
		{name: "titles", text: "Stock, 2020\nby shop\n\nid,n,shop\n1,2,Oslo\n", rows: "1~2~Oslo", notice: "skip + Stock"},
		{name: "padded titles", text: "Stock;;\n;;\nid;n;shop\n1;2;Oslo\n", rows: "1~2~Oslo", notice: "skip"},
		{name: "a padded title above two columns", text: "Stock,\nid,n\n1,2\n", rows: "1~2", notice: "skip"},
		{name: "a title above words", text: "Staff\nwho,town\nIda,Oslo\n", rows: "Ida~Oslo", notice: "skip"},
		{
			name: "a half-empty header is no title", text: "who,,,\nIda,1,2,3\nBo,4,5,6\n",
			rows: "Ida~1~2~3 / Bo~4~5~6", notice: "header = false",
		},
		{name: "unnamed row numbers", text: ",who\n0,Ida\n", columns: "c1 BIGINT, who TEXT"},
		{name: "a marker above numbers", text: "Ida,NA\nBo,4\n", rows: "Ida~∅ / Bo~4", notice: "no header"},
		{
			name: "a row that groups the names", text: "When,,What\nday,shop,n\n2020-01-01,Oslo,2\n",
			columns: "day DATE, shop TEXT, n BIGINT", notice: "skip",
		},
		{
			name: "more preamble than table", columns: "day DATE, what TEXT, paid DECIMAL(18,2)", notice: "skip",
			text: "Account;X1\nOpening;1.200,50\nClosing;300,50\nLimit;5,00\n\nday;what;paid\n15.01.2024;Rent;-900,00\n",
		},
		{name: "remarks", text: "# by hand\n# units: m, s\nx,y\n1,2\n", columns: "x BIGINT, y BIGINT", notice: "skip"},
		{name: "a header that starts like a remark", text: "# by hand\n#x,y\n1,2\n", columns: "#x BIGINT, y BIGINT", notice: "skip"},
		{name: "data that starts like a remark", text: "#f00,1\n#0f0,2\n", rows: "#f00~1 / #0f0~2", notice: "no header"},
		{name: "one year above fractions", text: "land,2020\nFiji,4.5\n", columns: "land TEXT, 2020 DECIMAL(18,1)"},
		{name: "money", text: "Ida,$5\nBo,$6\n", rows: "Ida~$5 / Bo~$6", notice: "no header"},
		{name: "a code like those below", text: "SKU-104,lamp\nSKU-105,fan\n", notice: "header = false"},
		{name: "JSON", text: `{"a":1}`, err: "read_json"},
		{name: "data is no title", text: "1,2\na,b,c\n1,2,3\n4,5,6\n", err: "t.csv + line 1"},
		{name: "no title without a header", text: "Stock\n1,2\n3,4\n", err: "t.csv + line 2"},
		{name: "a repeated header", text: "id,n\n1,2\nid,n\n3,4\n", rows: "1~2 / id~n / 3~4", notice: "header"},
		{name: "a total", text: "who,n\nIda,2\nBo,3\nTotal,5\n", lastRows: "Total~5", notice: "skip_footer"},
	})
}

// TestTypes reads each list of cells as the second column of a file.
func TestTypes(t *testing.T) {
	for _, c := range []struct{ separator, cells, kind, values, notice string }{
		{",", "1 -2 9223372036854775807", "BIGINT", "", ""},
		{",", "1.5 2 -0.25", "DECIMAL(18,2)", "1.50 2.00 -0.25", ""},
		{",", "1234567890123456789.5 1", "DECIMAL(38,1)", "1234567890123456789.5 1.0", ""},
		{",", "0.12345678901234567890 1", "DECIMAL(38,20)", "0.12345678901234567890 1.00000000000000000000", ""},
		{",", "0.30000000000000004 2", "DOUBLE", "0.30000000000000004 2.0", ""},
		{",", "8.005e+02 NaN", "DOUBLE", "800.5 nan", ""},
		{",", "1.5e3 9007199254740993", "TEXT", "", "digits"},
		{",", "nan inf", "TEXT", "", ""},
		{",", "007 008", "TEXT", "", ""},
		{",", "12E3 13E4", "TEXT", "", ""},
		{",", "+4930 +4940", "TEXT", "", "read as numbers"},
		{",", "1 92233720368547758080", "TEXT", "", "digits"},
		{",", "1 2 soon 4", "TEXT", "", `"x" + soon + line 4`},
		{"|", "1,600.25 2,975.75", "TEXT", "", "1,600.25 + read as numbers"},
		{",", "true FALSE", "BOOLEAN", "true false", ""},
		{",", `1 NA n/a NULL \N`, "BIGINT", "1 ∅ ∅ ∅ ∅", ""},
		{",", "NA DE", "TEXT", "", ""},
		{",", "NA NA", "NULL", "∅ ∅", "NA + types"},
		{",", `"" a`, "TEXT", " a", ""},
		{",", `"" ""`, "TEXT", " ", ""},
		{",", `"" 1`, "BIGINT", "∅ 1", ""},
		{",", "1981/2/20 1981-02-21", "DATE", "1981-02-20 1981-02-21", ""},
		{",", "1/2/2024 13/2/2024", "DATE", "2024-02-01 2024-02-13", ""},
		{",", "1/2/2024 2/13/2024", "DATE", "2024-01-02 2024-02-13", ""},
		{",", "1/2/2024 3/4/2024", "TEXT", "", "dateformat + %d/%m/%Y"},
		{",", "13/2/2024 2/13/2024", "TEXT", "", "line 3"},
		{",", "13/2/24 14/2/24", "TEXT", "", "day first"},
		{",", "3-May-2020 4-JUN-2020", "DATE", "2020-05-03 2020-06-04", ""},
		{";", "May_3,_2020 June_4,_2020", "DATE", "2020-05-03 2020-06-04", ""},
		{",", "2020-05-03 2020-05-03T04:05:06.5", "TIMESTAMP", "2020-05-03_00:00:00 2020-05-03_04:05:06.5", ""},
		{",", "2020-05-03T04:00:00+02:00 2020-05-03T04:00:00", "TIMESTAMP", "2020-05-03_02:00:00 2020-05-03_04:00:00", "offset"},
		{",", "5/13/2020_1:05_PM 5/1/2020_12:00_AM", "TIMESTAMP", "2020-05-13_13:05:00 2020-05-01_00:00:00", ""},
		{";", "13.05.2020_13:05:09 01.05.2020_00:00:00", "TIMESTAMP", "2020-05-13_13:05:09 2020-05-01_00:00:00", ""},
		{";", "1,5 2 1,200", "DECIMAL(18,3)", "1.500 2.000 1.200", ""},
		{";", "1.5 1.200", "DECIMAL(18,3)", "1.500 1.200", ""},
		{";", "0,125 1,200", "DECIMAL(18,3)", "0.125 1.200", ""},
		{";", "1.200 950", "TEXT", "", "decimal_separator + thousands"},
		{";", "1,200 950", "TEXT", "", "decimal_separator + thousands"},
		{",", "1.200 950", "DECIMAL(18,3)", "1.200 950.000", ""},
	} {
		// Cells are divided by spaces, and have _ for their own.
		lines := func(cells, before, between string) string {
			return strings.ReplaceAll(before+strings.ReplaceAll(cells, " ", between+before), "_", " ")
		}
		if c.values == "" {
			c.values = c.cells
		}
		t.Run(c.cells, readCase{
			text:    "id" + c.separator + "x\n" + lines(c.cells, "1"+c.separator, "\n"),
			columns: "id BIGINT, x " + c.kind, rows: lines(c.values, "1~", " / "), notice: c.notice,
		}.run)
	}
	t.Run("every field quoted", readCase{
		text: "\"a\",\"b\"\n\"1\",\"\"\n\"2\",\"x\"\n", columns: "a BIGINT, b TEXT", rows: "1~∅ / 2~x",
	}.run)
}

func TestOptions(t *testing.T) {
	typed := func(name string, keys []string, columnTypes ...types.Type) []Option {
		return []Option{{Name: name, Keys: keys, Types: columnTypes}}
	}
	runCases(t, []readCase{
		{name: "header on", text: "1,2\n3,4\n", options: options("header", "true"), columns: "1 BIGINT, 2 BIGINT"},
		{name: "header off", text: "a,b\nc,d\n", options: options("header", "false"), rows: "a~b / c~d"},
		{name: "names", text: "a,b\nc,d\n", options: options("names", "x"), columns: "x TEXT, c2 TEXT", rows: "a~b / c~d"},
		{name: "names over a header", text: "a,b\n1,2\n", options: options("names", "x"), columns: "x BIGINT, b BIGINT", rows: "1~2"},
		{name: "too many names", text: "a\n1\n", options: []Option{{Name: "names", Values: []string{"x", "y"}}}, err: "2 names + 1 column"},
		{name: "types by name", text: "a,b\n007,2\n", options: typed("types", []string{"A"}, bigint), rows: "7~2"},
		{name: "types by position", text: "a,b\n1,2\n", options: typed("types", nil, varchar), columns: "a TEXT, b BIGINT"},
		{name: "types of no column", text: "price\n1\n", options: typed("types", []string{"prize"}, bigint), err: `"prize" + "price"`},
		{
			name: "a value that is not of its type", text: "a,b\n1,2\nx,3\n",
			options: typed("types", []string{"a"}, bigint), err: `t.csv + line 3 + "x"`,
		},
		{
			name: "columns", text: "a,b\n1,2\n", options: typed("columns", []string{"x", "y"}, varchar, bigint),
			columns: "x TEXT, y BIGINT", rows: "1~2",
		},
		{name: "delim of several bytes", text: "a::b\n1::2\n", options: options("sep", "::"), rows: "1~2"},
		{name: "delim spelled out", text: "a\x01b\n1\x012\n", options: options("delim", `\001`), rows: "1~2"},
		{name: "quote", text: "a,b\n'x,y',2\n", options: options("quote", "'"), rows: "x,y~2"},
		{name: "no quote", text: "a,b\n\"x,2\n", options: options("quote", ""), rows: `"x~2`},
		{name: "escape", text: "a,b\n\"x~\"y\",2\n", options: options("escape", "~"), rows: `x"y~2`},
		{name: "comment", text: "# a; b; c\na,b\n# 1\n1,2\n", options: options("comment", "#"), rows: "1~2"},
		{name: "skip", text: "1,2\n\na,b\n3,4\n", options: options("skip", "2"), rows: "3~4"},
		{
			name: "skip past the sample", text: strings.Repeat("a line of no interest\n", 20000) + "a,b\n3,4\n",
			options: options("skip", "20000"), rows: "3~4",
		},
		{
			name: "skip_footer", text: "a,b\n3,4\nall,of,it\n\n", options: options("skip_footer", "1"),
			columns: "a BIGINT, b BIGINT", rows: "3~4",
		},
		{name: "encoding", text: "\xc3\xfb,n\n\xb5\xc6,1\n", options: options("encoding", "gbk"), columns: "名 TEXT, n BIGINT", rows: "灯~1"},
		{name: "nullstr", text: "a,b\n-,-\n1,x\n", options: options("nullstr", "-"), columns: "a BIGINT, b TEXT", rows: "∅~∅ / 1~x"},
		{
			name: "dateformat", text: "d,t,iso\n1/2/2024,1/2/2024 3:04,2024-05-06\n",
			options: options("dateformat", "%d/%m/%Y"), rows: "2024-02-01~2024-02-01 03:04:00~2024-05-06",
		},
		{name: "dateformat of digits", text: "d,n\n20240201,5\n", options: options("dateformat", "%Y%m%d"), rows: "2024-02-01~5"},
		{name: "dateformat with short years", text: "d,n\n1/2/24,5\n", options: options("dateformat", "%m/%d/%y"), rows: "2024-01-02~5"},
		{
			name: "timestampformat", text: "t,n\n03h04 1.2.2024,5\n",
			options: options("timestampformat", "%Hh%M %d.%m.%Y"), rows: "2024-02-01 03:04:00~5",
		},
		{name: "decimal_separator", text: "a\tb\n1,200\t2\n", options: options("decimal_separator", ","), rows: "1.200~2"},
		{name: "thousands", text: "a;b\n1.200;2.000,5\n", options: options("thousands", "."), rows: "1200~2000.5"},
		{name: "thousands by spaces", text: "a;b\n1 200,5;2\n", options: options("thousands", " "), rows: "1200.5~2"},
		{name: "all_varchar", text: "a,b\n1.50,NA\n", options: options("all_varchar", "true"), columns: "a TEXT, b TEXT", rows: "1.50~NA"},
		{
			name: "null_padding", text: "a,b,c\n1\n2,3\n4,5,6,7\n", options: options("null_padding", "true"),
			rows: "1~∅~∅~∅ / 2~3~∅~∅ / 4~5~6~7",
		},
		{name: "keep_empty_rows", text: "a,b\n,\n1,2\n", options: options("keep_empty_rows", "true"), rows: "∅~∅ / 1~2"},
		{
			name: "on_error", text: "a,b\n1,2\nx,y,z\n3,4\n", options: options("on_error", "skip"),
			columns: "a BIGINT, b BIGINT", rows: "1~2 / 3~4", notice: "1 + skip",
		},
		{
			name: "max_line_size", text: "a,b\n1," + strings.Repeat("x", 1<<20) + "\n",
			options: options("max_line_size", "1KB"), err: "line 2 + max_line_size",
		},
		{name: "filename", text: "a\n1\n", path: "./t.csv", options: options("filename", "true"), rows: "1~t.csv"},
		{name: "an unknown option", text: "a\n", options: options("delimit", ";"), err: `"delimit" + "delim"`},
		{name: "an option twice", text: "a\n", options: options("skip", "1", "skip", "2"), err: "skip + twice"},
		{name: "a wrong value", text: "a\n", options: options("skip", "-1"), err: "skip + 0 or more"},
		{name: "an unknown encoding", text: "a\n", options: options("encoding", "morse"), err: "morse"},
		{name: "lines", text: "\ufeffa,\"b\n\n c\r\n", reader: "read_lines", columns: "line TEXT", rows: `a,"b /  /  c`},
	})
}

func TestDeclarations(t *testing.T) {
	people := []types.Field{{Name: "id", Type: bigint}, {Name: "name", Type: varchar}}
	words := []types.Field{{Name: "who", Type: varchar}, {Name: "town", Type: varchar}}
	pay := []types.Field{{Name: "day", Type: dateType}, {Name: "pay", Type: types.DecimalOf(9, 2)}}
	runCases(t, []readCase{
		{name: "no header", text: "01,Ida\n", declare: people, rows: "1~Ida"},
		{name: "words are data", text: "Ida,Oslo\nBo,Rome\n", declare: words, rows: "Ida~Oslo / Bo~Rome"},
		{name: "a header in another order", text: "NAME,extra,ID\nIda,x,1\n", declare: people, rows: "1~Ida"},
		{name: "another header", text: "no,who\n1,Ida\n", declare: people, err: "t.csv + line 1"},
		{
			name: "another header, said to be one", text: "no,who\n1,Ida\n", declare: people,
			options: options("header", "true"), rows: "1~Ida",
		},
		{name: "the declared width picks the separator", text: "a,b,c|Oslo\nd,e,f|Rome\n", declare: words, rows: "a,b,c~Oslo / d,e,f~Rome"},
		{name: "another width", text: "1,Ida,x\n2,Bo,y\n", declare: people, err: "t.csv + line 1"},
		{name: "no rows", text: "", declare: people, columns: "id BIGINT, name TEXT"},
		{name: "spellings are still found", text: "13.02.2024;1,5\n", declare: pay, rows: "2024-02-13~1.50"},
		{name: "two readings of a date", text: "01.02.2024;1,5\n", declare: pay, err: "day + dateformat"},
		{
			name: "a path", files: files{"x/y.log": "1 Ida\n"}, declare: people,
			options: options("path", "x/*.log", "delim", " "), rows: "1~Ida",
		},
		{
			name: "a column in the folders", files: files{"t/id=01/part-0": "Ida\n"}, declare: people,
			columns: "name TEXT, id BIGINT", rows: "Ida~1",
		},
		{name: "no file", files: files{}, declare: people, err: "declared + path"},
	})
}
