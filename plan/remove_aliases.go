package plan

import "mrsql/plan/logical"

// removeAliases replaces each column that only renames another by that other, so that later rules
// see through subqueries. It must follow decorrelation: an outer join pads an alias of a free column
// with NULL, but not the column.
func removeAliases(p *planner) {
	original := renaming{}
	remove := func(b *logical.Branch) {
		b.Root = rewrite(b.Root, func(n logical.Node) logical.Node {
			original.uses(n)
			if project, ok := n.(*logical.Project); ok {
				for _, column := range project.Columns {
					if isColumn(column.Expr) {
						original[column.ID] = column.Expr.Column
					}
				}
			}
			return n
		})
		b.Columns = original.columns(b.Columns)
	}
	remove(&p.main)
	for _, shared := range p.shared() {
		remove(&shared.Branch)
	}
}
