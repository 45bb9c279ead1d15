package tidb

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/pingcap/tidb/pkg/parser"
	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/mysql"

	"mrsql/sql/token"
)

// TiDB's parser insists on constructors for literals. It never calls them, as no literal reaches it.
func init() {
	ast.NewValueExpr = func(any, string, string) ast.ValueExpr { return nil }
	ast.NewParamMarkerExpr = func(int) ast.ParamMarkerExpr { return nil }
	ast.NewHexLiteral = func(string) (any, error) { return nil, nil }
	ast.NewBitLiteral = ast.NewHexLiteral
}

// parsers are reused because a new one allocates a stack that outweighs a small query.
var parsers = sync.Pool{New: func() any {
	p := parser.New()
	p.SetSQLMode(mysql.ModeANSIQuotes | mysql.ModePipesAsConcat | mysql.ModeNoBackslashEscapes | mysql.ModeIgnoreSpace)
	// Recording positions writes to stale nodes on that stack, which another goroutine may be reading.
	p.SetParserConfig(parser.ParserConfig{SkipPositionRecording: true})
	return p
}}

// maxPooledText keeps a parser from holding on to a large tree.
const maxPooledText = 16 << 10

// Query is a parsed query. It is never changed, so it can be bound many times.
type Query struct {
	Source token.Source
	// Root is an *ast.SelectStmt or an *ast.SetOprStmt.
	Root  ast.Node
	Marks []*Mark
	// Params is how many parameters it takes.
	Params int
}

// Mark returns the mark of a placeholder.
func (q *Query) Mark(placeholder ast.CIStr) *Mark { return q.Marks[Index(placeholder)] }

// Index returns the place of a placeholder's mark in Query.Marks.
func Index(placeholder ast.CIStr) int {
	n, _ := strconv.Atoi(placeholder.O) // The pass wrote it.
	return n
}

var noMark Mark

// Marker returns the mark of a placeholder or a marker, with the latter's arguments. For any other
// node it returns a mark whose role is None.
func (q *Query) Marker(node ast.ExprNode) (*Mark, []ast.ExprNode) {
	switch node := node.(type) {
	case *ast.ColumnNameExpr:
		return q.Mark(node.Name.Name), nil
	case *ast.FuncCallExpr:
		return q.Mark(node.FnName), node.Args
	}
	return &noMark, nil
}

// ReadQuery reads a query, and leaves the cursor after it. It returns nil if the cursor has failed.
func ReadQuery(c *token.Cursor) *Query { return read(c, (*pass).query) }

// ReadTable reads a table, or a query, as the query of all its rows.
func ReadTable(c *token.Cursor) *Query {
	return read(c, func(p *pass) {
		if p.atQuery(0) {
			p.query()
			return
		}
		p.selectAll()
		p.emit("FROM")
		p.table()
	})
}

func read(c *token.Cursor, body func(*pass)) *Query {
	p := newPass(c)
	body(p)
	if c.Err() != nil {
		return nil
	}
	root := p.parse()
	if c.Err() != nil {
		return nil
	}
	return &Query{Source: c.Source, Root: root, Marks: p.marks, Params: p.params.count}
}

func (p *pass) text() string {
	var text strings.Builder
	text.Grow(5 * len(p.pieces))
	for _, piece := range p.pieces {
		text.WriteString(piece.text)
		text.WriteByte(' ')
	}
	return text.String()
}

func (p *pass) parse() ast.Node {
	text := p.text()
	tidb := parsers.Get().(*parser.Parser)
	root, err := tidb.ParseOneStmt(text, "", "")
	if len(text) <= maxPooledText {
		parsers.Put(tidb)
	}
	if err != nil {
		p.Failf(p.origin(err), "syntax error: this operator cannot follow the test before it; put that in parentheses")
	}
	return root
}

// origin finds in the user's text the token that TiDB's error names by the column at which it ends.
func (p *pass) origin(err error) token.Pos {
	var column int
	_, place, _ := strings.Cut(err.Error(), " column ")
	if _, err := fmt.Sscan(place, &column); err != nil {
		return p.pieces[0].at
	}
	for _, piece := range p.pieces {
		if column -= len(piece.text) + 1; column <= 0 {
			return piece.at
		}
	}
	return p.Pos()
}
