package plan

import (
	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// inlineShared puts a WITH query or a view in the place of its use, unless it is used several times
// and is worth computing once.
func inlineShared(p *planner) {
	uses := map[*logical.Shared]int{}
	p.walkAll(func(n logical.Node) {
		if scan, ok := n.(*logical.SharedScan); ok {
			uses[scan.Shared]++
		}
	})
	if len(uses) == 0 {
		return
	}
	everyNode(func(p *planner, n logical.Node) logical.Node {
		scan, ok := n.(*logical.SharedScan)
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
func canShare(root logical.Node) bool { return freeColumns(root).empty() && !readsLoop(root) }

// isBareTable reports whether keeping a subtree's rows would amount to copying a table.
func isBareTable(n logical.Node) bool {
	for {
		project, ok := n.(*logical.Project)
		if !ok || anyExpression(n, (*expr.Expr).Volatile) {
			_, ok := n.(*logical.Scan)
			return ok
		}
		n = project.Input
	}
}

// aliasTables lets a hint that named a subtree name the tables in it.
func aliasTables(root logical.Node, alias string) {
	walk(root, func(n logical.Node) {
		switch n := n.(type) {
		case *logical.Scan:
			n.Alias = alias
		case *logical.SharedScan:
			n.Alias = alias
		}
	})
}
