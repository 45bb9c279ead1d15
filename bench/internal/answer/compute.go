package answer

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"mrsql/bench/internal/duckdb"
)

// tieReach is how far past a LIMIT the rows that tie with the last one are sought.
const tieReach = 20_000

var (
	finalLimit = regexp.MustCompile(`(?i)\slimit\s+(\d+)$`)
	orderBy    = regexp.MustCompile(`(?i)\border\s+by\b`)
)

// Compute asks DuckDB for the right answers to a query.
func Compute(db *duckdb.DB, q Query) (*Expected, error) {
	sql := q.Bare()
	if q.Large {
		e := &Expected{Digest: &Digest{}, SortedBy: q.SortedBy}
		return e, db.StreamCSV(sql, func(csv io.Reader) (err error) {
			*e.Digest, err = digest(csv, q.SortedBy)
			return err
		})
	}
	limit := -1
	if match := finalLimit.FindStringSubmatch(sql); match != nil {
		sql = strings.TrimSuffix(sql, match[0])
		limit, _ = strconv.Atoi(match[1])
	}
	if isOrdered(sql) {
		return computeOrdered(db, sql, limit)
	}
	rows, width, err := fetch(db, sql)
	return &Expected{Width: width, Rows: capped(len(rows), limit), Groups: [][]Row{rows}}, err
}

func capped(rows, limit int) int {
	if limit < 0 {
		return rows
	}
	return min(rows, limit)
}

// isOrdered reports whether an ORDER BY is outside all parentheses.
func isOrdered(sql string) bool {
	for _, match := range orderBy.FindAllStringIndex(sql, -1) {
		if rest := sql[match[1]:]; strings.Count(rest, "(") == strings.Count(rest, ")") {
			return true
		}
	}
	return false
}

// computeOrdered finds the tie groups without knowing the sort keys, which need
// not be in the result: it breaks ties by all columns, once upward and once
// downward. The two results hold the same rows up to each group's end, and not before.
func computeOrdered(db *duckdb.DB, sql string, limit int) (*Expected, error) {
	columns, err := db.Strings("SELECT column_name FROM (DESCRIBE " + sql + "\n)")
	if err != nil {
		return nil, err
	}
	up, _, err := fetch(db, breakTies(sql, len(columns), "ASC NULLS FIRST", limit))
	if err != nil {
		return nil, err
	}
	down, _, err := fetch(db, breakTies(sql, len(columns), "DESC NULLS LAST", limit))
	if err != nil {
		return nil, err
	}
	e := &Expected{Width: len(columns), Rows: capped(len(up), limit)}
	for at := 0; at < e.Rows; {
		size := groupSize(up[at:], down[min(at, len(down)):])
		if size == 0 {
			return nil, errors.New("two runs in DuckDB disagree, or too many rows tie at the LIMIT")
		}
		e.Groups = append(e.Groups, up[at:at+size])
		at += size
	}
	return e, nil
}

func breakTies(sql string, width int, direction string, limit int) string {
	for column := 1; column <= width; column++ {
		sql += fmt.Sprintf("\n, %d %s", column, direction)
	}
	if limit >= 0 {
		sql += fmt.Sprintf(" LIMIT %d", limit+tieReach)
	}
	return sql
}

// groupSize returns the length of the shortest prefix in which both hold the same rows, or 0.
func groupSize(up, down []Row) int {
	onlyUp, onlyDown, unmatched := bag{}, bag{}, 0
	meet := func(row Row, own, other bag) {
		if other.take(row) {
			unmatched--
			return
		}
		own.add(row)
		unmatched++
	}
	for i := range min(len(up), len(down)) {
		meet(up[i], onlyUp, onlyDown)
		meet(down[i], onlyDown, onlyUp)
		if unmatched == 0 {
			return i + 1
		}
	}
	return 0
}

func fetch(db *duckdb.DB, sql string) (rows []Row, width int, err error) {
	err = db.StreamCSV(sql, func(csv io.Reader) (err error) {
		rows, width, err = readRows(csv)
		return err
	})
	return rows, width, err
}
