package tidb

import (
	"fmt"
	"strings"
	"sync"

	grammar "github.com/pingcap/tidb/pkg/parser"
	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/mysql"

	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// TiDB's parser insists on constructors for literals. It never calls them, as no literal reaches it.
func init() {
	ast.NewValueExpr = func(any, string, string) ast.ValueExpr { return nil }
	ast.NewParamMarkerExpr = func(int) ast.ParamMarkerExpr { return nil }
	ast.NewHexLiteral = func(string) (any, error) { return nil, nil }
	ast.NewBitLiteral = ast.NewHexLiteral
}

// parsers are reused because a new one allocates a stack that outweighs a small expression.
var parsers = sync.Pool{New: func() any {
	p := grammar.New()
	p.SetSQLMode(mysql.ModeANSIQuotes | mysql.ModePipesAsConcat | mysql.ModeNoBackslashEscapes | mysql.ModeIgnoreSpace)
	// Recording positions writes to stale nodes on that stack, which another goroutine may be reading.
	p.SetParserConfig(grammar.ParserConfig{SkipPositionRecording: true})
	return p
}}

// maxPooledText keeps a parser from holding on to a large tree.
const maxPooledText = 16 << 10

// ranked returns the expression whose operands and operators read writes, nested by their ranks.
func (p *parser) ranked(read func()) syntax.Expr {
	firstPiece, firstPlaceholder := len(p.pieces), len(p.placeholders)
	read()
	pieces := p.pieces[firstPiece:]

	var e syntax.Expr
	switch {
	case p.Err() != nil:
		e = &syntax.Null{}
	case len(pieces) == 1:
		e = p.placeholders[firstPlaceholder].(syntax.Expr)
	default:
		e = p.parse(pieces)
	}
	p.pieces, p.placeholders = p.pieces[:firstPiece], p.placeholders[:firstPlaceholder]
	return e
}

const textStart = "SELECT "

// parse has TiDB parse an expression, and decodes its tree.
func (p *parser) parse(pieces []piece) syntax.Expr {
	var text strings.Builder
	text.Grow(len(textStart) + 5*len(pieces))
	text.WriteString(textStart)
	for _, piece := range pieces {
		text.WriteString(piece.text)
		text.WriteByte(' ')
	}

	tidb := parsers.Get().(*grammar.Parser)
	if text.Len() <= maxPooledText {
		defer parsers.Put(tidb)
	}
	root, err := tidb.ParseOneStmt(text.String(), "", "")
	if err != nil {
		p.Failf(p.origin(pieces, err), "syntax error: this operator cannot follow the test before it; put that in parentheses")
		return &syntax.Null{}
	}
	return p.decode(selected(root))
}

// selected returns the e of SELECT e.
func selected(query ast.Node) ast.ExprNode { return query.(*ast.SelectStmt).Fields.Fields[0].Expr }

// origin finds in the user's text the token that TiDB's error names by the column at which it ends.
func (p *parser) origin(pieces []piece, err error) token.Pos {
	var column int
	_, place, _ := strings.Cut(err.Error(), " column ")
	if _, err := fmt.Sscan(place, &column); err != nil {
		return pieces[0].at
	}
	column -= len(textStart)
	for _, piece := range pieces {
		column -= len(piece.text) + 1
		if column <= 0 {
			return piece.at
		}
	}
	return p.Pos()
}
