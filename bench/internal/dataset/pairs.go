package dataset

import (
	"fmt"

	"mrsql/bench/internal/duckdb"
)

// pairRows has values that spread as the rows grow, so that a row has about one match by x, by y or by its interval. Its
// verbs are a salt and the number of rows.
const pairRows = `SELECT
	i AS id,
	pick(i, %[1]d, 5) AS kind,
	pick(i, %[1]d + 1, %[2]d) AS x,
	pick(i, %[1]d + 2, %[2]d) AS y,
	CASE WHEN pick(i, %[1]d + 3, 100) > 0 THEN pick(i, %[1]d + 4, 3) END AS grade,
	pick(i, %[1]d + 5, 10 * %[2]d) AS low,
	low + pick(i, %[1]d + 6, 20) AS high,
	pick(i, %[1]d + 7, 1000) AS amount
FROM range(%[2]d) AS numbers(i)`

// Pairs returns the folder of a.csv and b.csv, two tables of some rows each to join, and of wide.csv, which has
// some columns and 200 distinct rows among 300.
func Pairs(root string, rows, columns int) (string, error) {
	wide := "SELECT i % 200 AS f0"
	for i := 1; i < columns; i++ {
		wide += fmt.Sprintf(", (i %% 200 * 7 + %d) %% 1000 AS f%[1]d", i)
	}
	return ensure(root, fmt.Sprintf("pairs-%d-%d", rows, columns), func(db *duckdb.DB, dir string) error {
		return export(db, dir,
			file{"a.csv", fmt.Sprintf(pairRows, 1, rows), "FORMAT csv"},
			file{"b.csv", fmt.Sprintf(pairRows, 11, rows), "FORMAT csv"},
			file{"wide.csv", wide + " FROM range(300) AS numbers(i)", "FORMAT csv"})
	})
}
