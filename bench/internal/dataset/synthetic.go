package dataset

import (
	"fmt"
	"path/filepath"
	"strings"

	"mrsql/bench/internal/duckdb"
)

// pick(i, salt, n) is a repeatable pseudo-random number below n.
const pickMacro = "CREATE MACRO pick(i, salt, n) AS (hash(hash(i) // 7 + salt * 1000003) % n)::BIGINT"

const accessLog = `SELECT
	i AS request_id,
	TIMESTAMP '2024-03-01' + to_milliseconds(i * 800 + pick(i, 1, 800)) AS ts,
	concat_ws('.', 10, pick(i, 2, 16), pick(i, 3, 256), pick(i, 4, 256)) AS client,
	CASE WHEN pick(i, 5, 10) > 0 THEN 'user' || pick(i, 6, 200000) END AS account,
	's-' || md5(pick(i, 7, 6000000)::VARCHAR)[:16] AS session_key,
	['GET', 'GET', 'GET', 'GET', 'POST', 'POST', 'PUT', 'DELETE'][1 + pick(i, 8, 8)] AS verb,
	'/' || ['shop', 'api/v2', 'static', 'help', 'checkout'][1 + pick(i, 9, 5)] || '/' || pick(i, 10, 5000) AS url,
	[200, 200, 200, 200, 200, 200, 301, 304, 404, 500][1 + pick(i, 11, 10)] AS status,
	CASE WHEN pick(i, 12, 20) > 0 THEN pick(i, 13, 500000) END AS bytes_sent,
	CASE WHEN pick(i, 14, 50) > 0 THEN exp(pick(i, 15, 7000000) / 1e6) END AS latency_ms,
	['Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko)', 'curl/8.5.0',
		'Mozilla/5.0 (iPhone; CPU iPhone OS 17_4, like Mac OS X)', 'Crawler "nightly", v3'][1 + pick(i, 16, 4)] AS browser,
	CASE pick(i, 17, 12)
		WHEN 0 THEN 'upstream "cart-' || pick(i, 18, 40) || '" timed out, retrying'
		WHEN 1 THEN 'cache miss, fetched from origin'
		WHEN 2 THEN 'panic in handler:' || chr(13) || chr(10) || '  at line ' || pick(i, 19, 900)
		WHEN 3 THEN 'Zahlung für Bestellung ' || pick(i, 20, 100000) || ' bestätigt'
	END AS message
FROM range(3000000) AS numbers(i)`

// Workloads returns the folder of two tables unlike TPC-H's: requests, a log with
// quoted text, CRLF, timestamps, floats and NULLs; and wide, of 200 columns.
func Workloads(root string) (string, error) {
	return ensure(root, "workloads", func(db *duckdb.DB, dir string) error {
		return export(db, dir,
			file{"requests.csv", accessLog, `HEADER, NEW_LINE '\r\n'`},
			file{"wide.csv", wideTable(200), "HEADER"})
	})
}

func wideTable(width int) string {
	kinds := []string{
		"pick(i, %d, 100000)",
		"(pick(i, %d, 1000000) * 0.01)::DECIMAL(9, 2)",
		"'tag' || pick(i, %d, 50)",
		"nullif(pick(i, %d, 10), 0)",
		"DATE '2020-01-01' + pick(i, %d, 1500)::INTEGER",
	}
	columns := make([]string, width)
	for i := range columns {
		columns[i] = fmt.Sprintf(kinds[i%len(kinds)]+" AS f%[1]d", i)
	}
	return "SELECT " + strings.Join(columns, ", ") + " FROM range(300000) AS numbers(i)"
}

// Skewed returns the folder of events, 6 M rows of which 90% share one key, and
// of owners, which has one row for each key.
func Skewed(root string) (string, error) {
	return ensure(root, "skewed", func(db *duckdb.DB, dir string) error {
		return export(db, dir,
			file{"events.csv", `SELECT i AS id, if(i % 10 = 0, 1 + i // 10, 0) AS k, pick(i, 1, 1000000) AS v,
				md5(i::VARCHAR)[:20] AS payload FROM range(6000000) AS numbers(i)`, "HEADER"},
			file{"owners.csv", "SELECT i AS k, 'owner ' || i AS label FROM range(600001) AS numbers(i)", "HEADER"})
	})
}

// Staff returns the folder of emp, of 14 rows, and dept, of 4.
func Staff(root string) (string, error) {
	return ensure(root, "staff", func(db *duckdb.DB, dir string) error {
		return export(db, dir,
			file{"emp.csv", `SELECT 7000 + i AS empno, 'Clerk ' || i AS ename, 800 + pick(i, 1, 4000) AS sal,
				10 + i % 3 * 10 AS deptno FROM range(14) AS numbers(i)`, "HEADER"},
			file{"dept.csv", "SELECT 10 + i * 10 AS deptno, 'Office ' || i AS dname FROM range(4) AS numbers(i)", "HEADER"})
	})
}

// Reformatted returns a folder that holds TPC-H's lineitem as "csv.gz", "jsonl" or "parquet".
func Reformatted(root string, scale float64, ending string) (string, error) {
	source, err := TPCH(root, scale)
	if err != nil {
		return "", err
	}
	options := map[string]string{"csv.gz": "HEADER, COMPRESSION gzip", "jsonl": "FORMAT json", "parquet": "FORMAT parquet"}
	return ensure(root, fmt.Sprintf("lineitem-%g-%s", scale, ending), func(_ *duckdb.DB, dir string) error {
		db, err := OpenReference(source)
		if err != nil {
			return err
		}
		defer db.Close()
		return export(db, dir, file{"lineitem." + ending, "FROM lineitem", options[ending]})
	})
}

// A file is a query's result, written with options of DuckDB's COPY.
type file struct{ name, query, options string }

func export(db *duckdb.DB, dir string, files ...file) error {
	if _, err := db.Exec(pickMacro); err != nil {
		return err
	}
	for _, f := range files {
		path := duckdb.Quote(filepath.Join(dir, f.name))
		if _, err := db.Exec(fmt.Sprintf("COPY (%s) TO %s (%s)", f.query, path, f.options)); err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
	}
	return nil
}
