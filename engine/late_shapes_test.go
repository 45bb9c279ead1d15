package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// lateShapes returns records whose last two, which no sample sees, are unlike the others.
func lateShapes() string {
	return lines(`{"id": %d, "a": {"x": 1}, "s": "word"}`, 1, 40_000) +
		`{"id": -1, "a": {"x": [2], "y": 3}, "s": {"k": 1}}` + "\n" +
		`{"id": -2, "a": "bare", "s": "word"}` + "\n"
}

func TestOnlyShapesThatAreReliedOnAreChecked(t *testing.T) {
	const late = " from read_json('-') where id < 0"
	for _, c := range []struct {
		sql, want string
		restarts  int
	}{
		{"select a, s" + late, `"{""x"":[2],""y"":3}","{""k"":1}"` + "\nbare,word\n", 0},
		{"select a" + late + " order by id limit 1", "\nbare\n", 0},
		{"select upper(a), concat(a, '!')" + late, "\nBARE,bare!\n", 0},
		{"select count(*) from read_json('-') where a is not null", "\n40001\n", 0},
		{"select count(a) from read_json('-')", "\n40001\n", 0},
		{"select a->>'y' from (from read_json('-') limit 40000) where id = -1", "\n3\n", 0},
		{"select json_valid(a)" + late, "\ntrue\nfalse\n", 1},
		{"select count(*) from (select a from read_json('-') where id <> -2 group by a)", "\n2\n", 1},
	} {
		conn := connect(t, t.TempDir(), Options{Stdin: strings.NewReader(lateShapes())})
		got, outcome, err := printed(t.Context(), conn, Request{SQL: c.sql})
		if err != nil || !strings.HasSuffix(got, c.want) || outcome.Restarts != c.restarts {
			t.Errorf("%s: %q after %d restarts; %v", c.sql, got, outcome.Restarts, err)
		}
	}
}

func TestACopyToJSONKeepsLateValues(t *testing.T) {
	for _, c := range []struct {
		column, want string
		restarts     int
	}{
		{"a", `{"a":{"x":[2],"y":3}}` + "\n" + `{"a":"bare"}` + "\n", 0},
		{"s", `{"s":{"k":1}}` + "\n" + `{"s":"word"}` + "\n", 1},
	} {
		folder := t.TempDir()
		conn := connect(t, folder, Options{Stdin: strings.NewReader(lateShapes())})
		statement := "copy (select " + c.column + " from read_json('-') where id < 0) to 'out.jsonl'"
		outcome, err := conn.Run(t.Context(), Request{SQL: statement})
		must(t, err)

		got, err := os.ReadFile(filepath.Join(folder, "out.jsonl"))
		must(t, err)
		if string(got) != c.want || outcome.Restarts != c.restarts {
			t.Errorf("%s: %q after %d restarts", c.column, got, outcome.Restarts)
		}
	}
}

func TestALongPipeMayChangeAShapeThatIsPrinted(t *testing.T) {
	records := lines(`{"a": {"x": 1000000000%d}}`, 0, 4*lateRows) + `{"a": [1]}`
	conn := connect(t, t.TempDir(), Options{Stdin: strings.NewReader(records)})
	got, _, err := printed(t.Context(), conn, Request{SQL: "from read_json('-')"})
	if err != nil || !strings.HasSuffix(got, "\n[1]\n") {
		t.Errorf("printed %d bytes; %v", len(got), err)
	}
}
