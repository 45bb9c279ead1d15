package tidb

import (
	"strconv"
	"strings"

	"mrsql/internal/fault"
	"mrsql/sql/token"
)

// MaxDepth limits the nesting of expressions and queries, and chains of operators and joins, which
// nest in the tree.
const MaxDepth = 1000

// About the bytes that TiDB's tree, the bound tree and the plan take together for each part of a text, as measured
// on texts that repeat one part.
const (
	pieceBytes   = 60
	markBytes    = 560
	selectBytes  = 1500
	literalBytes = 180
)

// piece is a part of the text for TiDB, with the place in the user's text that it comes from.
type piece struct {
	text string
	at   token.Pos
}

type pass struct {
	*token.Cursor
	pieces []piece
	marks  []*Mark
	// depth counts the open brackets. height counts the chained operators above the deepest operand
	// of the expression being read.
	depth, height int
	params        params
}

func newPass(c *token.Cursor) *pass {
	return &pass{Cursor: c, pieces: make([]piece, 0, 64), marks: make([]*Mark, 0, 32)}
}

// emit writes keywords or operators. Its argument is never the user's text.
func (p *pass) emit(text string) {
	p.pieces = append(p.pieces, piece{text, p.Pos()})
	p.Charge(pieceBytes)
	if text == "SELECT" {
		p.Charge(selectBytes)
	}
}

// placeholder returns a new mark, and the text that stands for it.
func (p *pass) placeholder(role Role, at token.Pos, suffix string) (*Mark, string) {
	mark := &Mark{Role: role, Name: Name{At: at}}
	p.marks = append(p.marks, mark)
	p.Charge(markBytes)
	return mark, "`" + strconv.Itoa(len(p.marks)-1) + "`" + suffix
}

// leaf writes a placeholder.
func (p *pass) leaf(role Role, at token.Pos, text string) *Mark {
	mark, spelled := p.placeholder(role, at, "")
	mark.Text = text
	p.pieces = append(p.pieces, piece{spelled, at})
	return mark
}

// open starts a marker, which emit(")") ends.
func (p *pass) open(role Role, at token.Pos) *Mark {
	mark, spelled := p.placeholder(role, at, "(")
	p.pieces = append(p.pieces, piece{spelled, at})
	return mark
}

// wrap starts a marker before a piece that is already written.
func (p *pass) wrap(first int, role Role, at token.Pos) *Mark {
	mark, spelled := p.placeholder(role, at, "(")
	if first < len(p.pieces) {
		p.pieces[first].text = spelled + p.pieces[first].text
	}
	return mark
}

// marker writes a whole marker, as one more argument of the one that is open.
func (p *pass) marker(role Role, at token.Pos, arguments func()) *Mark {
	p.comma()
	mark := p.open(role, at)
	arguments()
	p.emit(")")
	return mark
}

// comma writes a comma, unless a list has just begun.
func (p *pass) comma() {
	last := p.pieces[len(p.pieces)-1].text
	if !strings.HasSuffix(last, "(") && last != "," && last != "SELECT" && last != "DISTINCT" && !strings.HasSuffix(last, " BY") {
		p.emit(",")
	}
}

// list reads items with commas between them. One more may stand before a closing bracket.
func (p *pass) list(item func()) {
	for {
		p.comma()
		item()
		if !p.Accept(",") || p.At(")") || p.At("]") {
			return
		}
	}
}

// parenthesized reads "(", then inside, then ")", and writes neither bracket.
func (p *pass) parenthesized(inside func()) {
	p.Expect("(")
	p.nested(inside)
	p.close()
}

func (p *pass) close() {
	if !p.Accept(")") {
		Unexpected(p.Cursor, ")")
	}
}

func (p *pass) nested(inside func()) {
	if p.depth++; p.depth > MaxDepth {
		p.Fail(p.Pos(), TooDeep())
	}
	if p.Err() == nil {
		inside()
	}
	p.depth--
}

// chain counts an operator or a join, which puts all before it one level deeper.
func (p *pass) chain() {
	if p.height++; p.height > MaxDepth {
		p.Fail(p.Pos(), TooDeep())
	}
}

// TooDeep returns the error for nesting past MaxDepth.
func TooDeep() error {
	return fault.New(fault.TooLarge, "this is nested too deeply: the limit for expressions and queries is 1,000 levels")
}

// params numbers the parameters of a statement.
type params struct {
	count    int
	numbered bool
}

// maxParam keeps $n from promising more values than a statement has room to use.
const maxParam = 1 << 20

// param takes ? or $n, and returns its index.
func (p *pass) param() int {
	t := p.Next()
	numbered := t.Value != "?"
	if p.params.count > 0 && numbered != p.params.numbered {
		p.Failf(t.Start, "a statement takes either ? or $1 as parameters, not both")
	}
	n := p.params.count + 1
	if numbered {
		var err error
		if n, err = strconv.Atoi(t.Value[1:]); err != nil || n < 1 || n > maxParam {
			p.Failf(t.Start, "there is no parameter %.20s; they count from $1", t.Value)
		}
	}
	p.params = params{count: max(p.params.count, n), numbered: numbered}
	return n - 1
}
