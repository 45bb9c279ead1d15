package engine

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/plan/stage"
)

func TestSessionsShareNoDefinitions(t *testing.T) {
	conn := connect(t, t.TempDir(), Options{})
	session := conn.Session()
	_, err := session.Run(t.Context(), Request{SQL: "create table mine as select 1 as a"})
	must(t, err)
	if _, err := conn.Run(t.Context(), Request{SQL: "from mine"}); fault.KindOf(err) != fault.Query {
		t.Errorf("another session's table gave %v", err)
	}
	must(t, session.Close())
	if _, err := session.Run(t.Context(), Request{SQL: "from mine"}); err == nil {
		t.Error("a closed session ran a query")
	}
	_, err = conn.Run(t.Context(), Request{SQL: "create table mine as select 2 as a"})
	must(t, err)
}

func TestOnlyDeclarationsLeaveAConfinedFolder(t *testing.T) {
	top := files{"outside.csv": "a\n1\n", "in/mrsql.sql": "create table declared (a int) with (path = '../outside.csv')"}.folder(t)
	conn := connect(t, top+"/in", Options{Config: storage.Config{Confined: true}})
	if got, _, err := printed(t.Context(), conn, Request{SQL: "from declared"}); got != "a\n1\n" {
		t.Errorf("got %q and %v", got, err)
	}
	for _, sql := range []string{
		"from '../outside.csv'",
		"from '../*.csv'",
		"from '../missing.csv'",
		"create table mine (a int) with (path = '../outside.csv'); from mine",
		"copy declared to '../copy.csv'",
		"delete from declared",
		"from read_csv('mrsql.sql', on_error = 'skip', rejects = '../rejects.csv')",
	} {
		if _, err := conn.Run(t.Context(), Request{SQL: sql}); fault.KindOf(err) != fault.Denied {
			t.Errorf("%s: got %v", sql, err)
		}
	}
	if after := filesIn(t, top); len(after) != 2 || after["outside.csv"] != "a\n1\n" {
		t.Errorf("the files are now %q", after)
	}
}

func TestARequestChoosesItsJoinAndSeesItsStages(t *testing.T) {
	conn := connect(t, files{"t.csv": "id\n" + lines("%d", 0, 100)}.folder(t), Options{})
	for strategy, operator := range map[stage.Strategy]string{stage.Broadcast: "BroadcastJoin", stage.Shuffle: "ShuffleJoin"} {
		var reports atomic.Int64
		outcome, err := conn.Run(t.Context(), Request{
			SQL: "select * from t a join t b using (id)", Join: &strategy,
			Progress: func(stage.Progress) { reports.Add(1) },
		})
		must(t, err)
		if stages := fmt.Sprint(outcome.Stages()); outcome.Rows != 100 || !strings.Contains(stages, operator) || reports.Load() == 0 {
			t.Errorf("%v: %d rows, %d reports of progress, and %s", strategy, outcome.Rows, reports.Load(), stages)
		}
	}
}

func TestSessionsShareSmallTablesAtOnce(t *testing.T) {
	conn := connect(t, files{
		"a.csv":   "id;price;day\n1;1,50;31.01.2024\n2;2,25;01.02.2024\n",
		"b.jsonl": `{"id": 1, "name": "x"}` + "\n" + `{"id": 2, "name": "y"}` + "\n",
	}.folder(t), Options{})
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 20 {
				const sql = "select name, price, day from a join b using (id) where price > 2 and name like 'y%'"
				if got, _, err := printed(t.Context(), conn.Session(), Request{SQL: sql}); got != "name,price,day\ny,2.25,2024-02-01\n" {
					t.Errorf("got %q and %v", got, err)
				}
			}
		})
	}
	group.Wait()
}
