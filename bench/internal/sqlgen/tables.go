package sqlgen

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// A kind is a type of value. Its letter stands for such a value in templates.
type kind byte

const (
	integer   kind = 'i'
	decimal   kind = 'd'
	double    kind = 'f'
	text      kind = 's'
	date      kind = 'D'
	timestamp kind = 'T'
	boolean   kind = 'b'
)

var (
	numbers = []kind{integer, integer, decimal, double}
	// kinds repeats those that should come up more often.
	kinds     = []kind{integer, integer, integer, decimal, double, text, text, date, timestamp, boolean}
	typeNames = map[kind]string{
		integer: "BIGINT", decimal: "DECIMAL(8, 2)", double: "DOUBLE", text: "VARCHAR",
		date: "DATE", timestamp: "TIMESTAMP", boolean: "BOOLEAN",
	}
)

type column struct {
	name string
	kind kind
}

// TableNames lists the tables. They have the same columns.
var TableNames = []string{"t1", "t2", "t3", "t4"}

// The first column is unique and never NULL.
var tableColumns = []column{
	{"id", integer}, {"k", integer}, {"n", integer}, {"d", decimal}, {"f", double},
	{"s", text}, {"dt", date}, {"ts", timestamp}, {"b", boolean},
}

// Few values of each kind, so that joins match and groups form.
var values = map[kind][]string{
	integer: {"0", "1", "1", "2", "2", "3", "4", "5", "7", "12", "-1", "-3", "-20"},
	decimal: {"0.00", "1.00", "2.00", "3.00", "0.50", "1.25", "2.50", "12.75", "-1.00", "-2.50"},
	double:  {"0.0", "1.0", "2.0", "3.0", "0.5", "1.25", "2.5", "0.125", "-1.0", "-3.5"},
	text: {
		"", "a", "a", "A", "ab", "abc", "b", "Ba", "a b", " a ", "a,b", "it's", `say "hi"`, "two\nlines", "50%", "a_c",
		"12", "-3", "007", "né", "日本語", "a rather long text with a common start, 1", "a rather long text with a common start, 2",
	},
	date: {"1969-12-31", "1999-12-31", "2000-02-29", "2023-01-01", "2024-01-31", "2024-02-29", "2024-03-01", "2024-12-30"},
	timestamp: {
		"1969-12-31 23:59:59", "2000-02-29 12:00:00", "2024-01-31 00:00:00", "2024-01-31 08:15:00",
		"2024-02-29 23:59:59.5", "2024-03-01 00:00:00", "2024-12-30 17:45:30.123456",
	},
	boolean: {"true", "false"},
}

// Catalog declares the tables, in SQL that both mrsql and DuckDB take.
func Catalog() string {
	var declared []string
	for _, c := range tableColumns {
		declared = append(declared, c.name+" "+typeNames[c.kind])
	}
	var catalog strings.Builder
	for _, name := range TableNames {
		fmt.Fprintf(&catalog, "CREATE TABLE %s (%s);\n", name, strings.Join(declared, ", "))
	}
	return catalog.String()
}

// WriteTables writes a CSV file for each table, and mrsql.sql, into dir.
func WriteTables(dir string, seed, round uint64) error {
	r := rand.New(rand.NewPCG(seed, ^round))
	err := os.WriteFile(filepath.Join(dir, "mrsql.sql"), []byte(Catalog()), 0o644)
	sizes := []int{10 + r.IntN(20), 5 + r.IntN(15), 2 + r.IntN(10), r.IntN(4)}
	for i, name := range TableNames {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name+".csv"), tableCSV(r, sizes[i]), 0o644))
	}
	return err
}

func tableCSV(r *rand.Rand, rows int) []byte {
	csv := []byte(tableColumns[0].name)
	var nullShares []float64
	for _, c := range tableColumns[1:] {
		csv = append(csv, ","+c.name...)
		nullShares = append(nullShares, pick(r, 0, 0.1, 0.2, 0.2, 0.6))
	}
	for _, id := range r.Perm(rows) {
		csv = fmt.Appendf(csv, "\n%d", id)
		for i, c := range tableColumns[1:] {
			csv = append(csv, ',')
			if r.Float64() < nullShares[i] {
				continue
			}
			value := pick(r, values[c.kind]...)
			if c.kind == text {
				value = `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
			}
			csv = append(csv, value...)
		}
	}
	return append(csv, '\n')
}

func pick[T any](r *rand.Rand, choices ...T) T {
	return choices[r.IntN(len(choices))]
}
