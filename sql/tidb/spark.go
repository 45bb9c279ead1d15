package tidb

import (
	"slices"
	"strings"

	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// What may stand before a parenthesis, after AS, and as an operator, and mean in Spark's SQL what it does here.
var (
	sparkCalls = set("and or not in between when then else case like ilike from cast extract " +
		"abs ceil ceiling floor char_length character_length length lower upper trim coalesce nullif ifnull if isnan " +
		"greatest least year quarter month day dayofmonth hour minute current_date current_timestamp now")
	sparkCasts   = set("date string double")
	sparkFields  = set("year quarter month day hour minute")
	sparkSymbols = strings.Fields("( ) , . + - * / % = == <> != < <= > >= ||")
)

// ParseSparkExpression parses an expression that a Delta table keeps. It refuses all that Spark may take in another sense.
func ParseSparkExpression(source token.Source) (syntax.Expr, error) {
	tokens := token.Lex(source)
	check := token.NewCursor(source, tokens)
	for previous := ""; !check.Done(); previous = check.Next().Key() {
		if !agreesWithSpark(check, previous) {
			check.Failf(check.Pos(), "%s is not supported there, as its meaning in Spark may differ", check.Spelling(check.Peek(0)))
		}
	}
	if check.Err() != nil {
		return nil, check.Err()
	}

	p := &parser{Cursor: token.NewCursor(source, tokens)}
	e := p.expression()
	if !p.Done() {
		p.Expected("the end of the expression")
	}
	return e, p.Err()
}

func agreesWithSpark(c *token.Cursor, previous string) bool {
	switch t := c.Peek(0); t.Kind {
	case token.Word:
		isCall, isField := c.Peek(1).Key() == "(", previous == "(" && c.Peek(1).Key() == "from"
		return t.Key() != "select" && (!isCall || sparkCalls[t.Key()]) && (!isField || sparkFields[t.Key()]) &&
			(previous != "as" || sparkCasts[t.Key()])
	case token.String:
		return !strings.Contains(t.Value, `\`)
	case token.Symbol:
		return slices.Contains(sparkSymbols, t.Key())
	default:
		return t.Kind == token.Number || t.Kind == token.Quoted
	}
}
