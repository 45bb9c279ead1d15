package dataset

import (
	"fmt"
	"path/filepath"

	"mrsql/bench/internal/duckdb"
)

// TPCHTables are the names of TPC-H's tables.
var TPCHTables = []string{"customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"}

// TPCHParquet returns the folder of TPC-H's tables as DuckDB writes them to Parquet.
func TPCHParquet(root string, scale float64) (string, error) {
	return convertTPCH(root, scale, "parquet", func(db *duckdb.DB, dir string) error {
		var files []file
		for _, table := range TPCHTables {
			files = append(files, file{table + ".parquet", "FROM " + table, "FORMAT parquet"})
		}
		return export(db, dir, files...)
	})
}

// TPCHDatabase returns the path of a file of DuckDB's own that holds TPC-H's tables.
func TPCHDatabase(root string, scale float64) (string, error) {
	const name = "tpch.duckdb"
	dir, err := convertTPCH(root, scale, "duckdb", func(db *duckdb.DB, dir string) error {
		script := fmt.Sprintf("ATTACH %s AS stored;", duckdb.Quote(filepath.Join(dir, name)))
		for _, table := range TPCHTables {
			script += fmt.Sprintf("CREATE TABLE stored.%s AS FROM %[1]s;", table)
		}
		_, err := db.Exec(script)
		return err
	})
	return filepath.Join(dir, name), err
}

// convertTPCH returns a folder that write fills from a DuckDB which has TPC-H's tables, exactly typed.
func convertTPCH(root string, scale float64, kind string, write func(db *duckdb.DB, dir string) error) (string, error) {
	source, err := TPCH(root, scale)
	if err != nil {
		return "", err
	}
	return ensure(root, fmt.Sprintf("tpch-%g-%s", scale, kind), func(_ *duckdb.DB, dir string) error {
		db, err := OpenReference(source)
		if err != nil {
			return err
		}
		defer db.Close()
		return write(db, dir)
	})
}
