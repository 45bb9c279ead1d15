package dataset

import (
	"fmt"
	"path/filepath"

	"mrsql/bench/internal/duckdb"
)

const sales = `SELECT
	i AS id,
	DATE '2022-01-01' + pick(i, 1, 1000)::INTEGER AS sold,
	['north', 'south', 'east', 'west'][1 + pick(i, 2, 4)] AS region,
	'customer ' || pick(i, 3, 50000) AS customer,
	'invoice ' || i AS invoice,
	1 + pick(i, 4, 20) AS quantity,
	(pick(i, 5, 100000) / 100)::DECIMAL(9, 2) AS price,
	(pick(i, 6, 30) / 100)::DECIMAL(3, 2) AS discount,
	pick(i, 7, 2) = 0 AS paid,
	CASE WHEN pick(i, 8, 3) > 0 THEN 'note ' || pick(i, 9, 5000) END AS note
FROM range(%d) AS numbers(i)`

// Sales returns the folder of a table with ten columns, as sales.csv and as the workbook that convert makes of that.
func Sales(root string, rows int, convert func(csv, workbook string) error) (string, error) {
	return ensure(root, fmt.Sprintf("sales-%d", rows), func(db *duckdb.DB, dir string) error {
		if err := exportSales(db, dir, rows); err != nil {
			return err
		}
		return convert(filepath.Join(dir, "sales.csv"), filepath.Join(dir, "workbook.xlsx"))
	})
}

// SalesCSV is Sales without the workbook.
func SalesCSV(root string, rows int) (string, error) {
	return ensure(root, fmt.Sprintf("sales-%d-csv", rows), func(db *duckdb.DB, dir string) error {
		return exportSales(db, dir, rows)
	})
}

func exportSales(db *duckdb.DB, dir string, rows int) error {
	return export(db, dir, file{"sales.csv", fmt.Sprintf(sales, rows), "FORMAT csv"})
}
