package tidb

import (
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// sampledTable reads a table with its TABLESAMPLE, if it has one.
func (p *parser) sampledTable() syntax.Table {
	table := p.table()
	if !p.Accept("tablesample") {
		return table
	}
	return p.sample(table)
}

// usingSample reads USING SAMPLE, if that comes next. Wherever it stands, it samples the rows of FROM.
func (p *parser) usingSample(s *syntax.Select) {
	if p.Accept("using", "sample") {
		s.From = p.sample(s.From)
	}
}

// sample reads size [(method[, seed])] or [method] (size), and then REPEATABLE (seed).
func (p *parser) sample(table syntax.Table) *syntax.Sampled {
	p.Charge(selectBytes)
	p.chain()
	s := &syntax.Sampled{At: p.Pos(), Table: table}
	method := ""
	if p.Peek(0).IsName() {
		method = p.sampleMethod()
	}
	if method != "" || p.At("(") {
		p.parenthesized(func() { p.sampleSize(s) })
	} else {
		p.sampleSize(s)
		method = p.methodAndSeed(s)
	}
	if s.Seed == nil && p.Accept("repeatable") {
		p.parenthesized(func() { s.Seed = p.expression() })
	}

	s.Reservoir = method == "reservoir"
	if method != "" && !s.Reservoir && !s.Percent {
		p.Failf(s.At, "%s sampling takes a percentage; write n%% or, for a number of rows, reservoir", method)
	}
	return s
}

// methodAndSeed reads (method[, seed]) if that comes next, and returns the method.
func (p *parser) methodAndSeed(s *syntax.Sampled) string {
	if !p.Accept("(") {
		return ""
	}
	method := p.sampleMethod()
	if p.Accept(",") {
		s.Seed = p.expression()
	}
	p.Expect(")")
	return method
}

func (p *parser) sampleMethod() string {
	if !p.At("reservoir") && !p.At("bernoulli") && !p.At("system") {
		p.Expected("a method of sampling: reservoir, bernoulli or system")
	}
	return p.Next().Key()
}

func (p *parser) sampleSize(s *syntax.Sampled) {
	switch p.Peek(0).Kind {
	case token.Param:
		s.Size = p.param()
	case token.Number:
		s.Size = syntax.LiteralOf(p.Next())
	default:
		p.Expected("the size of the sample, such as 100 ROWS or 10%")
	}
	s.Percent = p.acceptPercent()
	if !s.Percent {
		p.acceptRows()
	}
}

func (p *parser) acceptPercent() bool { return p.Accept("%") || p.Accept("percent") }
