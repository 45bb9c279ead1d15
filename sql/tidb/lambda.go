package tidb

import (
	"mrsql/internal/function"
	"mrsql/sql/syntax"
)

// higherOrderArguments reads the arguments of a function that takes a lambda. An arrow makes a lambda only where
// one is due, and is JSON's operator everywhere else.
func (p *parser) higherOrderArguments(call *syntax.Call, lambdaAt int) {
	for i := 0; i == 0 || p.Accept(","); i++ {
		if i == lambdaAt && p.atArrowLambda() {
			call.Args = append(call.Args, p.arrowLambda())
		} else {
			call.Args = append(call.Args, p.argument())
		}
	}
}

// atArrowLambda reports whether x -> or (x, y) -> comes next.
func (p *parser) atArrowLambda() bool {
	if !p.At("(") {
		return p.Peek(0).IsName() && p.Peek(1).Key() == "->"
	}
	last := 1
	for p.Peek(last).IsName() && p.Peek(last+1).Key() == "," {
		last += 2
	}
	return p.Peek(last).IsName() && p.Peek(last+1).Key() == ")" && p.Peek(last+2).Key() == "->"
}

func (p *parser) arrowLambda() syntax.Expr {
	lambda := &syntax.Lambda{}
	if p.At("(") {
		p.parenthesized(func() { lambda.Parameters = list(p, p.lambdaParameter) })
	} else {
		lambda.Parameters = []syntax.Name{p.lambdaParameter()}
	}
	p.Expect("->")
	lambda.Body = p.expression()
	return lambda
}

// atKeywordLambda tells the keyword LAMBDA from a column of that name.
func (p *parser) atKeywordLambda() bool {
	after := p.Peek(2).Key()
	return p.At("lambda") && p.Peek(1).IsName() && (after == ":" || after == ",")
}

func (p *parser) keywordLambda() syntax.Expr {
	p.Expect("lambda")
	lambda := &syntax.Lambda{Parameters: list(p, p.lambdaParameter)}
	p.Expect(":")
	lambda.Body = p.expression()
	return lambda
}

func (p *parser) lambdaParameter() syntax.Name {
	p.Charge(nodeBytes)
	at := p.Pos()
	return syntax.Name{At: at, Text: p.Name("a parameter")}
}

// comprehension reads FOR x IN list IF condition after the value in a list literal, which becomes a call of list_transform.
func (p *parser) comprehension(literal *syntax.Call) {
	if len(literal.Args) != 1 {
		p.Failf(p.Pos(), "syntax error: a list comprehension has one value before FOR")
		return
	}
	p.Expect("for")
	lambda := &syntax.Lambda{Parameters: list(p, p.lambdaParameter), Body: literal.Args[0]}
	p.Expect("in")
	literal.Name = function.ListTransform
	literal.Args = []syntax.Expr{p.expression(), lambda}
	if p.Accept("if") {
		lambda.Where = p.expression()
	}
}
