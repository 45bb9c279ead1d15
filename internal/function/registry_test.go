package function_test

import (
	"database/sql"
	"strconv"
	"strings"
	"testing"
)

func TestFunctionsOfEveryClassAreSuggested(t *testing.T) {
	db, err := sql.Open("mrsql", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	for typed, meant := range map[string]string{
		"lenght":         "length",
		"coalesec":       "coalesce",
		"medain":         "median",
		"percentile_con": "percentile_cont",
		"row_numbr":      "row_number",
		"groupin":        "grouping",
		"unnets":         "unnest",
		"generate_serie": "generate_series",
	} {
		_, err := db.Exec("select " + typed + "(1)")
		if err == nil || !strings.Contains(err.Error(), "did you mean "+strconv.Quote(meant)) {
			t.Errorf("%s: got %v, want a suggestion of %s", typed, err, meant)
		}
	}
}
