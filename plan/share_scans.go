package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

const (
	// minSharedBytes is the table below which another scan costs less than another stage.
	minSharedBytes = 1 << 20
	// keptCost is what keeping a byte and reading it back costs, in bytes scanned.
	keptCost = 3
	// keptShare is the part of the memory that one table's kept rows may take.
	keptShare = 0.25
)

// tableUse is a scan, and the filter just above it or nil.
type tableUse struct {
	scan      *logical.Scan
	condition *expr.Expr
}

// shareScans reads a table once for all its scans, where the rows and columns that they need are cheaper
// to keep than to parse again, and are not in the cache. It leaves the scans in the tree, for their
// estimates, and notes in planner.sharedScans what the cut reads in their place.
func shareScans(p *planner) {
	uses := map[string][]tableUse{}
	var tables []string
	used := setOf(p.main.Columns...)
	add := func(use tableUse) {
		id := use.scan.Table.ID
		if use.scan.Table.Bytes >= minSharedBytes {
			uses[id] = append(uses[id], use)
			if len(uses[id]) == 2 {
				tables = append(tables, id)
			}
		}
	}
	findWholeScans(p.main.Root, false, add)
	for _, shared := range p.shared() {
		findWholeScans(shared.Root, false, add)
		used.add(shared.Columns...)
	}
	if len(tables) == 0 {
		return
	}
	p.walkAll(used.addUses)
	p.sharedScans = map[*logical.Scan]*logical.SharedScan{}
	for _, id := range tables {
		p.shareTable(uses[id], used)
	}
}

// findWholeScans finds the scans that no limit can stop early.
func findWholeScans(n logical.Node, limited bool, found func(tableUse)) {
	switch n := n.(type) {
	case *logical.Scan:
		if !limited {
			found(tableUse{scan: n})
		}
	case *logical.Filter:
		if scan, ok := n.Input.(*logical.Scan); ok && !limited {
			found(tableUse{scan, n.Condition})
			return
		}
	case *logical.Limit:
		limited = true
	case *logical.Aggregate, *logical.Sort, *logical.Window, *logical.AsOfJoin:
		limited = false
	}
	for _, input := range n.Inputs() {
		findWholeScans(*input, limited, found)
	}
}

func (p *planner) shareTable(uses []tableUse, used columnSet) {
	table := uses[0].scan.Table
	if !all(uses, func(use tableUse) bool { return slices.Equal(use.scan.Table.Paths(), table.Paths()) }) {
		return
	}
	// Each scan numbers the paths that it reads in its own way.
	hasPaths := func(use tableUse) bool { return use.scan.Table.HasPaths() }
	if slices.ContainsFunc(uses, hasPaths) {
		return
	}
	merged := &logical.Scan{Table: table.WithRanges(nil)}
	shared := &logical.Shared{Name: table.Name}
	var wanted []*expr.Expr
	sources := renaming{}
	for _, use := range uses {
		for i, position := range use.scan.Positions {
			id := use.scan.IDs[i]
			if !slices.Contains(merged.Positions, position) {
				merged.Positions = append(merged.Positions, position)
				merged.IDs = append(merged.IDs, p.newColumnLike(id))
			}
			sources[id] = merged.IDs[slices.Index(merged.Positions, position)]
			if used.has(id) && !slices.Contains(shared.Columns, sources[id]) {
				shared.Columns = append(shared.Columns, sources[id])
			}
		}
		wanted = append(wanted, sources.expression(safePart(use.condition)))
	}
	if p.Catalog != nil && p.Catalog.IsCached(table, merged.Positions) {
		return
	}
	shared.Root = merged
	if !slices.Contains(wanted, nil) {
		shared.Root = filter(merged, normalize(expr.NewOr(wanted...))...)
	}
	kept := p.estimator.rows(shared.Root) * (p.estimator.rowSize(shared.Columns) - emptyRowSize)
	if kept > float64(p.Memory)*keptShare || kept*keptCost > float64(len(uses)-1)*float64(table.Bytes) {
		return
	}
	for _, use := range uses {
		reader := &logical.SharedScan{Shared: shared, IDs: make([]expr.ColumnID, len(shared.Columns))}
		for _, id := range use.scan.IDs {
			if i := slices.Index(shared.Columns, sources[id]); i >= 0 {
				reader.IDs[i] = id
			}
		}
		p.sharedScans[use.scan] = reader
	}
}
