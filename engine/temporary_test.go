package engine

import (
	"fmt"
	"sync"
	"testing"

	"mrsql/internal/format"
	"mrsql/internal/types"
)

func mustPrint(t *testing.T, conn *Conn, sql, want string) {
	t.Helper()
	got, _, err := printed(t.Context(), conn, Request{SQL: sql})
	if err != nil || got != want {
		t.Errorf("%s: got %q and %v, want %q", sql, got, err, want)
	}
}

func TestChangesOfATemporaryTableSideBySideLoseNothing(t *testing.T) {
	conn := connect(t, t.TempDir(), Options{})
	mustPrint(t, conn, "create temp table t (id int, n int)", "")

	var writers sync.WaitGroup
	for id := 1; id <= 20; id++ {
		writers.Go(func() {
			mustPrint(t, conn, fmt.Sprintf("insert into t values (%d, 0)", id), "")
			mustPrint(t, conn, "merge into t using (select 0 as id, 1 as n) s using (id) "+
				"when matched then update set n = t.n + 1 when not matched then insert", "")
			mustPrint(t, conn, "select count(*) - count(distinct id) as twice from t", "twice\n0\n")
		})
	}
	writers.Wait()
	mustPrint(t, conn, "select count(*) as ids, sum(n) as n from t", "ids,n\n21,20\n")
}

func TestFailedChangeLeavesATemporaryTableAsItWas(t *testing.T) {
	conn := connect(t, t.TempDir(), Options{Threads: 1})
	mustPrint(t, conn, "create temp table t as select i as id from range(50000) r(i)", "")
	const failsLast = "case when id = 49999 then error('late') else id + 1 end"
	for _, sql := range []string{"insert into t select " + failsLast + " from t", "update t set id = " + failsLast} {
		if _, err := conn.Run(t.Context(), Request{SQL: sql}); err == nil {
			t.Errorf("%s did not fail", sql)
		}
	}
	mustPrint(t, conn, "insert into t values (7); select count(*) as n, sum(id) as ids from t", "n,ids\n50001,1249975007\n")
}

func TestQueryKeepsTheVersionOfATemporaryTableThatItBeganWith(t *testing.T) {
	conn := connect(t, t.TempDir(), Options{})
	mustPrint(t, conn, "create temp table t as select i as id from range(5000) r(i)", "")
	changeFirst := func(fields []types.Field) (format.Writer, error) {
		mustPrint(t, conn, "insert into t values (1); delete from t where id > 0", "")
		return nowhere{}, nil
	}
	outcome, err := conn.Run(t.Context(), Request{SQL: "from t", Output: changeFirst})
	if err != nil || outcome.Rows != 5000 {
		t.Errorf("got %d rows and %v", outcome.Rows, err)
	}
	mustPrint(t, conn, "from t", "id\n0\n")
}
