package catalog

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"mrsql/internal/types"
)

// TestExports reads one table as programs save it. Each file gives the clean one's rows, or else a
// message that names the option with which it does.
func TestExports(t *testing.T) {
	const (
		columns = "sku TEXT, item TEXT, sold DATE, price DECIMAL(18,2), stock BIGINT"
		rows    = `0042~Café "Noir", 1 kg~2023-11-28~1249.50~12 / 0107~Tea~2024-01-05~3.25~∅`
	)
	encode := func(e encoding.Encoding, text string) string {
		encoded, err := e.NewEncoder().String(text)
		must(t, err)
		return encoded
	}
	windows := func(lines ...string) string { return strings.Join(lines, "\r\n") + "\r\n" }
	unix := func(lines ...string) string { return strings.Join(lines, "\n") + "\n" }
	names := []Option{{Name: "names", Values: []string{"sku", "item", "sold", "price", "stock"}}}
	german := windows("sku;item;sold;price;stock", `0042;"Café ""Noir"", 1 kg";28.11.2023;1249,50;12`, "0107;Tea;05.01.2024;3,25;")

	for _, c := range []struct {
		name, text string
		// cause is in the error, or in a notice about the column, unless the file is read with the options.
		cause   string
		options []Option
	}{
		{
			name: "clean",
			text: unix("sku,item,sold,price,stock", `0042,"Café ""Noir"", 1 kg",2023-11-28,1249.50,12`, "0107,Tea,2024-01-05,3.25,"),
		},
		{
			name: "Excel, US, UTF-8",
			text: "\ufeff" + windows(
				"sku,item,sold,price,stock",
				`0042,"Café ""Noir"", 1 kg",11/28/2023,1249.5,12`,
				"0107,Tea,1/5/2024,3.25,",
			),
		},
		{
			name: "Excel, UK",
			text: "\ufeff" + windows(
				"sku,item,sold,price,stock",
				`0042,"Café ""Noir"", 1 kg",28-Nov-2023,1249.5,12`,
				"0107,Tea,05-Jan-2024,3.25,",
			),
		},
		{name: "Excel, German, UTF-8", text: "\ufeff" + german},
		{name: "Excel, German", text: encode(charmap.Windows1252, german), cause: "encoding", options: options("encoding", "windows-1252")},
		{
			name: "Excel, French, grouped", cause: "decimal comma", options: options("thousands", "\u00a0"),
			text: "\ufeff" + windows(
				"sku;item;sold;price;stock",
				"0042;\"Café \"\"Noir\"\", 1 kg\";28/11/2023;1\u00a0249,50;12",
				"0107;Tea;05/01/2024;3,25;",
			),
		},
		{
			name: "Excel, Swiss, grouped", cause: "decimal point", options: options("thousands", "'"),
			text: "\ufeff" + windows(
				"sku;item;sold;price;stock",
				`0042;"Café ""Noir"", 1 kg";28.11.2023;1'249.50;12`,
				"0107;Tea;05.01.2024;3.25;",
			),
		},
		{
			name: "Excel, Chinese", cause: "encoding", options: options("encoding", "gbk"),
			text: encode(simplifiedchinese.GBK, windows(
				"sku,item,sold,price,stock",
				`0042,"Café ""Noir"", 1 kg",2023年11月28日,1249.5,12`,
				"0107,Tea,2024年1月5日,3.25,",
			)),
		},
		{
			name: "Excel, Dutch, Unicode text", cause: "decimal comma", options: options("decimal_separator", ","),
			text: encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
				strings.ReplaceAll(strings.ReplaceAll(german, ";", "\t"), ".", "-")),
		},
		{name: "Excel for the Macintosh", text: strings.ReplaceAll(german, "\n", "")},
		{
			name: "pandas, quoting all",
			text: unix(
				`"sku","item","sold","price","stock"`,
				`"0042","Café ""Noir"", 1 kg","2023-11-28","1249.5","12"`,
				`"0107","Tea","2024-01-05","3.25",""`,
			),
		},
		{
			name: "pandas, German",
			text: unix("sku;item;sold;price;stock", `0042;"Café ""Noir"", 1 kg";2023-11-28;1249,5;12`, "0107;Tea;2024-01-05;3,25;"),
		},
		{
			name: "R, write.csv",
			text: unix(
				`"sku","item","sold","price","stock"`,
				`"0042","Café ""Noir"", 1 kg",2023-11-28,1249.5,12`,
				`"0107","Tea",2024-01-05,3.25,NA`,
			),
		},
		{
			name: "R, write.csv2",
			text: unix(
				`"sku";"item";"sold";"price";"stock"`,
				`"0042";"Café ""Noir"", 1 kg";2023-11-28;1249,5;12`,
				`"0107";"Tea";2024-01-05;3,25;NA`,
			),
		},
		{
			name: "R, write.table", cause: "delim", options: options("delim", " "),
			text: unix(
				`"sku" "item" "sold" "price" "stock"`,
				`"0042" "Café \"Noir\", 1 kg" 2023-11-28 1249.5 12`,
				`"0107" "Tea" 2024-01-05 3.25 NA`,
			),
		},
		{
			name: "Postgres, forcing quotes",
			text: unix(
				"sku,item,sold,price,stock",
				`"0042","Café ""Noir"", 1 kg","2023-11-28","1249.50","12"`,
				`"0107","Tea","2024-01-05","3.25",`,
			),
		},
		{
			name: "Postgres, text", cause: "header", options: names,
			text: unix("0042\tCafé \"Noir\", 1 kg\t2023-11-28\t1249.50\t12", "0107\tTea\t2024-01-05\t3.25\t\\N"),
		},
		{
			name: "psql, unaligned", cause: "line 4", options: options("skip_footer", "1"),
			text: unix(
				"sku|item|sold|price|stock",
				`0042|Café "Noir", 1 kg|28.11.2023|1249.50|12`,
				"0107|Tea|05.01.2024|3.25|",
				"(2 rows)",
			),
		},
		{
			name: "MySQL, outfile", cause: "header", options: names,
			text: unix(`"0042","Café \"Noir\", 1 kg","2023-11-28",1249.50,12`, `"0107","Tea","2024-01-05",3.25,\N`),
		},
		{
			name: "MySQL, batch",
			text: unix(
				"sku\titem\tsold\tprice\tstock",
				"0042\tCafé \"Noir\", 1 kg\t2023-11-28\t1249.50\t12",
				"0107\tTea\t2024-01-05\t3.25\tNULL",
			),
		},
	} {
		t.Run(c.name, readCase{text: c.text, options: c.options, columns: columns, rows: rows}.run)
		if c.cause == "" {
			continue
		}
		t.Run(c.name+", without options", func(t *testing.T) {
			f := newFixture(t, files{"t.csv": c.text})
			if _, err := f.read(Ref{Name: "t"}); err != nil {
				f.notices = append(f.notices, err.Error())
			}
			wantWords(t, "messages", strings.Join(f.notices, "\n"), c.cause)
		})
	}
}

// pandas writes an unnamed index, and integers with gaps as floats; R writes row names.
func TestExportsWithRowNames(t *testing.T) {
	columns := "c1 BIGINT, item TEXT, stock " + types.DecimalOf(18, 1).String()
	runCases(t, []readCase{
		{name: "pandas", text: ",item,stock\n0,Tea,12.0\n1,Rye,\n", columns: columns, rows: "0~Tea~12.0 / 1~Rye~∅"},
		{
			name: "R", text: "\"\",\"item\",\"stock\"\n\"1\",\"Tea\",12.5\n\"2\",\"Rye\",NA\n", columns: columns,
			rows: "1~Tea~12.5 / 2~Rye~∅",
		},
		{
			name: "R, write.table", text: "\"item\"\t\"stock\"\n\"1\"\t\"Tea\"\t12.5\n\"2\"\t\"Rye\"\t3\n",
			rows: "1~Tea~12.5 / 2~Rye~3.0", notice: "t.csv + one name short",
		},
	})
}
