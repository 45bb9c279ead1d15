// Package duckdb runs SQL in DuckDB with its default settings. As in mrsql, a
// table that was not created is the file of that name in a folder.
package duckdb

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	driver "github.com/duckdb/duckdb-go/v2"
)

// readers lists the file endings that make a table, with DuckDB's function for each.
var readers = []struct{ ending, function string }{
	{".csv", "read_csv"},
	{".csv.gz", "read_csv"},
	{".jsonl", "read_json"},
	{".parquet", "read_parquet"},
}

// DB is one connection to a database in memory.
type DB struct {
	*sql.DB
}

// Open starts an empty database that finds other tables as files in dir.
//
// They are found by a replacement scan, not by views: creating a view would
// make DuckDB sniff each file once more than a user's query does.
func Open(dir string) (*DB, error) {
	connector, err := driver.NewConnector("?autoinstall_known_extensions=false", nil)
	if err != nil {
		return nil, err
	}
	driver.RegisterReplacementScan(connector, func(table string) (string, []any, error) {
		for _, reader := range readers {
			path := filepath.Join(dir, strings.ToLower(table)+reader.ending)
			if _, err := os.Stat(path); err == nil {
				return reader.function, []any{path}, nil
			}
		}
		return "", nil, fmt.Errorf("no table or file named %s in %s", table, dir)
	})
	return connect(connector), nil
}

// OpenFile opens a database file of DuckDB's own, for reading.
func OpenFile(path string) (*DB, error) {
	connector, err := driver.NewConnector(path+"?access_mode=read_only&autoinstall_known_extensions=false", nil)
	if err != nil {
		return nil, err
	}
	return connect(connector), nil
}

func connect(connector *driver.Connector) *DB {
	db := sql.OpenDB(connector)
	db.SetMaxOpenConns(1)
	return &DB{db}
}

// WriteCSV has DuckDB itself write the result of a query to path, with a header.
func (db *DB) WriteCSV(query, path string) error {
	_, err := db.Exec(fmt.Sprintf("COPY (%s\n) TO %s (FORMAT csv, HEADER)", query, Quote(path)))
	return err
}

// StreamCSV hands the CSV of a query's result to read while DuckDB writes it.
func (db *DB) StreamCSV(query string, read func(io.Reader) error) error {
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	done := make(chan error)
	go func() { done <- errors.Join(read(r), r.Close()) }()
	err = db.WriteCSV(query, fmt.Sprintf("/dev/fd/%d", w.Fd()))
	return errors.Join(err, w.Close(), <-done)
}

// Strings returns the first column of a query's result.
func (db *DB) Strings(query string, args ...any) ([]string, error) {
	var list driver.Composite[[]string]
	err := db.QueryRow("SELECT coalesce(list(v::VARCHAR), []) FROM ("+query+") AS result(v)", args...).Scan(&list)
	return list.Get(), err
}

// Quote spells text as an SQL literal.
func Quote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}
