package main

import (
	"flag"
	"fmt"
	"testing"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/duckdb"
	"mrsql/bench/internal/sqlgen"
)

var rounds = flag.Int("rounds", 3, "rounds of random queries to check in DuckDB")

// A query with several right answers is likely to show another on tables in the opposite order.
func TestRandomQueriesHaveOneAnswer(t *testing.T) {
	refused, empty, total := 0, 0, *rounds*roundSize
	for round := range uint64(*rounds) {
		db, reversed := openRound(t, round), openRound(t, round)
		for _, name := range sqlgen.TableNames {
			if _, err := reversed.Exec(fmt.Sprintf("CREATE OR REPLACE TABLE %s AS FROM %[1]s ORDER BY rowid DESC", name)); err != nil {
				t.Fatal(err)
			}
		}
		for number := round * roundSize; number < (round+1)*roundSize; number++ {
			sql := sqlgen.Generate(1, number).SQL()
			expected, err := answer.Compute(db, answer.Query{SQL: sql})
			if err != nil {
				t.Logf("query %d: %.200v", number, err)
				refused++
				continue
			}
			if expected.Rows == 0 {
				empty++
			}
			if err := reversed.StreamCSV(sql, expected.Check); err != nil {
				t.Errorf("query %d: %v\n%s", number, err, sql)
			}
		}
	}
	t.Logf("of %d queries, DuckDB refuses %d, and %d have no rows", total, refused, empty)
	if refused > total/100 || empty > total*2/5 {
		t.Error("too many queries test nothing")
	}
}

func openRound(t *testing.T, round uint64) *duckdb.DB {
	db, err := randomTables(t.TempDir(), 1, round)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	return db
}
