package plan

import (
	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// trustReadings spares scans the check of a reading whose values the query never asks for. A column that is only
// printed, grouped or joined is the same text whatever its later rows hold.
func trustReadings(p *planner) {
	var scans []*logical.Scan
	p.walkAll(func(n logical.Node) {
		if scan, ok := n.(*logical.Scan); ok && scan.Table.GuessesReadings() {
			scans = append(scans, scan)
		}
	})
	if len(scans) == 0 {
		return
	}

	used := usedReadings{}
	p.walkAll(parts{expression: func(e **expr.Expr) { used.addCasts(*e) }}.visit)
	if p.Taken == 0 { // The writer keeps types, as a temporary table does.
		for _, t := range p.columns.Types(p.main.Columns) {
			used.add(t)
		}
	}

	for _, scan := range scans {
		scan.Table = scan.Table.WithColumns()
		for i := range scan.Table.Columns {
			if column := &scan.Table.Columns[i]; column.StaysText() && !used[column.Type] {
				column.Guessed = false
			}
		}
	}
}

// usedReadings is a set of texts with readings. Such a type names its column, so it tells where a value came from.
type usedReadings map[types.Type]bool

// add adds the readings at any depth of t.
func (used usedReadings) add(t types.Type) {
	if t.HasReading() {
		used[t] = true
		return
	}
	t.MapParts(func(part types.Type) types.Type {
		used.add(part)
		return part
	})
}

// addCasts adds the readings that e casts to anything but plain text. e may be nil.
func (used usedReadings) addCasts(e *expr.Expr) {
	if e == nil {
		return
	}
	if (e.Op == expr.Cast || e.Op == expr.TryCast) && e.Type != types.Text.Type() {
		used.add(e.Args[0].Type)
	}
	for _, arg := range e.Args {
		used.addCasts(arg)
	}
	if e.Lambda != nil {
		used.addCasts(e.Lambda.Body)
		used.addCasts(e.Lambda.Where)
	}
}
