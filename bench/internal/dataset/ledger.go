package dataset

import (
	"fmt"

	"mrsql/bench/internal/duckdb"
)

const ledger = `SELECT
	i AS id,
	'$' || amount AS dollars,
	translate(amount, ',.', '.,') || ' €' AS euros,
	CASE WHEN pick(i, 3, 4) = 0 THEN '(' || amount || ')' ELSE amount END AS booked
FROM (SELECT i, format('{:,}.{:02d}', pick(i, 1, 20000)::BIGINT, pick(i, 2, 100)::BIGINT) AS amount FROM range(%d) AS numbers(i))`

// Ledger returns the folder of a CSV file with amounts as $1,100.00, as 1.100,00 € and as (1,100.00).
func Ledger(root string, rows int) (string, error) {
	return ensure(root, fmt.Sprintf("ledger-%d", rows), func(db *duckdb.DB, dir string) error {
		return export(db, dir, file{"ledger.csv", fmt.Sprintf(ledger, rows), "FORMAT csv"})
	})
}
