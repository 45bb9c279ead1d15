package tidb

import (
	"strconv"
	"strings"

	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// About the bytes that the syntax tree, the bound tree and the plan take together for each part of a text, as
// measured on texts that repeat one part.
const (
	pieceBytes   = 60
	nodeBytes    = 560
	selectBytes  = 1500
	literalBytes = 180
)

// parser reads one statement. Once its cursor has failed, what its methods return may be incomplete or nil.
type parser struct {
	*token.Cursor
	// pieces and placeholders are stacks, with the innermost expression being read on top.
	pieces       []piece
	placeholders []placeholder
	// depth counts the open brackets. height counts the chained operators above the deepest operand
	// of the expression being read.
	depth, height int
	// deepest is the most that the two have been together.
	deepest int
	params  params
	hints   []logical.Hint
	// columns lists the columns that were named so far, and selects counts the select lists and COLUMNS.
	columns []*syntax.Column
	selects int
	// picking is set within COLUMNS(…), where a star is an operand.
	picking bool
	// queries counts the queries so far. limitDepth is one more than the depth of the LIMIT being read, or else 0.
	queries, limitDepth int
}

// list reads items with commas between them. One more may stand before a closing bracket.
func list[T any](p *parser, item func() T) []T {
	var items []T
	for {
		p.Charge(pieceBytes)
		items = append(items, item())
		if !p.Accept(",") || p.At(")") || p.At("]") || p.At("}") {
			return items
		}
	}
}

// parenthesized reads "(", then inside, then ")".
func (p *parser) parenthesized(inside func()) {
	p.Expect("(")
	p.nested(inside)
	if !p.Accept(")") {
		p.unexpected(")")
	}
}

func (p *parser) nested(inside func()) {
	p.depth++
	p.deepest = max(p.deepest, p.depth+p.height)
	if p.depth > syntax.MaxDepth {
		p.Fail(p.Pos(), syntax.TooDeep())
	}
	if p.Err() == nil {
		inside()
	}
	p.depth--
}

// chain counts an operator or a join, which puts all before it one level deeper.
func (p *parser) chain() {
	p.height++
	p.deepest = max(p.deepest, p.depth+p.height)
	if p.height > syntax.MaxDepth {
		p.Fail(p.Pos(), syntax.TooDeep())
	}
}

// params numbers the parameters of a statement.
type params struct {
	count    int
	numbered bool
	named    []*syntax.NamedParam
}

func (p params) exist() bool { return p.count > 0 || p.named != nil }

// maxParam keeps $n from promising more values than a statement has room to use.
const maxParam = 1 << 20

// param takes ?, $n or $name.
func (p *parser) param() syntax.Expr {
	t := p.Next()
	if t.Value == "?" || '0' <= t.Value[1] && t.Value[1] <= '9' {
		return &syntax.Param{At: t.Start, Index: p.paramIndex(t)}
	}
	named := &syntax.NamedParam{At: t.Start, Name: strings.ToLower(t.Value[1:])}
	p.params.named = append(p.params.named, named)
	return named
}

func (p *parser) paramIndex(t token.Token) int {
	numbered := t.Value != "?"
	if p.params.count > 0 && numbered != p.params.numbered {
		p.Failf(t.Start, "a statement takes either ? or $1 as parameters, not both")
	}
	n := p.params.count + 1
	if numbered {
		var err error
		n, err = strconv.Atoi(t.Value[1:])
		if err != nil || n < 1 || n > maxParam {
			p.Failf(t.Start, "there is no parameter %.20s; they count from $1", t.Value)
		}
	}
	p.params.count = max(p.params.count, n)
	p.params.numbered = numbered
	return n - 1
}
