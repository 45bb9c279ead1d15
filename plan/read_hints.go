package plan

import (
	"fmt"
	"slices"
	"strings"

	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// hints holds the strategy that the query asks for, by a table's lower-case alias.
type hints map[string]stage.Strategy

// readHints notes the query's hints, and tells the user of those that name no table.
func readHints(p *planner) {
	if len(p.query.Hints) == 0 {
		return
	}
	var known []string
	p.walkAll(func(n logical.Node) { known = append(known, tableNames(n)...) })
	p.hints = hints{}
	for _, hint := range p.query.Hints {
		for _, table := range hint.Tables {
			p.hints[table] = stage.Shuffle
			if hint.Broadcast {
				p.hints[table] = stage.Broadcast
			}
			if !slices.Contains(known, table) && p.Notify != nil {
				p.Notify(fmt.Sprintf("the join hint for %q is ignored: the query has no table of that name", table))
			}
		}
	}
}

// tableNames returns what a hint may call a node: its alias, then its own name.
func tableNames(n logical.Node) []string {
	switch n := n.(type) {
	case *logical.Scan:
		return []string{strings.ToLower(n.Alias), strings.ToLower(n.Table.Name)}
	case *logical.SharedScan:
		return []string{strings.ToLower(n.Alias), strings.ToLower(n.Shared.Name)}
	}
	return nil
}

// nameOf returns the name by which a hint names a node, or "".
func (h hints) nameOf(n logical.Node) string {
	for _, name := range tableNames(n) {
		if h[name] != stage.Auto {
			return name
		}
	}
	return ""
}

// forSide returns the strategy that hints ask for all the tables of one side of a join, or else Auto.
func (h hints) forSide(side logical.Node) stage.Strategy {
	if len(h) == 0 {
		return stage.Auto
	}
	var asked []stage.Strategy
	walk(side, func(n logical.Node) {
		if tableNames(n) != nil {
			asked = append(asked, h[h.nameOf(n)])
		}
	})
	asked = slices.Compact(asked)
	if len(asked) != 1 {
		return stage.Auto
	}
	return asked[0]
}
