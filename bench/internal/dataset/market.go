package dataset

import (
	"fmt"

	"mrsql/bench/internal/duckdb"
)

// ticks has a row about every 2 ms, each at a time of its own. Its verbs are a salt, the percentage of
// rows that go to one symbol, the further columns and the number of rows.
const ticks = `SELECT
	CASE WHEN pick(i, %[1]d, 100) < %[2]d THEN 'HOT' ELSE 'S' || pick(i, %[1]d + 1, 5000) END AS symbol,
	TIMESTAMP '2024-03-01 09:00:00' + to_microseconds((2000 * i + pick(i, %[1]d + 2, 2000))::BIGINT) AS happened,
	%[3]s
FROM range(%[4]d) AS numbers(i)`

// Market returns the folder of trades.csv and quotes.csv, in each of which one symbol has hotPercent of the rows.
func Market(root string, rows, hotPercent int) (string, error) {
	trades := fmt.Sprintf(ticks, 1, hotPercent, "1 + pick(i, 4, 500) AS shares", rows)
	quotes := fmt.Sprintf(ticks, 5, hotPercent, "100 + pick(i, 8, 90000) AS cents", rows)
	return ensure(root, fmt.Sprintf("market-%d-%d", rows, hotPercent), func(db *duckdb.DB, dir string) error {
		return export(db, dir, file{"trades.csv", trades, "FORMAT csv"}, file{"quotes.csv", quotes, "FORMAT csv"})
	})
}
