package tidb

import (
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// atQuery reports whether a query starts n tokens ahead. Brackets hold one if their innermost does, and
// each is followed by another bracket or by more of a query: ((SELECT 1) + 2) is an expression.
func (p *parser) atQuery(n int) bool {
	opened := 0
	for opened <= syntax.MaxDepth && p.Peek(n+opened).Key() == "(" {
		opened++
	}
	n += opened
	switch p.Peek(n).Key() {
	case "select", "with", "from":
	case "values":
		if p.Peek(n+1).Key() != "(" {
			return false
		}
	case "describe", "summarize", "show":
		if !p.atInspection(n) {
			return false
		}
	default:
		if !p.atReshaping(n) {
			return false
		}
	}
	for depth := opened; opened > 1 && p.Peek(n).Kind != token.End; n++ {
		switch p.Peek(n).Key() {
		case "(":
			depth++
		case ")":
			depth--
			if depth < opened {
				opened--
				if !afterQuery[p.Peek(n+1).Key()] {
					return false
				}
			}
		}
	}
	return true
}

var afterQuery = set(") union intersect except order limit offset fetch")

func (p *parser) subquery() (query *syntax.Query) {
	p.parenthesized(func() { query = p.query() })
	return query
}

// query reads WITH, selects joined by set operations, and their ORDER BY and LIMIT.
func (p *parser) query() *syntax.Query {
	tallest := p.height
	p.height = 0
	p.queries++
	query := &syntax.Query{}
	if p.Accept("with") {
		query.With = p.with()
	}
	query.Branches = []syntax.Branch{p.branch(syntax.SetOperator{})}

	last := ""
	for p.At("union") || p.At("intersect") || p.At("except") {
		operator, spelled := p.setOperation()
		// A run of equal UNIONs becomes one node, and so does not nest.
		if spelled != last || operator.Kind != logical.Union {
			p.chain()
		}
		last = spelled
		if p.At("by", "name") && operator.Kind != logical.Union {
			p.Refuse(spelled + " BY NAME")
		}
		operator.ByName = p.Accept("by", "name")
		query.Branches = append(query.Branches, p.branch(operator))
	}
	query.Ending = p.ending()
	p.height = max(p.height, tallest)
	return query
}

var setOperations = map[string]logical.SetKind{"union": logical.Union, "intersect": logical.Intersect, "except": logical.Except}

func (p *parser) setOperation() (operator syntax.SetOperator, spelled string) {
	word := p.Next()
	operator = syntax.SetOperator{Kind: setOperations[word.Value], All: p.Accept("all")}
	if operator.All {
		return operator, word.Upper() + " ALL"
	}
	p.Accept("distinct")
	return operator, word.Upper()
}

func (p *parser) with() *syntax.With {
	with := &syntax.With{Recursive: p.Peek(1).Key() != "as" && p.Accept("recursive")}
	for more := true; more; more = p.Accept(",") {
		p.Charge(nodeBytes)
		alias := syntax.Alias{At: p.Pos(), Name: p.Name("a name for the query"), Columns: p.names()}
		p.Expect("as")
		if !p.Accept("materialized") {
			p.Accept("not", "materialized")
		}
		with.Queries = append(with.Queries, syntax.NamedQuery{Alias: alias, Query: p.subquery()})
	}
	return with
}

// names reads a list of columns in parentheses, if one comes next.
func (p *parser) names() []syntax.Name {
	if !p.Accept("(") {
		return nil
	}
	var names []syntax.Name
	for more := true; more; more = p.Accept(",") {
		names = append(names, syntax.Name{At: p.Pos(), Text: p.newName("a column")})
	}
	p.Expect(")")
	return names
}

func (p *parser) branch(operator syntax.SetOperator) syntax.Branch {
	branch := syntax.Branch{At: p.Pos(), Operator: operator, Term: p.term()}
	if p.Err() == nil && !operator.ByName {
		branch.At = branch.Term.Pos()
	}
	return branch
}

// term reads one branch of a query.
func (p *parser) term() syntax.Term {
	at := p.Pos()
	p.Charge(selectBytes + 3*pieceBytes)
	switch {
	case p.At("("):
		return &syntax.Nested{At: at, Query: p.subquery()}
	case p.Accept("values"):
		return p.valuesList()
	case p.At("select"), p.At("from"):
		return p.selectTerm()
	case p.atInspection(0):
		return p.inspection()
	case startsReshaping(p.Key()):
		return p.reshaping()
	case changeWords[p.Key()]:
		p.Refuse(p.Peek(0).Upper() + " inside a query")
	default:
		p.unexpected("SELECT")
	}
	return nil
}
