package server

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"mrsql/internal/needs"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of the console")

// tab is the console in Chromium.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func openConsole(t *testing.T, s *site) tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(needs.Program(t, "chromium")),
		chromedp.DisableGPU, chromedp.WindowSize(1280, 860), chromedp.WSURLReadTimeout(hung),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, cancel := context.WithTimeout(context.Background(), 4*hung)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := tab{t, ctx}
	b.forbidLoggedErrors()
	b.do(chromedp.Navigate(s.URL()))
	return b
}

// forbidLoggedErrors fails the test if Chromium's log gets an error: a failed request, a breach of the page's policy, or an exception.
func (b tab) forbidLoggedErrors() {
	var logged lockedBuffer
	must(b.t, chromedp.Listen(b.ctx, func(event any) {
		if message := loggedError(event); message != "" {
			_, _ = fmt.Fprintln(&logged, message) // a buffer takes every write
		}
	}))
	b.t.Cleanup(func() {
		// The answer comes after the events that were sent before it.
		if err := chromedp.Do(b.ctx, chromedp.Evaluate[chromedp.Void]("undefined")); err != nil {
			b.t.Error(err)
		}
		if messages := logged.String(); messages != "" {
			b.t.Errorf("Chromium logged:\n%s", messages)
		}
	})
}

// loggedError describes an event that is an error, and returns "" for any other.
func loggedError(event any) string {
	switch e := event.(type) {
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			return e.Entry.Text + " " + e.Entry.URL
		}
	case *runtime.EventExceptionThrown:
		details := e.ExceptionDetails
		if details.Exception == nil {
			return details.Text
		}
		return details.Text + " " + details.Exception.Description
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" || e.Type == "assert" {
			return "a script called console." + string(e.Type)
		}
	}
	return ""
}

func (b tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, actions...))
}

func evaluate[T any](b tab, script string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script))
	must(b.t, err)
	return value
}

func call[P, R any](b tab, command cdp.Command[P, R], params P) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, command, params)
	must(b.t, err)
}

func (b tab) click(id string) { b.do(chromedp.Click(chromedp.CSS(id))) }

// enter replaces the text of a field.
func (b tab) enter(id, text string) {
	b.do(chromedp.Focus(chromedp.CSS("#"+id)), chromedp.Evaluate[chromedp.Void](`document.getElementById(`+strconv.Quote(id)+`).select()`))
	call(b, input.InsertText, input.InsertTextParams{Text: text})
}

func (b tab) run(sql string) {
	b.see("#run:enabled", "Run")
	b.enter("sql", sql)
	b.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl)))
}

// see waits until what a selector finds shows all the phrases.
func (b tab) see(selector string, phrases ...string) {
	b.t.Helper()
	var text string
	for _, phrase := range phrases {
		for deadline := time.Now().Add(hung); !strings.Contains(text, phrase); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				b.t.Fatalf("%s shows %q, and not %q", selector, text, phrase)
			}
			text = evaluate[string](b,
				`[...document.querySelectorAll(`+strconv.Quote(selector)+`)].filter(n => n.checkVisibility())`+
					`.map(n => n.innerText).join("\n")`)
		}
	}
}

func (b tab) photograph(name string) {
	if *screenshots == "" {
		return
	}
	for _, look := range []struct {
		scheme string
		width  int64
	}{{"dark", 400}, {"light", 400}, {"dark", 1280}, {"light", 1280}} {
		call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: look.scheme}},
		})
		b.do(chromedp.EmulateViewport(look.width, 860), chromedp.Sleep(200*time.Millisecond))
		picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		must(b.t, err)
		must(b.t, os.WriteFile(filepath.Join(*screenshots, name+"-"+look.scheme+"-"+strconv.Itoa(int(look.width))+".png"), picture, 0o666))
	}
}

func TestConsole(t *testing.T) {
	const token = "open-sesame-€"
	s := start(t, Config{Token: token})
	b := openConsole(t, s)
	b.see("#login", "needs its token")
	b.enter("token", "barley")
	b.click("#login button")
	b.see("#login", "wrong")
	b.enter("token", token)
	b.click("#login button")
	b.see("#tables", "emp", "deptno", "BIGINT")

	b.run("select d.dname, count(*) as staff, sum(e.sal) as pay\nfrom emp e join dept d using (deptno)\ngroup by d.dname")
	b.see("#rows", "RESEARCH", "10875", "staff")
	b.see("#status", "3 rows")
	b.photograph("rows")
	b.click("#tab-plan")
	b.see("#plan", "MAP", "REDUCE", "BroadcastJoin", "Shuffle", "14 rows", "scanned")
	b.photograph("plan")
	b.click("#compare")
	b.see(".side:first-child", "BroadcastJoin")
	b.see(".side:last-child", "ShuffleJoin")
	b.photograph("joins")

	b.run("select '😀',\n  '😀', enam from emp")
	b.see("#messages", "Line 2, column 8", "ename")
	b.see("#backdrop mark", "enam")
	b.photograph("error")

	const markup = "<script>document.title='run'</script><img src=x>"
	s.write("page.csv", "<b>name</b>,id,formula\n"+markup+",9007199254740993,=1+1\n")
	b.click("#refresh")
	b.see("#tables", "<b>name</b>")
	b.run("from page")
	b.see("#rows", markup, "<b>name</b>", "9007199254740993")
	if !evaluate[bool](b, `document.title === "mrsql" && !document.querySelector("#rows script, #rows img")`) {
		t.Error("a cell became markup")
	}

	downloads := t.TempDir()
	call(b, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior:     browser.SetDownloadBehaviorBehaviorAllow,
		DownloadPath: downloads,
	})
	b.see("#status", "1 row")
	b.click("#download")
	s.await("the download", func() bool {
		saved, _ := os.ReadFile(filepath.Join(downloads, "result.csv"))
		return strings.Contains(string(saved), ",'=1+1\n")
	})

	b.run("select n, 'row ' || n as label, n * n * n + 0.10 as x from generate_series(1, 300000) t(n)")
	b.see("#status", "First 100,000 of 300,000 rows")
	b.do(chromedp.Evaluate[chromedp.Void](`document.getElementById("rows").scrollTo(0, 1e9)`))
	b.see("#rows", "row 100000", "1000000000000000.10")
	if evaluate[bool](b, `[...document.querySelectorAll("#rows [role=cell]")].some(cell => cell.scrollWidth > cell.clientWidth)`) {
		t.Error("a column is too narrow for its later rows")
	}
	if lines := evaluate[int](b, `document.querySelectorAll("#rows .line").length`); lines > 100 {
		t.Errorf("the grid has %d lines", lines)
	}

	b.run(slow)
	s.await("the query", func() bool { return s.queue.running() == 1 })
	b.click("#cancel")
	b.see("#status", "Cancelled")
	s.awaitIdle()
	b.do(chromedp.Reload())
	b.see("#history", "from page")
}
