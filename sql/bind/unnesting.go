package bind

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// unnesting is the generators of one clause, and the steps that need what they give.
type unnesting struct {
	// steps are in the order in which they were bound, so none uses a later one. A generator is an Unnest of its own.
	steps   steps
	defined map[expr.ColumnID]bool
}

func (u *unnesting) add(s step) {
	if u.defined == nil {
		u.defined = map[expr.ColumnID]bool{}
	}
	u.steps = append(u.steps, s)
	u.defined[s.defines] = true
}

func (u *unnesting) generate(g logical.Generator) {
	uses := g.Step.Columns(g.Stop.Columns(g.Start.Columns(g.List.Columns(nil))))
	u.add(step{node: &logical.Unnest{Generators: []logical.Generator{g}}, uses: uses, defines: g.ID})
}

// feeds reports whether s uses a column that is defined here.
func (u *unnesting) feeds(s step) bool {
	return slices.ContainsFunc(s.uses, func(id expr.ColumnID) bool { return u.defined[id] })
}

// find returns the column of a generator that gives what g does, or 0.
func (u *unnesting) find(g logical.Generator) expr.ColumnID {
	for _, s := range u.steps {
		node, ok := s.node.(*logical.Unnest)
		if ok && sameGenerator(node.Generators[0], g) {
			return s.defines
		}
	}
	return 0
}

func sameGenerator(a, b logical.Generator) bool {
	return a.Exclusive == b.Exclusive && expr.Equal(a.List, b.List) &&
		expr.Equal(a.Start, b.Start) && expr.Equal(a.Stop, b.Stop) && expr.Equal(a.Step, b.Step)
}

// level is generators that run side by side, and the steps after them.
type level struct {
	generators []logical.Generator
	after      steps
}

// over stacks the steps. As in DuckDB, each generator runs as late as it can, beside the others that run then.
func (u *unnesting) over(input logical.Node) logical.Node {
	var levels []level // from the top down
	depths := map[expr.ColumnID]int{}
	for _, s := range slices.Backward(u.steps) {
		depth := depths[s.defines]
		if depth == len(levels) {
			levels = append(levels, level{})
		}
		if node, ok := s.node.(*logical.Unnest); ok {
			levels[depth].generators = append(levels[depth].generators, node.Generators...)
			depth++
		} else {
			levels[depth].after = append(levels[depth].after, s)
		}
		for _, id := range s.uses {
			depths[id] = max(depths[id], depth)
		}
	}

	for _, l := range slices.Backward(levels) {
		slices.Reverse(l.generators)
		slices.Reverse(l.after)
		if l.generators != nil {
			input = &logical.Unnest{Input: input, Generators: l.generators}
		}
		input = l.after.over(input)
	}
	return input
}

// drawAfterUnnest moves the steps that draw a random value above the select list's generators, so that each row
// which those make gets its own. The steps that are needed below them stay.
func (k *block) drawAfterUnnest() {
	u := &k.itemUnnests
	if u.steps == nil {
		return
	}
	var needed []expr.ColumnID
	for _, s := range u.steps {
		if _, generates := s.node.(*logical.Unnest); generates {
			needed = append(needed, s.uses...)
		}
	}
	for i, s := range slices.Backward(k.results) {
		draw, ok := s.node.(*logical.Project)
		if ok && draw.Columns[0].Expr.Volatile() && !slices.Contains(needed, s.defines) {
			k.results = slices.Delete(k.results, i, i+1)
			u.steps = slices.Insert(u.steps, 0, s)
		} else {
			needed = append(needed, s.uses...)
		}
	}
}
