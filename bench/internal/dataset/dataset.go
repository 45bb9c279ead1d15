// Package dataset generates the benchmark's tables as files. Each data set is
// one folder under a root; it is generated once and then reused.
//
// What is not a table has a name that starts with "_", which mrsql passes over:
// _queries holds query texts, and _duckdb.sql gives DuckDB the exact types.
package dataset

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"mrsql/bench/internal/duckdb"
)

const typesFile = "_duckdb.sql"

// ensure returns the folder root/name, which fill writes if it is not there.
// The folder gets its name only when complete.
func ensure(root, name string, fill func(db *duckdb.DB, dir string) error) (string, error) {
	dir := filepath.Join(root, name)
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	log.Printf("generating %s", dir)
	if err := os.MkdirAll(root, 0o755); err != nil {
		return "", err
	}
	partial, err := os.MkdirTemp(root, "."+name+"-")
	if err != nil {
		return "", err
	}
	db, err := duckdb.Open(partial)
	if err == nil {
		err = errors.Join(fill(db, partial), db.Close())
	}
	if err == nil {
		err = os.Rename(partial, dir)
	}
	return dir, errors.Join(err, os.RemoveAll(partial))
}

// OpenReference returns a DuckDB whose answers on a data set are the ones to
// expect of mrsql: decimals are exact, and division by zero gives NULL.
func OpenReference(dir string) (*duckdb.DB, error) {
	types, err := os.ReadFile(filepath.Join(dir, typesFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	db, err := duckdb.Open(dir)
	if err != nil {
		return nil, err
	}
	// The memory limit keeps a large answer from pushing the tables out of the page cache.
	spills := filepath.Join(dir, fmt.Sprint("_spills-", os.Getpid()))
	_, err = db.Exec(fmt.Sprintf(`SET error_on_division_by_zero = false; SET ieee_floating_point_ops = false;
		SET memory_limit = '4GB'; SET temp_directory = %s; SET file_search_path = %s; %s`,
		duckdb.Quote(spills), duckdb.Quote(dir), types))
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}
