package plan

import (
	"math"
	"slices"

	"mrsql/catalog"
	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// What is assumed where nothing is known.
const (
	listLength      = 10
	recursionRounds = 10
	// maxRows keeps the product of many tables finite.
	maxRows = 1e30
)

// estimator estimates the sizes of subtrees, from the tables' sizes and samples.
type estimator struct {
	catalog *catalog.Catalog
	columns *logical.Columns
	stats   map[expr.ColumnID]*columnStats
	counts  map[logical.Node]float64
	// scans holds the Scan that defines a column, for those that one does.
	scans map[expr.ColumnID]*logical.Scan
	// sampled holds the selectivities that were measured, by condition.
	sampled map[*expr.Expr]float64
	// blocks holds the columns of each wide scan that were sampled last.
	blocks map[*logical.Scan]map[expr.ColumnID]*vector.Vector
}

func newEstimator(c *catalog.Catalog, columns *logical.Columns) *estimator {
	return &estimator{
		catalog: c, columns: columns,
		stats: map[expr.ColumnID]*columnStats{}, counts: map[logical.Node]float64{},
		scans: map[expr.ColumnID]*logical.Scan{}, sampled: map[*expr.Expr]float64{},
		blocks: map[*logical.Scan]map[expr.ColumnID]*vector.Vector{},
	}
}

// forget drops the row counts, which a rewrite may have made stale.
func (e *estimator) forget() { clear(e.counts) }

// rows estimates how many rows a subtree gives, at least one, and describes the columns in it.
func (e *estimator) rows(n logical.Node) float64 {
	rows, ok := e.counts[n]
	if !ok {
		for _, input := range n.Inputs() {
			e.rows(*input)
		}
		rows = min(max(e.count(n), 1), maxRows)
		e.counts[n] = rows
		e.describe(n, rows)
	}
	return rows
}

func (e *estimator) count(n logical.Node) float64 {
	switch n := n.(type) {
	case *logical.Scan:
		return n.Table.Rows
	case *logical.Values:
		return float64(len(n.Rows))
	case *logical.SharedScan:
		return e.rows(n.Shared.Root)
	case *logical.WorkScan:
		return e.rows(n.Recursion.Seed.Root)
	case *seenScan:
		return e.rows(n.Recursion.Seed.Root) * recursionRounds
	case *logical.Recursion:
		return e.rows(n.Seed.Root) + e.rows(n.Step.Root)*recursionRounds
	case *logical.Filter:
		return e.rows(n.Input) * e.selectivity(n.Condition)
	case *expand:
		return e.rows(n.Input) * float64(len(n.Rows))
	case *logical.Unnest:
		return e.rows(n.Input) * generated(n.Generators[0])
	case *logical.Aggregate:
		return e.groups(n)
	case *logical.Join:
		return e.countJoin(n)
	case *logical.AsOfJoin:
		if !n.Kind.PadsLeft() {
			return e.rows(n.Left)
		}
	case *logical.Limit:
		if n.Count >= 0 {
			return min(e.rows(n.Input), float64(n.Count))
		}
	}
	total := 0.0
	for _, input := range n.Inputs() {
		total += e.rows(*input)
	}
	return total
}

func generated(g logical.Generator) float64 {
	if g.List != nil || g.Start.Type.Kind != types.Int {
		return listLength
	}
	constant := all([]*expr.Expr{g.Start, g.Stop, g.Step}, isConst)
	if !constant || g.Step.Value.Word == 0 {
		return listLength
	}

	distance := float64(g.Stop.Value.Word) - float64(g.Start.Value.Word)
	return distance/float64(g.Step.Value.Word) + 1
}

// groups estimates an aggregate's rows. Keys from one table have no more combinations than it has rows.
func (e *estimator) groups(group *logical.Aggregate) float64 {
	rows := e.rows(group.Input)
	byOrigin := map[logical.Node]float64{}
	groups := 1.0
	for _, key := range group.Keys {
		s := e.statsOf(key.Expr, rows)
		before := max(byOrigin[s.origin], 1)
		byOrigin[s.origin] = max(min(before*s.distinctIn(rows), s.rows), before)
		groups = min(groups*byOrigin[s.origin]/before, rows)
	}
	return groups
}

// describe notes what is known of the columns that a node defines.
func (e *estimator) describe(n logical.Node, rows float64) {
	switch n := n.(type) {
	case *logical.Scan:
		for _, id := range n.IDs {
			if e.scans[id] != n {
				e.scans[id], e.stats[id] = n, e.sampledStats(n, e.columns.Ref(id))
			}
		}
		return
	case *logical.SharedScan:
		for i, id := range n.IDs {
			e.scans[id] = nil
			e.stats[id] = e.stats[n.Shared.Columns[i]]
		}
		return
	}
	parts{define: func(id *expr.ColumnID) { e.stats[*id] = &columnStats{origin: n, rows: rows} }}.visit(n)
	switch n := n.(type) {
	case *logical.Project:
		e.describeComputed(n.Columns, rows)
	case *logical.Aggregate:
		e.describeComputed(n.Keys, rows)
	case *logical.SetOperation:
		for i, id := range n.IDs {
			e.stats[id].distinct = 1
			for _, branch := range n.Branches {
				e.stats[id].distinct = max(e.stats[id].distinct, e.stats[branch.Columns[i]].domain(), float64(len(n.Branches)))
			}
		}
	case *expand:
		for i, id := range n.IDs {
			e.stats[id].distinct = float64(len(n.Rows))
			if row := slices.IndexFunc(n.Rows, func(row []*expr.Expr) bool { return !isConst(row[i]) }); row >= 0 {
				e.stats[id] = e.statsOf(n.Rows[row][i], rows)
			}
		}
	}
}

func (e *estimator) describeComputed(columns []logical.Assignment, rows float64) {
	for _, column := range columns {
		e.stats[column.ID] = e.statsOf(column.Expr, rows)
	}
}

// statsOf describes an expression over some rows.
func (e *estimator) statsOf(x *expr.Expr, rows float64) *columnStats {
	if isColumn(x) {
		return e.stats[x.Column]
	}
	if scan := e.scanOf(x); scan != nil {
		return e.sampledStats(scan, x)
	}
	used := x.Columns(nil)
	if len(used) == 1 {
		return e.stats[used[0]]
	}
	s := &columnStats{rows: rows}
	if len(used) == 0 && !x.Volatile() {
		s.distinct = 1
	}
	return s
}

// scanOf returns the one Scan that defines all of an expression's columns, or nil.
func (e *estimator) scanOf(x *expr.Expr) *logical.Scan {
	used := x.Columns(nil)
	if len(used) == 0 || !all(used, func(id expr.ColumnID) bool { return e.scans[id] == e.scans[used[0]] }) {
		return nil
	}
	return e.scans[used[0]]
}

// sample returns rows of the columns of a scan that an expression uses, or nil.
func (e *estimator) sample(scan *logical.Scan, x *expr.Expr) (*vector.Batch, []expr.ColumnID) {
	if e.catalog == nil {
		return nil, nil
	}
	ids := setOf(x.Columns(nil)...).list()
	if len(ids) > 0 && len(scan.IDs) <= narrowScan && isRemote(scan.Table) {
		e.sampleInBlock(scan, ids[0]) // the table keeps what this fetches
	}
	positions := make([]int, len(ids))
	for i, id := range ids {
		positions[i] = scan.Positions[slices.Index(scan.IDs, id)]
	}
	return e.catalog.Sample(scan.Table, positions), ids
}

// Each sample of remote Parquet is a round trip. So a scan of up to narrowScan columns fetches them all with the first.
const narrowScan = 8

func isRemote(t *catalog.Table) bool { return len(t.Files) > 0 && t.Files[0].Remote }

// A sample of any columns parses all of its rows. So a scan of over wideScan columns is sampled sampledTogether at a time.
const wideScan, sampledTogether = 32, 256

// sampleInBlock returns some values of a column, or nil. It samples the column's neighbours in the scan with it.
func (e *estimator) sampleInBlock(scan *logical.Scan, id expr.ColumnID) *vector.Vector {
	if values, ok := e.blocks[scan][id]; ok {
		return values
	}
	from := slices.Index(scan.IDs, id) / sampledTogether * sampledTogether
	block := map[expr.ColumnID]*vector.Vector{}
	e.blocks[scan] = block
	var ids []expr.ColumnID
	var positions []int
	for i := from; i < min(from+sampledTogether, len(scan.IDs)); i++ {
		block[scan.IDs[i]] = nil
		if scan.Table.Columns[scan.Positions[i]].Path == nil {
			ids = append(ids, scan.IDs[i])
			positions = append(positions, scan.Positions[i])
		}
	}
	if batch := e.catalog.Sample(scan.Table, positions); batch != nil {
		for i, sampled := range ids {
			block[sampled] = batch.Columns[i]
		}
	}
	return block[id]
}

func (e *estimator) sampledStats(scan *logical.Scan, x *expr.Expr) *columnStats {
	return &columnStats{origin: scan, rows: max(scan.Table.Rows, 1), sample: func() *vector.Vector {
		if isColumn(x) && len(scan.IDs) > wideScan && e.catalog != nil {
			return e.sampleInBlock(scan, x.Column)
		}
		batch, ids := e.sample(scan, x)
		if batch == nil {
			return nil
		}
		if isColumn(x) {
			return batch.Columns[0]
		}
		program, err := expr.Compile([]*expr.Expr{x}, ids)
		if err != nil {
			return nil
		}
		values, err := program.Eval(batch)
		if err != nil {
			return nil
		}
		return values[0]
	}}
}

// rowSize estimates the bytes that a row of some columns takes in a hash table.
func (e *estimator) rowSize(ids []expr.ColumnID) float64 {
	text := 0.0
	for _, id := range ids {
		if !e.columns.Fields[id].Type.HasSpans() {
			continue
		}
		if s := e.stats[id]; s != nil {
			text += s.textWidth()
		} else {
			text += unknownTextWidth
		}
	}
	return stage.RowSize(len(ids), text)
}

// toInteger cuts an estimate to a number that can be printed.
func toInteger(size float64) int64 { return int64(math.Min(size, math.MaxInt64/2)) }
