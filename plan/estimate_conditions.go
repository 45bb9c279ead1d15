package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// The shares of rows assumed where nothing is known.
const (
	unknownSelectivity = 0.3
	// minUnmatched is for an anti join, which is seldom written where every row has a match.
	minUnmatched = 0.1
)

// selectivity estimates the share of rows for which a condition, which may be nil, is true.
func (e *estimator) selectivity(condition *expr.Expr) float64 {
	if condition == nil {
		return 1
	}
	if share, ok := e.measure(condition); ok {
		return share
	}
	switch condition.Op {
	case expr.And:
		share := 1.0
		for _, arg := range condition.Args {
			share *= e.selectivity(arg)
		}
		return share
	case expr.Or:
		missed := 1.0
		for _, arg := range condition.Args {
			missed *= 1 - e.selectivity(arg)
		}
		return 1 - missed
	}
	return e.guess(condition)
}

func (e *estimator) guess(condition *expr.Expr) float64 {
	column, ok := comparedWithConstants(condition)
	switch {
	case isCall(condition, "is not null"), isCall(condition, "<>"):
		return 0.9
	case isCall(condition, "not"):
		return max(1-e.selectivity(condition.Args[0]), minUnmatched)
	case ok && (condition.Op == expr.In || condition.Name == "="):
		return min(float64(len(condition.Args)-1)/min(e.stats[column].domain(), 100), 1)
	}
	return unknownSelectivity
}

// measure tries a condition on the sample of the one table whose columns it uses, if there is one.
func (e *estimator) measure(condition *expr.Expr) (float64, bool) {
	if share, ok := e.sampled[condition]; ok {
		return share, true
	}
	scan := e.scanOf(condition)
	if scan == nil {
		return 0, false
	}
	batch, ids := e.sample(scan, condition)
	if batch == nil || batch.Len == 0 {
		return 0, false
	}
	rows, err := selectRows(condition, ids, []*vector.Batch{batch})
	if err != nil {
		return 0, false
	}
	// What the sample lacks is rare, and not absent.
	e.sampled[condition] = max(float64(len(rows)), 0.5) / float64(batch.Len)
	return e.sampled[condition], true
}

// keyStats describes the two sides of a join's key.
type keyStats struct{ left, right *columnStats }

func (e *estimator) keyStats(keys []joinKey, left, right float64) []keyStats {
	stats := make([]keyStats, len(keys))
	for i, key := range keys {
		stats[i] = keyStats{e.statsOf(key.left, left), e.statsOf(key.right, right)}
	}
	return stats
}

func (e *estimator) countJoin(join *logical.Join) float64 {
	left, right := e.rows(join.Left), e.rows(join.Right)
	keys, rest := splitCondition(expr.NewAnd(join.Condition, join.Test), outputs(join.Right))
	return joinRows(join.Kind, left, right, e.keyStats(keys, left, right), e.selectivity(expr.NewAnd(rest...)))
}

// joinRows estimates the rows of a join whose other conjuncts have a given selectivity.
func joinRows(kind logical.JoinKind, left, right float64, keys []keyStats, selectivity float64) float64 {
	values := keyValues(left, right, keys)
	pairs := left * right / values * selectivity
	switch kind {
	case logical.Left:
		return max(pairs, left)
	case logical.Full:
		return max(pairs, left, right)
	case logical.Single, logical.Mark:
		return left
	case logical.Semi:
		return left * matchedShare(right, values, keys) * selectivity
	case logical.Anti:
		return left * max(1-matchedShare(right, values, keys)*selectivity, minUnmatched)
	}
	return pairs
}

// matchedShare estimates the share of left rows whose keys occur on the right.
func matchedShare(right, values float64, keys []keyStats) float64 {
	present := 1.0
	for _, key := range keys {
		present *= key.right.distinctIn(right)
	}
	return min(min(present, right)/values, 1)
}

// keyValues estimates how many values the keys range over: a pair of rows matches once in so many.
// Several keys between the same two tables are taken for one key of the smaller.
func keyValues(left, right float64, keys []keyStats) float64 {
	values := 1.0
	for i, key := range keys {
		sameTables := func(other keyStats) bool {
			return other.left.origin == key.left.origin && other.right.origin == key.right.origin
		}
		if slices.ContainsFunc(keys[:i], sameTables) {
			continue
		}
		product, largest := 1.0, 1.0
		for _, other := range keys[i:] {
			if sameTables(other) {
				n := other.values(left, right)
				product, largest = product*n, max(largest, n)
			}
		}
		values *= max(largest, min(product, key.left.rows, key.right.rows))
	}
	return values
}

// values takes the smaller domain to lie within the larger, and filters to choose among the values
// that both have.
func (k keyStats) values(left, right float64) float64 {
	l, r := k.left.domain(), k.right.domain()
	return max(min(l, r), min(l, left), min(r, right))
}
