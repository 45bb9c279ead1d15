package tidb

import (
	"strings"

	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/token"
)

// call reads a function call with its modifiers, which go as further arguments.
func (p *pass) call() {
	name := p.Next()
	mark := p.open(Call, name.Start)
	mark.Text = strings.ToLower(name.Value)
	p.parenthesized(func() { p.arguments(mark) })
	if mark.Role == Call {
		p.modifiers(mark)
	}
	mark.N = int32(len(p.marks))
	p.emit(")")
}

func (p *pass) arguments(mark *Mark) {
	switch mark.Text {
	case "cast", "try_cast":
		p.castArguments(mark)
	case "date":
		mark.Role, mark.Type = Cast, types.Date.Type()
		p.expression()
	case "extract":
		p.extractArguments(mark)
	case "position":
		p.positionArguments(mark)
	case "substring", "substr":
		p.substringArguments()
	case "trim":
		p.trimArguments(mark)
	case "columns":
		p.Failf(mark.At, "COLUMNS(…) is not supported")
	default:
		p.plainArguments(mark)
	}
}

func (p *pass) plainArguments(mark *Mark) {
	if p.Accept("distinct") {
		mark.Flags |= Distinct
	} else {
		p.Accept("all")
	}
	switch {
	case p.Accept("*"):
		mark.Flags |= StarArgument
	case p.atQuery(0) && !p.At("("):
		p.Failf(p.Pos(), "%s(SELECT …) is not supported; a subquery as an argument needs its own parentheses", mark.Text)
	case !p.At(")") && !p.At("order", "by"):
		p.list(p.argument)
	}
	p.nullTreatment(mark)
	if p.Accept("order", "by") {
		p.list(p.sortKey)
	}
	if p.Accept("separator") {
		p.comma()
		p.expression()
	}
	p.nullTreatment(mark)
}

func (p *pass) argument() {
	if next := p.Peek(1).Key(); next == ":=" || next == "=>" {
		p.Refuse("a named argument")
	}
	if p.At("lambda") && p.Peek(1).IsName() {
		p.Refuse("a lambda")
	}
	p.expression()
}

func (p *pass) nullTreatment(mark *Mark) {
	if p.Accept("ignore", "nulls") {
		mark.Flags |= IgnoreNulls
	} else {
		p.Accept("respect", "nulls")
	}
}

func (p *pass) castArguments(mark *Mark) {
	if mark.Role = Cast; mark.Text == "try_cast" {
		mark.Flags = Try
	}
	p.expression()
	p.Expect("as")
	p.castType(mark)
}

func (p *pass) castType(mark *Mark) {
	if p.At("json") {
		mark.Flags |= ToJSON
	}
	if mark.Has(Try) && (p.At("json") || p.At("uuid")) {
		// Both are TEXT here, so the cast would let everything through.
		p.Failf(p.Pos(), "TRY_CAST to %s is not supported; test the text with json_valid or regexp_full_match", p.Peek(0).Upper())
	}
	mark.Type = ReadType(p.Cursor)
}

// extractArguments reads EXTRACT(year FROM x) as date_part('year', x).
func (p *pass) extractArguments(mark *Mark) {
	mark.Text = "date_part"
	if t := p.Peek(0); !t.IsName() && t.Kind != token.String {
		p.Expected("a part such as YEAR")
	}
	p.leaf(String, p.Pos(), p.Next().Value)
	p.Expect("from")
	p.emit(",")
	p.expression()
}

// positionArguments reads POSITION(a IN b) as strpos(b, a).
func (p *pass) positionArguments(mark *Mark) {
	mark.Text = "strpos"
	needle := p.aside(p.value)
	p.Expect("in")
	p.expression()
	p.emit(",")
	p.pieces = append(p.pieces, needle...)
}

// aside returns what read writes, to be written later.
func (p *pass) aside(read func()) []piece {
	written := p.pieces
	p.pieces = nil
	read()
	written, p.pieces = p.pieces, written
	return written
}

