package dataset

import (
	"fmt"
	"os"
	"path/filepath"

	"mrsql/bench/internal/duckdb"
)

// Beside the tables of TPCHDelta lie these files, both with the columns of lineitem.
const (
	// Changes has 100,000 rows from all over lineitem. Half correct a row, and half have a new key.
	Changes = "_changes.parquet"
	TenRows = "_ten.parquet"
)

// TPCHDelta returns a folder of Delta tables whose data files are those of TPCHParquet, and of the table
// few_lines, which has 1,000 rows of lineitem. convert gives each folder of Parquet files its log.
func TPCHDelta(root string, scale float64, convert func(folders []string) error) (string, error) {
	parquetDir, err := TPCHParquet(root, scale)
	if err != nil {
		return "", err
	}
	return ensure(root, fmt.Sprintf("tpch-%g-delta", scale), func(db *duckdb.DB, dir string) error {
		lineitem := "FROM " + duckdb.Quote(filepath.Join(parquetDir, "lineitem.parquet"))
		changes := `SELECT * REPLACE (if(l_orderkey % 2 = 0, l_orderkey, -l_orderkey) AS l_orderkey,
			l_tax AS l_quantity, 'corrected' AS l_comment) ` + lineitem + " ORDER BY hash(l_orderkey, l_linenumber) LIMIT 100000"
		folders := []string{filepath.Join(dir, "few_lines")}
		if err := os.Mkdir(folders[0], 0o755); err != nil {
			return err
		}
		err := export(db, dir,
			file{Changes, changes, "FORMAT parquet"},
			file{TenRows, lineitem + " LIMIT 10", "FORMAT parquet"},
			file{"few_lines/data.parquet", lineitem + " LIMIT 1000", "FORMAT parquet"})
		if err != nil {
			return err
		}

		for _, table := range TPCHTables {
			folder := filepath.Join(dir, table)
			if err := os.Mkdir(folder, 0o755); err != nil {
				return err
			}
			if err := os.Link(filepath.Join(parquetDir, table+".parquet"), filepath.Join(folder, "data.parquet")); err != nil {
				return err
			}
			folders = append(folders, folder)
		}
		return convert(folders)
	})
}

// DeltaLogs returns the folder in which write puts Delta tables with long logs.
func DeltaLogs(root string, write func(dir string) error) (string, error) {
	return ensure(root, "delta-logs", func(_ *duckdb.DB, dir string) error { return write(dir) })
}
