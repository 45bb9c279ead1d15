package joinbench

import (
	"encoding/xml"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"mrsql/internal/fault"
	"mrsql/internal/memory"
)

func TestSweepRunsEachStrategyAndLeavesNoFile(t *testing.T) {
	sweep := Sweep{FactRows: 3000, SmallRows: []int{10, 500}, Skews: []float64{0, 0.9}, Budgets: []int64{memory.MinBudget}, Runs: 2}
	sweep.Engine.TempDir = t.TempDir()
	points, err := sweep.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(sweep.Engine.TempDir); len(points) != 4 || points[1].SmallRows != 500 || points[1].Skew != 0 || len(left) > 0 {
		t.Fatalf("got the points %v, and left %v", points, left)
	}
	for _, p := range points {
		broadcast, shuffle, auto := p.Results[0], p.Results[1], p.Results[2]
		if broadcast.ranAs() != "broadcast" || shuffle.ranAs() != "shuffle" || auto.ranAs() != "broadcast" ||
			shuffle.Shuffled <= broadcast.Shuffled || len(auto.Times) != 2 {
			t.Errorf("at %v: %+v", &p, p.Results)
		}
	}
}

func TestOwnQuery(t *testing.T) {
	for sql, want := range map[string]string{
		"select dname, avg(sal) from emp join dept using (deptno) group by 1": "",
		"select random() from emp join dept using (deptno)":                   "different answers",
		"select * from emp":                   "with a join",
		"copy (select * from emp) to 'x.csv'": "read-only",
	} {
		sweep := Sweep{SQL: sql, Budgets: []int64{memory.MinBudget}, Runs: 1}
		sweep.Engine.Dir = "../../testdata"
		_, err := sweep.Run(t.Context())
		if (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || fault.KindOf(err) == fault.Bug) {
			t.Errorf("%s: got %v, want %q", sql, err, want)
		}
	}
}

func TestTableAndChartMarkWhereTheBestChanges(t *testing.T) {
	point := func(rows int, broadcast, shuffle int) Point {
		asBroadcast := Result{Times: []time.Duration{time.Duration(broadcast) * time.Millisecond}, Broadcasts: 1}
		asShuffle := Result{Times: []time.Duration{time.Duration(shuffle) * time.Millisecond}, Shuffles: 1}
		return Point{SmallRows: rows, Budget: 1 << 30, Results: [...]Result{asBroadcast, asShuffle, asBroadcast}}
	}
	points := []Point{point(10, 100, 150), point(1000, 220, 200)}
	fields, table := Table(points)
	var notes []string
	for row := range table.Len {
		notes = append(notes, table.Columns[len(fields)-1].Value(row).Text)
	}
	if want := []string{"best", "+50%", "+0%", "+10%", "best: changes here", "+10%"}; !slices.Equal(notes, want) {
		t.Errorf("got %q, want %q", notes, want)
	}
	var svg struct {
		Lines []struct{} `xml:"g>polyline"`
		Texts []string   `xml:"g>text"`
	}
	if err := xml.Unmarshal([]byte(Chart(points)), &svg); err != nil || len(svg.Lines) != 3 || !slices.Contains(svg.Texts, "shuffle wins") {
		t.Errorf("got %+v, %v", svg, err)
	}
}
