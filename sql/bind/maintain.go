package bind

import (
	"mrsql/catalog"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
)

func (b *binder) optimize(node *syntax.Optimize) (*logical.Optimize, error) {
	table := b.maintained("OPTIMIZE", node.Table)
	return &logical.Optimize{Table: table}, b.err
}

func (b *binder) vacuum(node *syntax.Vacuum) (*logical.Vacuum, error) {
	table := b.maintained("VACUUM", node.Table)
	return &logical.Vacuum{Table: table, Retain: node.Retain, DryRun: node.DryRun}, b.err
}

// maintained returns the Delta table that a statement looks after.
func (b *binder) maintained(verb string, target syntax.Table) *catalog.Table {
	scan, isTable := b.from(target, nil).node.(*logical.Scan)
	switch {
	case !isTable || scan.Table.Delta == nil:
		b.failf(target.Pos(), "%s looks after a Delta table, which this is not; COPY … (FORMAT delta) makes one", verb)
	case scan.Table.Delta.Pinned:
		b.failf(target.Pos(), "%s looks after a table as it is now, and this is one of its versions", verb)
	default:
		return scan.Table
	}
	return nil
}
