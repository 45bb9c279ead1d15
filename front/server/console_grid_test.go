package server

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// gridCell selects a cell of the result, counting from 1.
func gridCell(row, column int) string {
	return fmt.Sprintf(`#rows [aria-rowindex="%d"] [aria-colindex="%d"]`, row+1, column+1)
}

// clickCell clicks by place, as the grid may redraw a cell between finding and clicking it.
func (b tab) clickCell(row, column int, options ...chromedp.MouseOption) {
	b.see("#run:enabled", "Run")
	box := b.corner(gridCell(row, column))
	b.do(chromedp.MouseClickXY(box[0]+20, box[1]+10, options...))
}

func TestConsoleGrid(t *testing.T) {
	s := start(t, Config{AllowWrites: true})
	s.write("counter.csv", "id,n\n1,10\n2,20\n")
	s.write(`odd "one".csv`, "\"a\"\"; b\";<i>c</i>;none\n1;<img src=x>;\n2;<img src=x>;\n;y;\n4;;\n")
	b := openConsole(t, s)
	for _, step := range []struct {
		name  string
		check func(tab)
	}{
		{"viewer", checkViewer},
		{"copies", checkCopies},
		{"sorting", checkSorting},
		{"sorting after a write", checkSortingAfterWrite},
		{"profile", checkProfile},
	} {
		t.Run(step.name, func(t *testing.T) { step.check(tab{t, b.ctx}) })
	}
}

func checkViewer(b tab) {
	b.run(`select repeat('x', 3000) || chr(10) || 'end' as long, {'id': 9007199254740993, 'tags': ['<img src=x>', null]} as nested`)
	b.see("#status", "1 row")
	b.clickCell(1, 1, chromedp.ClickCount(2))
	long := strings.Repeat("x", 3000) + "\nend"
	b.yields(`document.getElementById("viewer-value").textContent`, long)
	b.click("#viewer-copy")
	b.click("#viewer-close")
	b.paste()
	b.yields(editorText, long)

	b.clickCell(1, 1)
	b.do(chromedp.KeyEvent(kb.ArrowRight))
	call(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "Enter", Text: "\r"})
	b.see("#viewer", "id: 9007199254740993", "2 items", "1: <img src=x>", "2: NULL")
	b.photograph("viewer")
	b.click("#viewer-close")
}

func checkCopies(b tab) {
	b.run(`from (values (1.10, 'a' || chr(9) || '"b"', null), (2.00, 'c' || chr(10) || 'd', '=1+1'), (3.00, 'e', 'f')) t(n, s, z)`)
	b.see("#status", "3 rows")
	b.clickCell(1, 1)
	b.clickCell(2, 3, chromedp.ButtonModifiers(kb.ModifierShift))
	b.control("c")
	b.see("#copied", "6 cells", "formula")
	b.paste()
	b.yields(editorText, "1.10\t\"a\t\"\"b\"\"\"\t\n2.00\t\"c\nd\"\t=1+1")

	b.clickCell(3, 2)
	b.click("#copy-named")
	b.paste()
	b.yields(editorText, "s\ne")
}

func checkSorting(b tab) {
	b.run("select ';' as n, n from generate_series(1, 100005) t(n) order by 2; -- the end")
	b.see("#status", "First 100,000")
	for _, want := range []struct{ status, first string }{{"sorted by n", "1"}, {"sorted by n", "100005"}, {"not sorted", "1"}} {
		b.clickCell(0, 2)
		b.see("#status", "First 100,000 of 100,005", want.status)
		b.yields(`document.querySelector('`+gridCell(1, 2)+`')?.textContent`, want.first)
		b.yields(`[...document.querySelectorAll("#rows .head b")].map(name => name.textContent)`, "n,n")
	}
}

func checkSortingAfterWrite(b tab) {
	b.run("update counter set n = n + 1; create view negated as select -n as m from counter; from negated")
	b.see(gridCell(1, 1), "-11")
	b.clickCell(0, 1)
	b.see(gridCell(1, 1), "-21")
	b.run("select sum(n) from counter")
	b.see(gridCell(1, 1), "32")
	b.run("explain from counter")
	b.see("#rows .head", "TEXT")
	b.clickCell(0, 1)
	b.see("#messages", "cannot sort the result of EXPLAIN")
}

func checkProfile(b tab) {
	b.click(".table:nth-child(3) .name")
	b.see("#profile", "14 rows", "read_csv('emp.csv'", "800 to 5000", "1980-12-17 to", "71.4% NULL", "CLERK")
	b.yields(`document.querySelector("#profile section:nth-child(6) .bins i").title`, "800 to 950: 2 rows")
	b.photograph("profile")
	b.click(".table:nth-child(4) .name")
	b.see("#profile", "4 rows · 3 columns", "delim = ';'", `a"; b`, "<i>c</i>", "<img src=x>", "25% NULL", "100% NULL")

	b.run(`create view varied as select n % 2 = 0 as even, {'k': [n]} as nested, timestamp '2020-01-01' + n * interval 1 hour as seen,
		case when n = 1 then 'inf'::double else n / 3 end as ratio, n * 1.25 as price from generate_series(1, 50) t(n)`)
	b.see("#tables", "varied")
	b.click(".table:nth-child(6) .name")
	b.see("#profile", "50 rows · 5 columns", "false to true", "2020-01-01 01:00:00 to", "1.25 to 62.50")
	b.yields(`document.querySelectorAll("#profile .bins").length`, "3")
}
