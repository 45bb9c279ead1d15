package plan

import (
	"cmp"
	"fmt"
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/memory"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// maxCopiedChains is the most branches of a UNION ALL that each get their own copy of a join.
const maxCopiedChains = 8

// mirrored gives the kind of a join whose sides have changed places, for those that have one.
var mirrored = map[logical.JoinKind]logical.JoinKind{
	logical.Inner: logical.Inner,
	logical.Full:  logical.Full,
	logical.Left:  logical.Right,
	logical.Semi:  logical.RightSemi,
	logical.Anti:  logical.RightAnti,
}

// cutFiltered returns the flow of a filter's input. Risky conjuncts stay above an inner join, but may still bound it.
func (c *cutter) cutFiltered(n *logical.Filter, needed columnSet) flow {
	join, ok := n.Input.(*logical.Join)
	if !ok || join.Kind != logical.Inner || c.body != nil && !readsLoop(join) {
		return c.cut(n.Input, needed)
	}
	below := slices.Clone(needed)
	below.addUses(join)
	return c.cutJoin(join, n.Condition, needed, below)
}

// cutJoin ends the build side's stages in a hashed exchange, and adds the join to the probe side's.
// later, if not nil, is the condition of a filter that follows.
func (c *cutter) cutJoin(n *logical.Join, later *expr.Expr, needed, below columnSet) flow {
	join := c.orient(*n, below)
	built := outputs(join.Right)
	operator, keys := c.joinOperator(join, built)
	operator.Bounds = findBounds(expr.NewAnd(operator.Residual, later), built)
	x := &stage.Exchange{Arrangement: stage.Hashed}
	var probeKeys, buildKeys []logical.Assignment
	for _, key := range keys {
		operator.Keys = append(operator.Keys, c.asColumn(key.left, &probeKeys))
		x.Keys = append(x.Keys, c.asColumn(key.right, &buildKeys))
	}
	carried := setOf(x.Keys...)
	carried.addSet(needed.intersect(built))
	carried.addSet(setOf(expr.NewAnd(operator.Residual, operator.Test).Columns(nil)...).intersect(built))
	x.Columns = carried.list()
	operator.Build = c.exchange(x, join.Right)
	c.cutBuildSide(join.Right, below, buildKeys, operator.Build)
	operator.ProbeRows = c.estimator.rows(join.Left)
	if len(keys) == 1 && c.Settings.BroadcastLimit == 0 {
		operator.Limit = c.ownLimit(join, keys[0], x, below)
	}
	c.chooseStrategy(operator, join, x.Bytes)

	f := c.cut(join.Left, below)
	if len(f) > maxCopiedChains || len(f) > 1 && givesBuildRows(join.Kind) {
		f = c.through(f, &stage.Exchange{}, join.Left, below)
	}
	for _, s := range f.project(probeKeys) {
		s.Operators = append(s.Operators, new(*operator))
	}
	return f
}

func (c *cutter) cutBuildSide(n logical.Node, needed columnSet, keys []logical.Assignment, output stage.ExchangeID) {
	if c.body != nil && !readsLoop(n) {
		defer c.outsideLoop()()
	}
	c.finish(c.cut(n, needed).project(keys), output)
}

// givesBuildRows reports whether a kind of join must see all its probe rows to know its last rows.
func givesBuildRows(kind logical.JoinKind) bool {
	return kind == logical.Right || kind == logical.Full || kind == logical.RightSemi || kind == logical.RightAnti
}

// orient returns a join with the side to build on the right: the one that a hint names, else the smaller.
func (c *cutter) orient(join logical.Join, used columnSet) logical.Join {
	kind, ok := mirrored[join.Kind]
	if !ok || join.Test != nil {
		return join
	}
	size := func(side logical.Node) float64 {
		return c.estimator.rows(side) * c.estimator.rowSize(outputs(side).intersect(used).list())
	}
	turn := size(join.Left) < size(join.Right)
	if kind != join.Kind {
		// Turning costs the tracking of matched build rows, and the order of the left side.
		turn = 2*size(join.Left) < size(join.Right) && c.estimator.rows(join.Right) > vector.BatchRows
	}
	if c.body != nil && readsLoop(join.Left) != readsLoop(join.Right) && !givesBuildRows(kind) {
		// The side that does not change is built once for all rounds.
		turn = readsLoop(join.Right)
	}
	if left, right := c.hints.forSide(join.Left), c.hints.forSide(join.Right); (left == stage.Broadcast) != (right == stage.Broadcast) {
		turn = left == stage.Broadcast
	}
	if turn {
		join.Kind, join.Left, join.Right = kind, join.Right, join.Left
	}
	return join
}

// joinOperator sorts a join's conditions into its keys and what the operator tests on each pair.
func (c *cutter) joinOperator(join logical.Join, built columnSet) (*stage.Join, []joinKey) {
	keys, rest := splitCondition(join.Condition, built)
	operator := &stage.Join{Kind: join.Kind, Mark: join.Mark, Test: join.Test}
	if join.Test != nil && join.Condition == nil {
		if key, ok := asKey(join.Test, built); ok && !key.nullsMatch {
			keys = []joinKey{key}
			operator.Test = nil
			operator.NullAware = true
		}
	}
	if operator.Test != nil && join.Kind == logical.Anti {
		rest = append(rest, c.coalesce(join.Test, boolean(true)))
		operator.Test = nil
	}
	operator.Residual = expr.NewAnd(rest...)
	if slices.ContainsFunc(keys, func(key joinKey) bool { return key.nullsMatch }) {
		for _, key := range keys {
			operator.NullsMatch = append(operator.NullsMatch, key.nullsMatch)
		}
	}
	return operator, keys
}

// ownLimit returns the limit on broadcasts for a join by one key, or 0 if the usual one holds.
func (c *cutter) ownLimit(join logical.Join, key joinKey, build *stage.Exchange, used columnSet) int64 {
	usual := c.Settings.Broadcastable(c.Memory)
	switch {
	case build.Bytes <= cachedTable:
		return 0
	case c.estimator.statsOf(key.right, build.Rows).isDenseIn(build.Rows):
		// Such a table needs no hashing, and beats a shuffle at any size. The usual limit does for one that is far from it.
		if build.Bytes > float64(usual)/2 && c.Memory/2 > usual {
			return c.Memory / 2
		}
	case c.missesCache(join, key, build, used):
		return min(cachedTable, usual)
	}
	return 0
}

// From `mrsql bench joins`: a table past cachedTable bytes is slower to probe at random than rows of up to
// narrowRow bytes are to shuffle within memory.
const cachedTable, narrowRow = 16 << 20, 64

// missesCache reports whether a join is such a case. A filter on either side makes it none, as a broadcast
// join's own filter then spares most probes.
func (c *cutter) missesCache(join logical.Join, key joinKey, build *stage.Exchange, used columnSet) bool {
	probe, plain := join.Left.(*logical.Scan)
	if _, whole := join.Right.(*logical.Scan); !plain || !whole {
		return false
	}
	rows := c.estimator.rows(probe)
	size := c.estimator.rowSize(outputs(probe).intersect(used).list())
	return size <= narrowRow && rows*size+build.Bytes < float64(c.Memory)/2 && c.estimator.statsOf(key.left, rows).isScattered()
}

// chooseStrategy goes by a hint, else by the setting, else by the build side's estimated size.
func (c *cutter) chooseStrategy(operator *stage.Join, join logical.Join, size float64) {
	if hinted := cmp.Or(c.hints.forSide(join.Right), c.hints.forSide(join.Left)); hinted != stage.Auto {
		operator.Strategy = hinted
		operator.Forced = true
		operator.Reason = "a hint asks for it"
		return
	}
	if c.Settings.Join != stage.Auto {
		operator.Strategy = c.Settings.Join
		operator.Forced = true
		operator.Reason = fmt.Sprintf("--join %s asks for it", c.Settings.Join)
		return
	}
	usual := c.Settings.Broadcastable(c.Memory)
	limit := operator.Broadcastable(usual)
	relation := "within"
	operator.Strategy = stage.Broadcast
	if toInteger(size) > limit {
		operator.Strategy, relation = stage.Shuffle, "over"
	}
	operator.Reason = fmt.Sprintf("the build side, about %s, is %s the broadcast limit of %s",
		memory.FormatSize(toInteger(size)), relation, memory.FormatSize(limit))
	if limit > usual {
		operator.Reason += " for dense integer keys"
	} else if limit < usual {
		operator.Reason += " for keys that come in no order"
	}
}
