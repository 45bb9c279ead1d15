package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"mrsql/engine"
	"mrsql/plan/stage"
)

func TestConsoleWritesOnceAndSaves(t *testing.T) {
	s := start(t, Config{AllowWrites: true}, func(o *engine.Options) { o.Join = stage.Shuffle })
	s.write("counter.csv", "n\n0\n")
	b := openConsole(t, s)

	b.run(increment)
	b.see("#messages", "1 row updated in counter.csv")
	b.see("#run:enabled", "Run")
	b.do(chromedp.Evaluate[chromedp.Void](`
		document.getElementById("run").dispatchEvent(new MouseEvent("click", {detail: 2}));
		document.getElementById("sql").dispatchEvent(
			new KeyboardEvent("keydown", {key: "Enter", ctrlKey: true, repeat: true, bubbles: true}))`))
	b.run(increment + "; select nothing")
	b.see("#messages", "nothing", "Already written, and not undone: 1 row updated")
	s.expectCounter("2")

	b.run(increment + "; " + slow)
	s.await("the write", func() bool { return s.counter() == "3" })
	b.see("#status", "stage 1 of")
	b.click("#cancel")
	b.see("#status", "Cancelled")
	b.see("#messages", "Already written")

	b.run("create view staff as select ename, dname from emp join dept using (deptno)")
	b.see("#tables", "staff")
	b.run("from staff")
	b.see("#status", "14 rows")
	if !evaluate[bool](b, `document.getElementById("plan").textContent.includes("ShuffleJoin")`) {
		t.Error("the console overrode the server's join strategy")
	}
	s.sessions.close()
	b.run(failsLate)
	b.see("#messages", "row three million", "incomplete", "have expired")

	downloads := t.TempDir()
	call(b, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior:     browser.SetDownloadBehaviorBehaviorAllow,
		DownloadPath: downloads,
	})
	b.run(increment + "; create view formulas as select '=' || n as f from generate_series(1, 100001) t(n); from formulas -- all")
	b.see("#status", "First 100,000")
	for format, phrase := range map[string]string{"csv": "'=100001", "json": `"=100001"`, "parquet": "PAR1", "xlsx": "xl/workbook.xml"} {
		b.do(chromedp.Evaluate[chromedp.Void](`void (document.getElementById("download-format").value = "` + format + `")`))
		b.click("#download")
		b.see("#messages", "Sent all the rows to result."+format)
		s.await("result."+format, func() bool {
			saved, _ := os.ReadFile(filepath.Join(downloads, "result."+format))
			return strings.Contains(string(saved), phrase)
		})
	}
	b.see("#messages", "would run as a formula")
	b.see("#status", "First 100,000")
	s.expectCounter("4")
}
