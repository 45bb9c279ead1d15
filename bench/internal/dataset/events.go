package dataset

import (
	"fmt"

	"mrsql/bench/internal/duckdb"
)

const events = `SELECT
	i AS id,
	TIMESTAMP '2024-03-01' + to_seconds(i) AS happened,
	['view', 'view', 'cart', 'purchase', 'refund'][1 + pick(i, 1, 5)] AS kind,
	{
		'actor': {
			'id': pick(i, 2, 500000),
			'name': 'user' || pick(i, 2, 500000),
			'home': {'country': ['DE', 'JP', 'US', 'BR', 'IN', 'NG'][1 + pick(i, 3, 6)], 'city': 'city ' || pick(i, 4, 900)}
		},
		'device': {
			'system': ['linux', 'ios', 'android', 'windows'][1 + pick(i, 5, 4)],
			'screen': {'width': 320 * (1 + pick(i, 6, 8)), 'height': 240 * (1 + pick(i, 7, 6))}
		},
		'referrer': CASE WHEN pick(i, 8, 3) > 0 THEN '/shop/' || pick(i, 9, 5000) END
	} AS payload,
	list_transform(range(pick(i, 10, 7)), lambda n: {
		'sku': 'sku-' || pick(i * 7 + n, 11, 100000),
		'category': 'aisle ' || pick(i * 7 + n, 12, 40),
		'quantity': 1 + pick(i * 7 + n, 13, 5),
		'cents': 99 + pick(i * 7 + n, 14, 20000)
	}) AS items
FROM range(%d) AS numbers(i)`

// Events returns the folder of a log with three levels of structs and a list of structs, as "jsonl" or "parquet".
func Events(root string, rows int, ending string) (string, error) {
	options := map[string]string{"jsonl": "FORMAT json", "parquet": "FORMAT parquet"}
	return ensure(root, fmt.Sprintf("events-%d-%s", rows, ending), func(db *duckdb.DB, dir string) error {
		return export(db, dir, file{"events." + ending, fmt.Sprintf(events, rows), options[ending]})
	})
}
