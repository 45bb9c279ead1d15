package mrsql_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mrsql"
)

var offeredCall = regexp.MustCompile(`read_csv\('(?:[^']|'')*'(?:[^')]|'[^']*')*\)`)

// damagedTable returns a small delimited file with some of the faults that real ones have.
func damagedTable(r *rand.Rand) string {
	separator := []string{",", ";", "\t", "|"}[r.IntN(4)]
	lines := []string{strings.Join([]string{"id", "it's", "town"}, separator)}
	extra := []string{"", "", separator + "x", separator + " "}[r.IntN(4)]
	for range 1 + r.IntN(6) {
		lines = append(lines, strings.Join([]string{string(rune('1' + r.IntN(9))), "Al", "Oslo"}, separator)+extra)
	}
	faults := []string{separator, separator + "y", `"`, separator + `"a"b`, `\"`, `\` + separator, "\xe9", "\n", "'", "\nTotal"}
	for range r.IntN(4) {
		i := r.IntN(len(lines))
		at := r.IntN(len(lines[i]) + 1)
		lines[i] = lines[i][:at] + faults[r.IntN(len(faults))] + lines[i][at:]
	}
	return strings.Join(slices.Concat(lines, []string{""}), "\n")
}

func TestRefusalsOfferCallsThatWork(t *testing.T) {
	refused := 0
	for seed := range uint64(400) {
		dir := t.TempDir()
		content := damagedTable(rand.New(rand.NewPCG(seed, 0)))
		if err := os.WriteFile(filepath.Join(dir, "o'k.csv"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		refusal := readAllOf(t, dir, "'o''k.csv'")
		if refusal == nil {
			continue
		}
		refused++
		calls := offeredCall.FindAllString(refusal.Error(), -1)
		if calls == nil {
			t.Errorf("%q: no call in: %v", content, refusal)
		}
		for _, call := range calls {
			if err := readAllOf(t, dir, call); err != nil {
				t.Errorf("%q: %s fails: %v", content, call, err)
			}
		}
	}
	if refused < 100 {
		t.Errorf("only %d files were refused", refused)
	}
}

func readAllOf(t *testing.T, dir, table string) error {
	t.Helper()
	db, err := mrsql.Open(dir, mrsql.Options{Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	_, err = db.Exec(t.Context(), "from "+table)
	return err
}
