package tidb

import (
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// afterValue holds the words that may follow a column, besides the reserved and the continuing ones.
var afterValue = set("rlike regexp ignore respect separator")

// atInspection reports whether DESCRIBE, SUMMARIZE or SHOW TABLES starts n tokens ahead, and not a column of such a name.
func (p *parser) atInspection(n int) bool {
	next := p.Peek(n + 1)
	key := next.Key()
	switch p.Peek(n).Key() {
	case "show":
		return key == "tables" || key == "all"
	case "describe", "summarize":
		isTable := next.Kind == token.String || next.Kind == token.Param || next.IsName() && !reserved[key] && !continuing[key]
		isCall := key == "glob" && p.Peek(n+2).Key() == "("
		return isTable && !afterValue[key] || isCall || key == "select" || key == "with" || key == "from" || key == "("
	default:
		return false
	}
}

// inspection reads DESCRIBE, SUMMARIZE or SHOW TABLES within a query.
func (p *parser) inspection() (term syntax.Term) {
	at := p.Pos()
	p.nested(func() {
		switch {
		case p.Accept("describe"):
			if p.atHistory() {
				term = p.history(at)
				return
			}
			term = &syntax.Describe{At: at, Query: p.tableOrQuery()}
		case p.Accept("summarize"):
			term = &syntax.Summarize{At: at, Query: p.tableOrQuery()}
		default:
			p.Expect("show")
			p.Accept("all")
			p.Expect("tables")
			term = &syntax.ShowTables{At: at}
		}
	})
	return term
}

// atHistory reports whether HISTORY and a table follow DESCRIBE, and not a table of that name.
func (p *parser) atHistory() bool {
	next := p.Peek(1)
	isName := next.IsName() && !reserved[next.Key()] && !continuing[next.Key()] && next.Key() != "tablesample"
	return p.At("history") && (next.Kind == token.String || isName)
}

func (p *parser) history(at token.Pos) *syntax.DescribeHistory {
	p.Expect("history")
	return &syntax.DescribeHistory{At: at, Table: p.target()}
}
