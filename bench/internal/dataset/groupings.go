package dataset

import (
	"fmt"

	"mrsql/bench/internal/duckdb"
)

// amount is a number below 100 with six decimals. As a multiple of 1/64 it is exact as a DOUBLE too, so sums that are
// compared by digest do not depend on the type that an engine infers.
const amount = "(pick(i, %d, 6400) / 64)::DECIMAL(9, 6)"

// Groupings returns the folder of x.csv, in the shape of db-benchmark's table for grouping: three text and three integer
// keys, of which the last have a value for every hundred rows and the others 100 values.
func Groupings(root string, rows int) (string, error) {
	table := fmt.Sprintf(`SELECT
		printf('id%%03d', 1 + pick(i, 1, 100)) AS id1,
		printf('id%%03d', 1 + pick(i, 2, 100)) AS id2,
		printf('id%%010d', 1 + pick(i, 3, %[2]d)) AS id3,
		1 + pick(i, 4, 100) AS id4,
		1 + pick(i, 5, 100) AS id5,
		1 + pick(i, 6, %[2]d) AS id6,
		1 + pick(i, 7, 5) AS v1,
		1 + pick(i, 8, 15) AS v2,
		%[3]s AS v3
	FROM range(%[1]d) AS numbers(i)`, rows, max(1, rows/100), fmt.Sprintf(amount, 9))

	return ensure(root, fmt.Sprintf("groupings-%d", rows), func(db *duckdb.DB, dir string) error {
		return export(db, dir, file{"x.csv", table, "HEADER"})
	})
}

// Joins returns the folder of db-benchmark's tables for joining. x has three keys, each as a number and as text. They are
// unique in small, medium and big, which lack a tenth of them and have as many others. No table is in the order of a key.
func Joins(root string, rows int) (string, error) {
	few, some := max(10, rows/1_000_000), max(10, rows/1000)
	anyOf := func(salt, count int) string { return fmt.Sprintf("1 + pick(i, %d, %d)", salt, count) }
	eachOf := func(count int) string { return fmt.Sprintf("1 + i + %d", count/10) }
	table := func(count, salt int, value string, keys ...string) string {
		var numbers, texts string
		for k, key := range keys {
			numbers += fmt.Sprintf("%s AS id%d, ", key, k+1)
			texts += fmt.Sprintf("'id' || id%d AS id%d, ", k+1, k+4)
		}
		return fmt.Sprintf("SELECT %s%s%s AS %s FROM range(%d) AS numbers(i) ORDER BY hash(i + %d)",
			numbers, texts, fmt.Sprintf(amount, salt), value, count, salt*rows)
	}

	return ensure(root, fmt.Sprintf("joins-%d", rows), func(db *duckdb.DB, dir string) error {
		return export(db, dir,
			file{"x.csv", table(rows, 1, "v1", anyOf(11, few), anyOf(12, some), "1 + i"), "HEADER"},
			file{"small.csv", table(few, 2, "v2", eachOf(few)), "HEADER"},
			file{"medium.csv", table(some, 3, "v2", anyOf(13, few), eachOf(some)), "HEADER"},
			file{"big.csv", table(rows, 4, "v2", anyOf(14, few), anyOf(15, some), eachOf(rows)), "HEADER"})
	})
}
