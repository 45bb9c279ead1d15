package tidb

import (
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
)

// window reads a window's name, or its definition in parentheses.
func (p *parser) window() *syntax.Window {
	w := &syntax.Window{At: p.Pos()}
	p.Charge(nodeBytes)
	if p.At("(") {
		p.parenthesized(func() { p.windowDefinition(w) })
	} else {
		w.Base = p.Name("a window")
	}
	return w
}

var frameUnits = map[string]logical.FrameUnit{"range": logical.Range, "rows": logical.Rows, "groups": logical.Groups}

func (p *parser) atFrame() bool {
	_, ok := frameUnits[p.Key()]
	return ok
}

func (p *parser) windowDefinition(w *syntax.Window) {
	if p.Peek(0).IsName() && p.Peek(1).Key() != "by" && !p.atFrame() {
		w.Base = p.Name("a window")
	}
	if p.Accept("partition", "by") {
		w.PartitionBy = p.expressions()
	}
	if p.Accept("order", "by") {
		w.OrderBy = list(p, p.sortKey)
	}
	if !p.atFrame() {
		return
	}

	w.Frame = &syntax.Frame{Unit: frameUnits[p.Next().Value]}
	between := p.Accept("between")
	w.Frame.Start = p.bound()
	if between {
		p.Expect("and")
		w.Frame.End = p.bound()
	}
	if p.Accept("exclude") {
		w.Frame.Exclude = p.exclusion()
	}
}

func (p *parser) exclusion() logical.Exclusion {
	switch {
	case p.Accept("current", "row"):
		return logical.ExcludeRow
	case p.Accept("group"):
		return logical.ExcludeGroup
	case p.Accept("ties"):
		return logical.ExcludeTies
	case !p.Accept("no", "others"):
		p.Expected("CURRENT ROW, GROUP, TIES or NO OTHERS")
	}
	return logical.ExcludeNothing
}

func (p *parser) bound() *syntax.Bound {
	bound := &syntax.Bound{At: p.Pos()}
	p.Charge(nodeBytes)
	switch {
	case p.Accept("unbounded", "preceding"):
		bound.Kind = logical.UnboundedPreceding
	case p.Accept("unbounded", "following"):
		bound.Kind = logical.UnboundedFollowing
	case p.Accept("current", "row"):
		bound.Kind = logical.CurrentRow
	default:
		bound.Offset = p.ranked(p.value)
		bound.Kind = logical.Following
		if p.Accept("preceding") {
			bound.Kind = logical.Preceding
		} else if !p.Accept("following") {
			p.Expected("PRECEDING or FOLLOWING")
		}
	}
	return bound
}

// windows reads a WINDOW clause, if one comes next.
func (p *parser) windows(s *syntax.Select) {
	for more := p.Accept("window"); more; more = p.Accept(",") {
		name := syntax.Name{At: p.Pos(), Text: p.Name("a name for the window")}
		p.Expect("as")
		s.Windows = append(s.Windows, syntax.NamedWindow{Name: name, Window: p.window()})
	}
}
