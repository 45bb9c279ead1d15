package engine

import (
	"fmt"
	"strings"
	"testing"

	"mrsql/internal/fault"
)

const (
	padding = ",some text that makes the result outgrow what is held back"
	// lateRow is past twice heldBytes of output.
	lateRow  = 150_001
	lateRows = 210_000
)

func lateTable() string {
	return "n,text\n" + lines("%d"+padding, 0, lateRow) + "0.5,late\n" + lines("%d"+padding, lateRow, lateRows)
}

func TestNothingIsPrintedUnderAWrongGuess(t *testing.T) {
	conn := connect(t, files{"t.csv": lateTable(), "first.csv": "n,text\n" + lines("%d"+padding, 0, lateRow)}.folder(t), Options{})
	narrow, wide := lines("%d"+padding, 0, lateRow), lines("%d.0"+padding, 0, lateRow)
	rest := "0.5,late\n" + lines("%d.0"+padding, lateRow, lateRows)
	for _, c := range []struct {
		sql, want string
		restarts  int
	}{
		{"select * from t", wide + rest, 1},
		{"select * from first union all select * from t", wide + wide + rest, 1},
		{fmt.Sprint("select * from t limit ", lateRow+1), wide + "0.5,late\n", 1},
		{fmt.Sprint("select * from t limit ", lateRow), narrow, 0},
		{"select * from first", narrow, 0},
	} {
		got, outcome, err := printed(t.Context(), conn, Request{SQL: c.sql})
		if err != nil || got != "n,text\n"+c.want || outcome.Restarts != c.restarts {
			t.Errorf("%s: %d bytes, starting %.20q, after %d restarts; %v", c.sql, len(got), got, outcome.Restarts, err)
		}
	}
}

func TestAPipeIsPrintedEarly(t *testing.T) {
	conn := connect(t, t.TempDir(), Options{Stdin: strings.NewReader(lateTable())})
	got, _, err := printed(t.Context(), conn, Request{SQL: "select * from stdin"})
	if fault.KindOf(err) != fault.Data || !strings.Contains(err.Error(), "types") || !strings.Contains(err.Error(), "0.5") {
		t.Errorf("got %v", err)
	}
	if len(got) < heldBytes || !strings.HasPrefix(lateTable(), got) {
		t.Errorf("printed %d bytes, starting %.20q", len(got), got)
	}
}

func TestALateKeyOfAPipeNamesItsCure(t *testing.T) {
	records := lines(`{"a": 1000000000%d}`, 0, 4*lateRows) + `{"b": 1}`
	conn := connect(t, t.TempDir(), Options{Stdin: strings.NewReader(records)})
	_, _, err := printed(t.Context(), conn, Request{SQL: "from read_json('-')"})
	if fault.KindOf(err) != fault.Data || !strings.Contains(err.Error(), "columns =") || strings.Contains(err.Error(), "read_csv") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTheLastAttemptGivesNotices(t *testing.T) {
	bare := lines("%d,", 0, lateRow) + "word,\n" + lines("%d,", lateRow, lateRows)
	conn := connect(t, files{"t.csv": bare}.folder(t), Options{})
	var got []string
	outcome, err := conn.Run(t.Context(), Request{SQL: "select max(c1) from t", Notify: func(notice string) { got = append(got, notice) }})
	must(t, err)
	if outcome.Restarts != 1 || len(got) != 2 || !strings.Contains(got[0], "header") || !strings.Contains(got[1], "word") {
		t.Errorf("after %d restarts: %q", outcome.Restarts, got)
	}
}
