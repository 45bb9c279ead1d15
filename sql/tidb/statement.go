package tidb

import (
	"slices"

	"mrsql/internal/fault"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// Parse parses the tokens of one statement, which it overwrites. It fails if the statement's trees would take
// more than limit bytes.
func Parse(source token.Source, tokens []token.Token, limit int64) (*syntax.Tree, error) {
	var hints []logical.Hint
	code := tokens[:0]
	for _, t := range tokens {
		switch t.Kind {
		case token.Invalid, token.Unclosed:
			return nil, source.Errorf(t.Start, "%s", t.Value)
		case token.Hint:
			more, err := readHints(source, t)
			if err != nil {
				return nil, err
			}
			hints = append(hints, more...)
		default:
			code = append(code, t)
		}
	}

	p := &parser{Cursor: token.NewCursor(source, code), hints: hints}
	p.Limit = limit
	root := p.statement()
	if !p.Done() {
		p.unexpected("the end of the statement")
	}
	if p.Err() != nil {
		return nil, p.Err()
	}
	return &syntax.Tree{Source: source, Root: root, Hints: hints, Params: p.params.count, Named: p.params.named, Bytes: p.Charged}, nil
}

// ParseView parses the query of a view.
func ParseView(source token.Source) (*syntax.Query, error) {
	code := slices.DeleteFunc(token.Lex(source), func(t token.Token) bool { return t.Kind == token.Hint })
	p := &parser{Cursor: token.NewCursor(source, code)}
	query := p.query()
	if p.Err() != nil {
		return nil, p.Err()
	}
	return query, nil
}

var statementWords = []string{
	"select", "with", "from", "values", "explain", "copy", "insert", "update", "delete", "merge",
	"create", "drop", "show", "describe", "summarize",
	"optimize", "vacuum",
}

// otherStatements are the first words of statements that other engines have.
var otherStatements = map[string]bool{
	"alter": true, "analyze": true, "attach": true, "begin": true, "call": true, "checkpoint": true, "comment": true,
	"commit": true, "detach": true, "execute": true, "export": true, "grant": true, "import": true,
	"install": true, "load": true, "pragma": true, "prepare": true, "replace": true,
	"reset": true, "rollback": true, "set": true, "start": true, "table": true, "truncate": true,
	"use": true,
}

func (p *parser) statement() syntax.Statement {
	switch {
	case p.Accept("explain"):
		return p.explain()
	case p.Accept("copy"):
		return p.copyTo()
	case p.atChange():
		return p.change()
	case p.Accept("optimize"):
		return p.optimize()
	case p.Accept("vacuum"):
		return p.vacuum()
	case p.Accept("create"):
		return p.create()
	case p.Accept("set", "variable"):
		return p.setVariable()
	case p.Accept("reset", "variable"):
		return &syntax.ResetVariable{Name: p.Name("the name of a variable")}
	case p.Accept("drop"):
		return p.drop()
	case p.Accept("show", "tables"), p.Accept("show", "all", "tables"):
		return &syntax.ShowTables{}
	case p.At("show"):
		p.Failf(p.Pos(), "SHOW is supported only as SHOW TABLES; DESCRIBE shows a table's columns")
	case p.Accept("describe"), p.Accept("desc"):
		if p.atHistory() {
			return p.history(0)
		}
		return &syntax.Describe{Query: p.tableOrQuery()}
	case p.Accept("summarize"):
		return &syntax.Summarize{Query: p.tableOrQuery()}
	case otherStatements[p.Key()]:
		p.Refuse("the statement " + p.Peek(0).Upper())
	case p.At("select"), p.At("with"), p.At("from"), p.At("values"), p.At("("), startsReshaping(p.Key()):
		return p.query()
	default:
		p.Expected("a statement such as SELECT" + fault.Suggest(p.Key(), statementWords))
	}
	return nil
}

func (p *parser) explain() *syntax.Explain {
	analyze := p.Accept("analyze") || p.Accept("analyse") || p.Accept("(", "analyze", ")")
	at := p.Pos()
	if p.At("explain") || p.At("drop") || p.At("set") || p.At("reset") || p.At("(", "format") {
		p.Refuse("EXPLAIN of this")
	}
	explained := p.statement()
	if syntax.IsDeclaration(explained) {
		p.Failf(at, "a declaration has no plan to explain")
	}
	return &syntax.Explain{Statement: explained, Analyze: analyze}
}

// tableOrQuery reads a query, or a table as the query of all its rows.
func (p *parser) tableOrQuery() *syntax.Query {
	if p.atQuery(0) {
		return p.query()
	}
	return p.allRows(p.Pos(), p.sampledTable())
}
