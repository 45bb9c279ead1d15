package bind

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
)

// sampled binds a sample. Each row gets a draw, from 0 up to 1, and those with the lowest are kept.
func (b *binder) sampled(node *syntax.Sampled, outer *scope) relation {
	r := b.from(node.Table, outer)
	if b.err != nil {
		return noTable()
	}
	draw := b.call(node.At, "random")
	if node.Seed != nil {
		r.node, draw = b.seededDraw(node, r)
	}
	id := b.columns.Add("draw", types.Double.Type())
	r.node = &logical.Project{Input: r.node, Columns: []logical.Assignment{{ID: id, Expr: draw}}}
	byDraw := []logical.SortKey{{Column: id}}

	switch {
	case !node.Percent:
		count := b.sampleNumber(node.Size, "the size of a sample")
		r.node = &logical.Limit{Input: &logical.Sort{Input: r.node, Keys: byDraw}, Count: count}
	case node.Reservoir:
		r.node = b.exactShare(node, &logical.Sort{Input: r.node, Keys: byDraw})
	default:
		chance := b.call(node.At, "/", b.samplePercent(node), integer(100))
		r.node = &logical.Filter{Input: r.node, Condition: b.call(node.At, "<", b.columns.Ref(id), chance)}
		if node.Seed != nil { // so that a LIMIT above it is repeatable too
			r.node = &logical.Sort{Input: r.node, Keys: byDraw}
		}
	}
	return r
}

// hashRange is just above all that hash gives, also once that is rounded to a DOUBLE.
const hashRange = 1<<63 + 1<<11

// seededDraw returns a draw that depends only on the seed, on a row's values and on its number among equal rows, with the
// node that it can be computed over. No order or division of the rows changes those.
func (b *binder) seededDraw(node *syntax.Sampled, r relation) (logical.Node, *expr.Expr) {
	values := []*expr.Expr{integer(b.sampleNumber(node.Seed, "the seed of a sample"))}
	if earlier := b.drawsBelow(r.node, map[logical.Node]bool{}); earlier > 0 {
		values = append(values, integer(earlier)) // or a sample of a sample would draw the same, and keep all
	}
	number := b.numbering("row_number")
	window := &logical.Window{Calls: []logical.WindowCall{number}}
	for _, c := range r.everyColumn() {
		id := b.idOf(c)
		if c.givesWay() { // A file's name changes with the spelling of its path, so it only tells equal rows apart.
			window.OrderBy = append(window.OrderBy, logical.SortKey{Column: id})
		} else {
			values = append(values, b.columns.Ref(id))
		}
	}
	b.spend(node.At, len(values))

	digest := logical.Assignment{ID: b.columns.Add(digestName, types.Int.Type()), Expr: b.plainCall(node.At, "hash", values...)}
	window.Input = &logical.Project{Input: r.node, Columns: []logical.Assignment{digest}}
	window.PartitionBy = []expr.ColumnID{digest.ID}
	hash := b.call(node.At, "hash", b.columns.Ref(digest.ID), b.columns.Ref(number.ID))
	return window, b.call(node.At, "/", hash, expr.NewConst(types.DoubleValue(hashRange)))
}

// digestName names the hash of a row's values, by which a seeded sample partitions its rows.
const digestName = "sample digest"

// drawsBelow counts the seeded samples that rows come from.
func (b *binder) drawsBelow(rows logical.Node, seen map[logical.Node]bool) (count int64) {
	if seen[rows] {
		return 0
	}
	seen[rows] = true
	switch node := rows.(type) {
	case *logical.SharedScan:
		return b.drawsBelow(node.Shared.Root, seen)
	case *logical.Window:
		if len(node.PartitionBy) == 1 && b.columns.Fields[node.PartitionBy[0]].Name == digestName {
			count++
		}
	}
	for _, input := range rows.Inputs() {
		count += b.drawsBelow(*input, seen)
	}
	return count
}

// everyColumn returns each column that a name can reach, once.
func (r relation) everyColumn() []*column {
	columns := slices.Clone(r.columns.all)
	for _, t := range r.tables {
		columns = append(columns, t.columns.all...)
	}
	seen := map[*column]bool{}
	return slices.DeleteFunc(columns, func(c *column) bool {
		repeated := seen[c]
		seen[c] = true
		return repeated
	})
}

// exactShare keeps the sample's percentage of the rows, from the first, to the nearest row.
func (b *binder) exactShare(node *syntax.Sampled, rows logical.Node) logical.Node {
	number, total := b.numbering("row_number"), b.rowCount()
	window := &logical.Window{Input: rows, Calls: []logical.WindowCall{number, total}}
	share := b.call(node.At, "round", b.percentOf(node.At, b.samplePercent(node), total.ID))
	return b.upTo(node.At, window, number.ID, 0, share)
}

func (b *binder) sampleNumber(node syntax.Expr, what string) int64 {
	n := b.count(node, what)
	if n < 0 {
		b.failf(node.Pos(), "%s cannot be NULL", what)
	}
	return n
}

func (b *binder) samplePercent(node *syntax.Sampled) *expr.Expr {
	percent := b.evaluated(node.At, b.cast(node.At, b.literal(node.Size), types.Double.Type()))
	if !isPercentage(percent) {
		return b.failf(node.At, "the percentage of a sample must be from 0 to 100")
	}
	return expr.NewConst(percent)
}
