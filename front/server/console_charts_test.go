package server

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
)

// chartChoice returns the kind of the chart, and its columns for y, x and the split.
func (b tab) chartChoice() string {
	return evaluate[string](b, `[...document.querySelectorAll("#chart select")].map(s => s.selectedOptions[0].text).join()`)
}

func (b tab) chooseOption(id, value string) {
	b.do(chromedp.Evaluate[chromedp.Void](
		`Object.assign(document.getElementById("` + id + `"), {value: "` + value + `"}).dispatchEvent(new Event("change"))`))
}

func TestConsoleChart(t *testing.T) {
	s := start(t, Config{})
	b := openConsole(t, s)
	b.click("#tab-chart")
	for _, c := range []struct{ sql, phrase, choice string }{
		{"select date '2024-01-01' + n as d, n * n as area from generate_series(0, 150) t(n)", "2024-04", "lines,area,d,(nothing)"},
		{"select sal, comm from emp", "10 rows with NULL", "points,comm,sal,(nothing)"},
		{"select n from generate_series(1, 30000) t(n)", "First 20,000 of 30,000 rows", "lines,n,(row number),(nothing)"},
		{"select 'n' || n as name, n from generate_series(1, 70) t(n)", "First 60 of 70 rows", "bars,n,name,(nothing)"},
		{"select dname, job, sum(sal) as pay from emp join dept using (deptno) group by 1, 2", "CLERK", "bars,pay,dname,job"},
		{"select ename from emp", "needs a column of numbers", ""},
		{"select '<img src=x>' as name, 3 as n union all select 'b', -1", "<img src=x>", "bars,n,name,(nothing)"},
	} {
		b.run(c.sql)
		b.see("#chart", c.phrase)
		if got := b.chartChoice(); got != c.choice {
			t.Errorf("%s: the chart is %q, want %q", c.sql, got, c.choice)
		}
	}
	ratio := evaluate[float64](b, `{
		const [zero, high, , , low] = document.querySelector("#chart .bars").getAttribute("d").match(/(?<=[ V])[\d.]+/g);
		(zero - high) / (low - zero) }`)
	if ratio < 2.9 || ratio > 3.1 {
		t.Errorf("the bar of 3 is %v times that of -1", ratio)
	}
	checkSavedChart(b, s)

	b.chooseOption("chart-kind", "points")
	if !evaluate[bool](b, `!!document.querySelector("#chart .points") && !document.querySelector("#chart .bars, #chart img")`) {
		t.Error("the bars did not become points")
	}
}

func checkSavedChart(b tab, s *site) {
	folder := b.t.TempDir()
	call(b, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior:     browser.SetDownloadBehaviorBehaviorAllow,
		DownloadPath: folder,
	})
	save := func(format string) (content []byte) {
		b.click("#save-" + format)
		s.await("the saved chart", func() bool {
			content, _ = os.ReadFile(filepath.Join(folder, "chart."+format))
			return len(content) > 0
		})
		return content
	}

	var svg struct {
		Texts []string `xml:"http://www.w3.org/2000/svg text"`
	}
	must(b.t, xml.Unmarshal(save("svg"), &svg))
	if !slices.Contains(svg.Texts, "<img src=x>") {
		b.t.Errorf("the SVG's texts are %q", svg.Texts)
	}

	picture, err := png.Decode(bytes.NewReader(save("png")))
	must(b.t, err)
	size := picture.Bounds().Size()
	if red, _, blue, _ := picture.At(size.X/4, size.Y/2).RGBA(); blue < 2*red {
		b.t.Error("the PNG has no blue bar")
	}
}

// hiddenArrows counts the arrows of the plan that pass through a stage.
const hiddenArrows = `[...document.querySelectorAll("#plan path")].filter(path => {
	const cards = [...document.querySelectorAll("#plan .stage")];
	for (let at = 0; at < path.getTotalLength(); at += 8) {
		const {x, y} = path.getPointAtLength(at);
		const covers = c => x > c.offsetLeft && x < c.offsetLeft + c.offsetWidth && y > c.offsetTop && y < c.offsetTop + c.offsetHeight;
		if (cards.some(covers)) return true;
	}
}).length`

func (b tab) awaitTrue(s *site, what, script string) {
	s.await(what, func() bool { return evaluate[bool](b, script) })
}

func TestConsolePlan(t *testing.T) {
	s := start(t, Config{})
	b := openConsole(t, s)
	b.chooseOption("join", "shuffle")
	b.click("#tab-plan")
	b.run(`with pay as (select deptno, avg(sal) as mean from emp group by deptno)
		select dname, count(*) from emp e join dept d using (deptno) join pay p using (deptno)
		where exists (from emp o where o.mgr = e.mgr and o.empno <> e.empno)
		and not exists (from emp o join pay q using (deptno) where o.mgr = e.empno and o.sal > q.mean)
		and e.sal < (select max(mean) from pay) group by dname order by 2`)
	b.see("#plan", "ShuffleJoin")
	b.awaitTrue(s, "the arrows", `!!document.querySelector("#plan path")`)
	if !evaluate[bool](b, `!!document.querySelector("#plan .lane")`) {
		t.Error("no arrow of this plan crosses a tier")
	}
	if hidden := evaluate[int](b, hiddenArrows); hidden > 0 {
		t.Errorf("%d arrows run behind a stage", hidden)
	}

	const inView = `{ const view = document.querySelector("#plan .scroller");
		view.scrollHeight <= view.clientHeight && view.scrollWidth <= view.clientWidth }`
	b.click("#plan .fit")
	b.awaitTrue(s, "the plan to fit", inView)
	b.click("#plan .zoom-in")
	if evaluate[bool](b, inView) {
		t.Error("the plan did not grow")
	}
}

func TestConsoleComparesJoins(t *testing.T) {
	s := start(t, Config{AllowWrites: true})
	b := openConsole(t, s)
	compare := func(sql string) {
		b.see("#compare:enabled", "Compare")
		b.enter("sql", sql)
		b.click("#compare")
	}
	b.run("from dept")
	b.see("#rows", "RESEARCH")
	compare("select dname, avg(sal / 7e0) from emp join dept using (deptno) group by dname")
	b.see("#joins", "The answers agree", "Median of 5 runs", "BroadcastJoin", "ShuffleJoin")
	for _, name := range []string{"rows", "chart", "plan"} {
		b.click("#tab-" + name)
		b.see("#"+name+" .empty", "No ")
	}

	compare("select job, count(*) from emp group by job")
	b.see("#joins", "No difference: both strategies give the same plan")
	compare("select ename, random() from emp join dept using (deptno)")
	b.see("#joins", "The answers differ")
	compare("update dept set dname = 'gone'")
	b.see("#joins", "No comparison")
	content, err := os.ReadFile(filepath.Join(s.dir, "dept.csv"))
	must(t, err)
	if strings.Contains(string(content), "gone") {
		t.Error("a comparison wrote")
	}

	b.do(chromedp.Evaluate[chromedp.Void](`void import("./console/joins.js").then(({judge}) => {
		const against = times => judge([{strategy: "broadcast", times}, {strategy: "shuffle", times: [100, 100, 100, 100, 101]}]);
		document.getElementById("joins").textContent =
			[[50, 50, 50, 50, 120], [98, 98, 98, 98, 98], [190, 200, 200, 200, 900]].map(against).join(" ");
	})`))
	b.see("#joins", "No difference: the times of the two overlap. No difference: the medians are within 5%. The shuffle plan is 2.00×")
}
