package dataset

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"mrsql/bench/internal/duckdb"
)

// TPCH returns the folder of TPC-H's tables. Their types are left to inference.
func TPCH(root string, scale float64) (string, error) {
	return ensure(root, fmt.Sprintf("tpch-%g", scale), func(db *duckdb.DB, dir string) error {
		// One step per unit of scale bounds the generator's memory.
		steps := int(math.Ceil(scale))
		for step := range steps {
			generate := fmt.Sprintf("CALL dbgen(sf = %g, children = %d, step = %d)", scale, steps, step)
			if _, err := db.Exec(generate); err != nil {
				return err
			}
			if err := drainTables(db, dir, step == 0); err != nil {
				return err
			}
		}
		return errors.Join(writeTypes(db, dir), writeQueries(db, dir, "tpch_queries()"))
	})
}

// TPCDS returns the folder of TPC-DS's tables, with their types in mrsql.sql.
func TPCDS(root string, scale float64) (string, error) {
	return ensure(root, fmt.Sprintf("tpcds-%g", scale), func(db *duckdb.DB, dir string) error {
		if _, err := db.Exec(fmt.Sprintf("CALL dsdgen(sf = %g)", scale)); err != nil {
			return err
		}
		return errors.Join(drainTables(db, dir, true), writeTypes(db, dir), writeCatalog(db, dir),
			writeQueries(db, dir, "tpcds_queries()"))
	})
}

// QueryFiles lists the query texts of a TPC data set, in order.
func QueryFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(dir, "_queries"))
	var paths []string
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, "_queries", entry.Name()))
	}
	return paths, err
}

// drainTables moves the rows of every table to the end of its CSV file.
func drainTables(db *duckdb.DB, dir string, header bool) error {
	tables, err := db.Strings("SELECT table_name FROM duckdb_tables()")
	if err != nil {
		return err
	}
	part := filepath.Join(dir, "_part.csv")
	for _, table := range tables {
		drain := fmt.Sprintf("COPY %s TO %s (HEADER %t); TRUNCATE %[1]s", table, duckdb.Quote(part), header)
		if _, err := db.Exec(drain); err != nil {
			return err
		}
		if err := appendFile(filepath.Join(dir, table+".csv"), part); err != nil {
			return err
		}
	}
	return os.Remove(part)
}

func appendFile(target, source string) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return errors.Join(err, from.Close())
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, from.Close(), to.Close())
}

func writeTypes(db *duckdb.DB, dir string) error {
	return writePerTable(db, filepath.Join(dir, typesFile), `
		'CREATE VIEW ' || table_name || ' AS FROM read_csv(''' || table_name || '.csv'', ' ||
		'auto_detect = false, header = true, allow_quoted_nulls = false, columns = {' ||
		string_agg(column_name || ': ''' || data_type || '''', ', ' ORDER BY column_index) || '});'`)
}

func writeCatalog(db *duckdb.DB, dir string) error {
	return writePerTable(db, filepath.Join(dir, "mrsql.sql"), `
		'CREATE TABLE ' || table_name || ' (' ||
		string_agg(column_name || ' ' || data_type, ', ' ORDER BY column_index) || ');'`)
}

// writePerTable writes one line for each table: an aggregate over its columns.
func writePerTable(db *duckdb.DB, path, line string) error {
	lines, err := db.Strings("SELECT " + line + " FROM duckdb_columns() WHERE NOT internal GROUP BY table_name ORDER BY table_name")
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644)
}

func writeQueries(db *duckdb.DB, dir, source string) error {
	texts, err := db.Strings("SELECT query FROM " + source + " ORDER BY query_nr")
	if err != nil {
		return err
	}
	dir = filepath.Join(dir, "_queries")
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	for i, text := range texts {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("q%02d.sql", i+1)), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
