package server

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const editorText = `document.getElementById("sql").value`

// yields waits until a script gives exactly a text.
func (b tab) yields(script, want string) {
	b.t.Helper()
	for deadline := time.Now().Add(hung); ; time.Sleep(10 * time.Millisecond) {
		got := evaluate[string](b, "String("+script+")")
		if got == want {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s is %q, and not %q", script, got, want)
		}
	}
}

// control presses Ctrl with a letter or the space bar.
func (b tab) control(key string) {
	const ctrl = 2
	code := int64(strings.ToUpper(key)[0])
	call(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{
		Type: "rawKeyDown", Key: key, Modifiers: ctrl, WindowsVirtualKeyCode: code,
	})
}

// corner returns the x and y of the top left of what a selector finds.
func (b tab) corner(selector string) []float64 {
	box := `document.querySelector(` + strconv.Quote(selector) + `).getBoundingClientRect()`
	return evaluate[[]float64](b, `["x", "y"].map(side => `+box+`[side])`)
}

// paste replaces the editor's text with the clipboard's.
func (b tab) paste() {
	b.enter("sql", "-")
	b.control("a")
	b.control("v")
}

func (b tab) highlight(text string) {
	b.do(chromedp.Evaluate[chromedp.Void](`{
		const area = document.getElementById("sql"), text = ` + strconv.Quote(text) + `;
		area.setSelectionRange(area.value.indexOf(text), area.value.indexOf(text) + text.length);
	}`))
}

func TestConsoleEditor(t *testing.T) {
	s := start(t, Config{Token: "right"})
	s.write("trips.jsonl", `{"order": 1, "place": {"zip code": "x", "geo": {"latitude": 1.5}}}`+"\n")
	b := openConsole(t, s)
	for _, step := range []struct {
		name  string
		check func(tab)
	}{
		{"token", checkWrongToken},
		{"draft", checkDraft},
		{"selection", checkRunningSelection},
		{"completion", checkCompletion},
		{"link", checkLink},
		{"access", checkAccess},
	} {
		t.Run(step.name, func(t *testing.T) { step.check(tab{t, b.ctx}) })
	}
}

func checkWrongToken(b tab) {
	b.see("#login", "needs its token")
	b.enter("token", "wrong")
	b.click("#login button")
	b.see("#login", "is wrong")
	b.yields(`document.getElementById("token").value + sessionStorage.getItem("mrsql.token")`, "null")
	b.enter("token", "right")
	b.click("#login button")
	b.see("#tables", "trips")
}

func checkDraft(b tab) {
	const draft = "select 'not yet'\nfrom"
	b.run("from dept")
	b.see("#status", "4 rows")
	b.enter("sql", draft)
	b.do(chromedp.Reload())
	b.yields(editorText, draft)
	b.click(".past")
	b.yields(editorText, "from dept")
	b.see("#history", "not yet")
	b.control("z")
	b.yields(editorText, draft)
}

func checkRunningSelection(b tab) {
	b.enter("sql", "select 40 + 2;\n/* 😀 */ select enam from emp")
	b.highlight("select 40 + 2")
	b.see("#run", "Run selection")
	b.click("#run")
	b.see("#rows", "42")
	b.see("#run:enabled", "Run")
	b.highlight("select enam from emp")
	b.click("#run")
	b.see("#messages", "Line 2, column 16")
	b.see("#backdrop mark", "enam")
}

func checkCompletion(b tab) {
	for _, c := range []struct{ before, typed, want string }{
		{"from ", "tri", "trips"},
		{"from emp e where e", ".hi", ".hiredate"},
		{"from 'dept.csv' where ", "dn", "dname"},
		{"from trips where ", "ord", `"order"`},
		{"from trips t where t.place", ".z", `."zip code"`},
		{"from trips where place.geo", ".", ".latitude"},
		{"select ", "regexp_repl", "regexp_replace"},
	} {
		b.enter("sql", c.before)
		b.do(chromedp.KeyEvent(c.typed))
		b.see("#completions [aria-selected=true]", strings.TrimPrefix(c.want, "."))
		b.do(chromedp.KeyEvent(kb.Tab))
		b.yields(editorText, c.before+c.want)
	}
	b.enter("sql", "from dept where ")
	b.control(" ")
	b.see("#completions", "deptno", "dname")
	b.do(chromedp.KeyEvent(kb.ArrowDown))
	// KeyEvent would type a line break even though the page has taken the key.
	call(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "Enter", Text: "\r"})
	b.yields(editorText, "from dept where dname")
}

func checkLink(b tab) {
	const query = "select '#&+% é' as linked"
	b.enter("sql", query)
	b.click("#link")
	b.paste()
	b.yields(editorText+`.startsWith("http")`, "true")
	link := evaluate[string](b, editorText)
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(link))
	b.yields(editorText, query)
	b.see("#tables", "trips")
	b.see("#status", "not run")
	b.yields(`performance.getEntriesByType("resource").some(entry => entry.name.includes("/query"))`, "false")
}

func checkAccess(b tab) {
	b.do(chromedp.Focus(chromedp.CSS("#sql")), chromedp.KeyEvent(kb.Tab))
	b.yields(`document.querySelector("#run:focus-visible") && getComputedStyle(document.activeElement).outlineOffset`, "2px")
	b.do(chromedp.Focus(chromedp.CSS(".table .name")), chromedp.KeyEvent(kb.Tab+kb.Enter))
	b.yields(editorText, "select * from dept limit 100")

	b.do(chromedp.EmulateViewport(360, 700, chromedp.EmulateMobile, chromedp.EmulateTouch))
	b.run("from emp")
	b.see("#status", "14 rows")
	b.yields(`[...document.querySelectorAll("main button, .table .quiet")].filter(n => n.checkVisibility() && !n.closest("#rows"))
		.filter(n => n.getBoundingClientRect().right > 360 || getComputedStyle(n).opacity === "0").map(n => n.innerText)`, "")
	box := b.corner(".table .quiet")
	b.do(chromedp.TapXY(box[0]+10, box[1]+10))
	b.yields(editorText, "select * from dept limit 100")
}
