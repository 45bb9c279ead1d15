// Duck is the benchmark's peer: DuckDB with default settings behind the part of
// mrsql's command line that the benchmark uses.
//
//	duck [-d DIR | -database FILE] [-o FILE] [-f FILE | SQL]
//
// Each query's result is written as CSV by DuckDB's own writer.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"

	"mrsql/bench/internal/duckdb"
)

var (
	// statement matches up to a semicolon that is outside quotes and comments.
	statement = regexp.MustCompile(`(?s)(?:'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|[^;])+`)
	// query matches the statements that COPY can wrap.
	query = regexp.MustCompile(`(?is)^(?:\s|--[^\n]*\n|/\*.*?\*/)*(?:\(|(?:select|with|from|values|describe|summarize|show)\b)`)
	blank = regexp.MustCompile(`^(?:\s|--[^\n]*)*$`)
)

func main() {
	dir := flag.String("d", ".", "the folder of the tables")
	database := flag.String("database", "", "a database file that has the tables")
	file := flag.String("f", "", "read the statements from this file")
	output := flag.String("o", "", "write the result to this file, not to standard output")
	flag.Parse()
	if err := run(*dir, *database, *file, *output); err != nil {
		fmt.Fprintln(os.Stderr, "duck:", err)
		os.Exit(1)
	}
}

func run(dir, database, file, output string) error {
	script, err := readScript(file)
	if err != nil {
		return err
	}
	if err := os.Chdir(dir); err != nil {
		return err
	}
	// The database is left open: freeing it would only add to the peer's time.
	db, err := open(database)
	if err != nil {
		return err
	}
	for _, text := range statement.FindAllString(script, -1) {
		switch {
		case query.MatchString(text) && output == "":
			// Not to /dev/stdout: DuckDB would truncate it where it is a file.
			err = db.StreamCSV(text, func(csv io.Reader) error {
				_, err := io.Copy(os.Stdout, csv)
				return err
			})
		case query.MatchString(text):
			err = db.WriteCSV(text, output)
		case !blank.MatchString(text):
			_, err = db.Exec(text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func open(database string) (*duckdb.DB, error) {
	if database != "" {
		return duckdb.OpenFile(database)
	}
	return duckdb.Open(".")
}

func readScript(file string) (string, error) {
	if file != "" {
		script, err := os.ReadFile(file)
		return string(script), err
	}
	if flag.NArg() != 1 {
		return "", errors.New("usage: duck [-d DIR | -database FILE] [-o FILE] [-f FILE | SQL]")
	}
	return flag.Arg(0), nil
}
