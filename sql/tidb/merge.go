package tidb

import (
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
)

func (p *parser) merge(with *syntax.With) *syntax.Merge {
	p.Expect("merge", "into")
	merge := &syntax.Merge{Changing: syntax.Changing{With: with, Table: p.aliasedTarget()}}
	p.Expect("using")
	merge.Source = p.joins()
	nameSubqueries(merge.Source, 0)

	switch {
	case p.Accept("on"):
		merge.On = p.expression()
	case p.At("using", "("):
		p.Next()
		merge.Using = p.names()
	default:
		p.Expected("ON or USING")
	}

	taken := map[syntax.Matching]bool{}
	for more := true; more; more = p.At("when") {
		clause := p.mergeClause()
		if taken[clause.Matching] {
			p.Failf(clause.At, "no row can reach this clause, as an earlier one of its kind has no AND; put that one last")
		}
		taken[clause.Matching] = clause.Condition == nil
		merge.Clauses = append(merge.Clauses, clause)
	}
	return merge
}

func (p *parser) mergeClause() syntax.MergeClause {
	p.Charge(selectBytes)
	clause := syntax.MergeClause{At: p.Pos()}
	p.Expect("when")
	switch {
	case p.Accept("not", "matched", "by", "source"):
		clause.Matching = syntax.NotMatchedBySource
	case p.Accept("not", "matched", "by", "target"), p.Accept("not", "matched"):
		clause.Matching = syntax.NotMatchedByTarget
	case !p.Accept("matched"):
		p.Expected("MATCHED or NOT MATCHED")
	}
	clause.Condition = p.condition("and")
	p.Expect("then")

	hasTarget := clause.Matching != syntax.NotMatchedByTarget
	switch {
	case p.Accept("do", "nothing"):
		clause.Skips = true
	case p.Accept("error"):
		clause.Fails = true
		if !p.Done() && !p.At("when") && !p.At("returning") {
			clause.Message = p.expression()
		}
	case hasTarget && p.Accept("update"):
		p.mergeUpdate(&clause)
	case hasTarget && p.Accept("delete"):
		clause.Action = logical.DeleteRow
	case hasTarget:
		p.Expected("UPDATE, DELETE, DO NOTHING or ERROR, as the target has this row")
	case p.Accept("insert"):
		p.mergeInsert(&clause)
	default:
		p.Expected("INSERT, DO NOTHING or ERROR, as the target lacks this row")
	}
	return clause
}

// mergeUpdate reads what follows THEN UPDATE.
func (p *parser) mergeUpdate(clause *syntax.MergeClause) {
	clause.Action = logical.UpdateRow
	switch {
	case p.Accept("set", "*"):
		clause.Pairing = syntax.ByPosition
	case p.Accept("set"):
		clause.Columns, clause.Values = syntax.Unzip(p.assignments())
	default:
		clause.Pairing = p.pairing()
	}
	if clause.Pairing != syntax.Listed && clause.Matching == syntax.NotMatchedBySource {
		p.Failf(clause.At, "these rows have no source row to take their values from; write UPDATE SET column = value")
	}
}

// mergeInsert reads what follows THEN INSERT.
func (p *parser) mergeInsert(clause *syntax.MergeClause) {
	clause.Action = logical.InsertRow
	switch {
	case p.Accept("default", "values"):
		clause.Columns = []syntax.Name{}
	case p.At("("), p.At("values"):
		clause.Columns = p.names()
		p.Expect("values")
		clause.Values = p.valuesRow().Values
	default:
		clause.Pairing = p.pairing()
		p.Accept("*")
	}
}
