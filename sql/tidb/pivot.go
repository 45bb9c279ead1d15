package tidb

import (
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

var (
	pivotWords   = set("pivot pivot_wider")
	unpivotWords = set("unpivot pivot_longer")
)

func startsReshaping(word string) bool { return pivotWords[word] || unpivotWords[word] }

// atReshaping reports whether PIVOT or UNPIVOT starts n tokens ahead, where its word could also be a name.
// It does if a table follows, and then ON, USING or GROUP BY.
func (p *parser) atReshaping(n int) bool {
	next := p.Peek(n + 1).Key()
	if !startsReshaping(p.Peek(n).Key()) || reserved[next] || next == "," {
		return false
	}
	for depth := 0; depth >= 0 && p.Peek(n).Kind != token.End; n++ {
		switch key := p.Peek(n).Key(); {
		case key == "(":
			depth++
		case key == ")":
			depth--
		case depth > 0:
		case key == "join", key == ",":
			return false
		case key == "on", key == "using", key == "group" && p.Peek(n+1).Key() == "by":
			return true
		}
	}
	return false
}

// reshaping reads PIVOT or UNPIVOT in the spelling that starts a query.
func (p *parser) reshaping() syntax.Term {
	word := p.Next()
	p.selects++
	from := p.joins()
	if pivotWords[word.Key()] {
		return p.pivot(&syntax.Pivot{At: word.Start, From: from})
	}
	return p.unpivot(&syntax.Unpivot{At: word.Start, From: from})
}

func (p *parser) pivot(pivot *syntax.Pivot) *syntax.Pivot {
	if !p.At("on") && !p.At("using") && !p.At("group") {
		p.Expected("ON, USING or GROUP BY")
	}
	if p.Accept("on") {
		pivot.On = list(p, p.pivotAxis)
	}
	if p.Accept("using") {
		pivot.Using = list(p, p.item)
	}
	if p.Accept("group", "by") {
		pivot.GroupBy = p.expressions()
	}
	return pivot
}

// pivotAxis reads an expression, and the IN that may list its values.
func (p *parser) pivotAxis() (axis syntax.PivotAxis) {
	p.Charge(selectBytes)
	axis.Key = p.ranked(func() {
		p.operand()
		for p.arithmetic() || p.comparison() || p.isTest() || !p.At("in") && p.membership() {
			p.chain()
		}
	})
	switch {
	case !p.Accept("in"):
	case p.atQuery(0):
		axis.Query = p.subquery()
	default:
		p.parenthesized(func() { axis.In = list(p, p.pivotValue) })
	}
	return axis
}

func (p *parser) pivotValue() *syntax.Selected {
	p.Charge(nodeBytes)
	value := &syntax.Selected{Name: syntax.Name{At: p.Pos()}, Value: p.expression()}
	value.Name.Text, value.Aliased = p.alias()
	return value
}

func (p *parser) unpivot(unpivot *syntax.Unpivot) *syntax.Unpivot {
	p.Expect("on")
	unpivot.On = list(p, p.item)
	if !p.Accept("into") {
		unpivot.Name = "name"
		unpivot.Values = []syntax.Name{{At: unpivot.At, Text: "value"}}
		return unpivot
	}

	p.Expect("name")
	unpivot.Name = p.newColumn().Text
	if !p.Accept("values") {
		p.Expect("value")
	}
	unpivot.Values = p.newColumns()
	return unpivot
}

// newColumns reads names, with or without parentheses around them.
func (p *parser) newColumns() []syntax.Name {
	if p.At("(") {
		return p.names()
	}
	return list(p, p.newColumn)
}

func (p *parser) newColumn() syntax.Name {
	if p.Peek(0).Kind == token.String && p.Peek(0).Value != "" {
		return syntax.Name{At: p.Pos(), Text: p.Next().Value}
	}
	return syntax.Name{At: p.Pos(), Text: p.Name("a column")}
}

// reshaped reads PIVOT (…) or UNPIVOT (…) after a table, with its alias.
func (p *parser) reshaped(from syntax.Table) syntax.Table {
	word := p.Next()
	p.Charge(selectBytes)
	p.chain()
	p.selects++

	var term syntax.Term
	if word.Key() == "pivot" {
		term = p.pivotClause(&syntax.Pivot{At: word.Start, From: from})
	} else {
		term = p.unpivotClause(&syntax.Unpivot{At: word.Start, From: from})
	}
	return &syntax.DerivedTable{Query: syntax.QueryOf(term), Alias: p.tableAlias()}
}

func (p *parser) pivotClause(pivot *syntax.Pivot) *syntax.Pivot {
	p.parenthesized(func() {
		pivot.Using = list(p, p.item)
		p.Expect("for")
		pivot.On = []syntax.PivotAxis{p.pivotAxis()}
		for !p.Done() && !p.At(")") && !p.At("group", "by") {
			pivot.On = append(pivot.On, p.pivotAxis())
		}
		if p.Accept("group", "by") {
			pivot.GroupBy = p.expressions()
		}
	})
	return pivot
}

func (p *parser) unpivotClause(unpivot *syntax.Unpivot) *syntax.Unpivot {
	if !p.Accept("exclude", "nulls") {
		unpivot.IncludeNulls = p.Accept("include", "nulls")
	}
	p.parenthesized(func() {
		unpivot.Values = p.newColumns()
		p.Expect("for")
		unpivot.Name = p.newColumn().Text
		p.Expect("in")
		p.parenthesized(func() { unpivot.On = list(p, p.item) })
	})
	return unpivot
}
