package plan

import (
	"mrsql/internal/expr"
	"mrsql/sql/tree"
)

// inlineShared puts a WITH query or a view in the place of its use, unless it is used several times
// and is worth computing once.
func inlineShared(p *planner) {
	uses := map[*tree.Shared]int{}
	p.walkAll(func(n tree.Node) {
		if scan, ok := n.(*tree.SharedScan); ok {
			uses[scan.Shared]++
		}
	})
	if len(uses) == 0 {
		return
	}
	everyNode(func(p *planner, n tree.Node) tree.Node {
		scan, ok := n.(*tree.SharedScan)
		if !ok {
			return n
		}
		root, columns := scan.Shared.Root, scan.Shared.Columns
		if uses[scan.Shared] > 1 {
			if !isBareTable(root) && canShare(root) {
				return n
			}
			var fresh renaming
			root, fresh = p.clone(root)
			columns = fresh.columns(columns)
		}
		if name := p.hints.nameOf(scan); name != "" {
			aliasTables(root, name)
		}
		return project(root, p.aliases(scan.IDs, columns)...)
	})(p)
}

// canShare reports whether a subtree gives the same rows wherever it is used.
func canShare(root tree.Node) bool { return freeColumns(root).empty() && !readsLoop(root) }

// isBareTable reports whether keeping a subtree's rows would amount to copying a table.
func isBareTable(n tree.Node) bool {
	for {
		project, ok := n.(*tree.Project)
		if !ok || anyExpression(n, (*expr.Expr).Volatile) {
			_, ok := n.(*tree.Scan)
			return ok
		}
		n = project.Input
	}
}

// aliasTables lets a hint that named a subtree name the tables in it.
func aliasTables(root tree.Node, alias string) {
	walk(root, func(n tree.Node) {
		switch n := n.(type) {
		case *tree.Scan:
			n.Alias = alias
		case *tree.SharedScan:
			n.Alias = alias
		}
	})
}