// substringArguments also reads (x FROM start FOR length).
func (p *pass) substringArguments() {
	p.expressions()
	if p.Accept("from") {
		p.expressions()
	} else if p.At("for") {
		p.emit(",")
		p.leaf(Number, p.Pos(), "1")
	}
	if p.Accept("for") {
		p.expressions()
	}
}

var trimSides = map[string]string{"both": "trim", "leading": "ltrim", "trailing": "rtrim"}

// trimArguments also reads (LEADING characters FROM x), as ltrim(x, characters).
func (p *pass) trimArguments(mark *Mark) {
	if next := p.Peek(1).Key(); trimSides[p.Key()] != "" && next != ")" && next != "," {
		mark.Text = trimSides[p.Next().Value]
	}
	if p.Accept("from") {
		p.expressions()
		return
	}
	first := p.aside(p.expression)
	if p.Accept("from") {
		p.expression()
		p.emit(",")
		p.pieces = append(p.pieces, first...)
		return
	}
	p.pieces = append(p.pieces, first...)
	if p.Accept(",") {
		p.expressions()
	}
}

// modifiers reads what may follow the brackets of an aggregate or a window function.
func (p *pass) modifiers(mark *Mark) {
	if p.Accept("within", "group") {
		mark.Flags |= WithinGroup
		p.parenthesized(func() {
			p.Expect("order", "by")
			p.list(p.sortKey)
		})
	}
	if p.At("filter", "(") {
		p.marker(Filter, p.Next().Start, func() {
			p.parenthesized(func() {
				p.Accept("where")
				p.expression()
			})
		})
	}
	// Without OVER, IGNORE NULLS belongs to a call that has this one as its argument.
	if p.Peek(2).Key() == "over" {
		p.nullTreatment(mark)
	}
	if p.Accept("over") {
		p.window()
	}
}

// sortKey reads an item of any ORDER BY.
func (p *pass) sortKey() {
	mark := p.open(SortKey, p.Pos())
	if !p.Accept("all") {
		p.expression()
	}
	p.emit(")")
	if p.Accept("desc") {
		mark.Flags |= Descending
	} else {
		p.Accept("asc")
	}
	if p.Accept("nulls", "first") {
		mark.Flags |= NullsFirst
	} else {
		p.Accept("nulls", "last")
	}
}

// window reads a window's name, or its definition in parentheses.
func (p *pass) window() {
	p.comma()
	mark := p.open(Over, p.Pos())
	if p.At("(") {
		p.parenthesized(func() { p.windowDefinition(mark) })
	} else {
		mark.Text = p.Name("a window")
	}
	p.emit(")")
}

func (p *pass) windowDefinition(mark *Mark) {
	atFrame := func() bool { return p.At("rows") || p.At("range") || p.At("groups") }
	if p.Peek(0).IsName() && p.Peek(1).Key() != "by" && !atFrame() {
		mark.Text = p.Name("a window")
	}
	if at := p.Pos(); p.Accept("partition", "by") {
		p.marker(Partition, at, p.expressions)
	}
	if p.Accept("order", "by") {
		p.list(p.sortKey)
	}
	if !atFrame() {
		return
	}
	unit := p.Next().Value
	between := p.Accept("between")
	p.bound(unit)
	if between {
		p.Expect("and")
		p.bound(unit)
	}
	p.Accept("exclude", "no", "others")
}

func (p *pass) bound(unit string) {
	var kind logical.BoundKind
	mark := p.marker(Bound, p.Pos(), func() {
		switch {
		case p.Accept("unbounded", "preceding"):
			kind = logical.UnboundedPreceding
		case p.Accept("unbounded", "following"):
			kind = logical.UnboundedFollowing
		case p.Accept("current", "row"):
			kind = logical.CurrentRow
		default:
			p.value()
			if kind = logical.Following; p.Accept("preceding") {
				kind = logical.Preceding
			} else if !p.Accept("following") {
				p.Expected("PRECEDING or FOLLOWING")
			}
		}
	})
	mark.Text, mark.N = unit, int32(kind)
}
