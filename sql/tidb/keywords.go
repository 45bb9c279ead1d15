package tidb

import (
	"maps"
	"slices"
	"strings"

	"mrsql/internal/fault"
	"mrsql/sql/token"
)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

// reserved words are names only in quotes, after a dot, or after AS.
var reserved = set(`all and as between case distinct else except from having in intersect is join like not
	on or select then union using when where with`)

// continuing words carry on a statement after an expression or a table, so they are no alias without AS.
// Where an operand is due they are names.
var continuing = set(`anti asc asof at by collate cross desc end escape false fetch for full glob group ilike
	inner into isnull lateral left limit natural notnull null offset order outer over pivot positional
	qualify returning right semi similar tablesample to true unpivot window`)

// unsupported names the syntax that a word starts, where no rule has taken that word.
var unsupported = map[string]string{
	"into": "SELECT INTO", "returning": "RETURNING",
	"placing": "OVERLAY", "for": "FOR (locking, time travel)",
	"<=>": "the operator <=> (write IS NOT DISTINCT FROM)", "overlaps": "OVERLAPS",
	"!": "the operator ! (write NOT x, or factorial(n))",
}

// unexpected fails at the next token: by the name of the syntax that it starts, if that is known.
func (p *parser) unexpected(expected string) {
	switch {
	case unsupported[p.Key()] != "":
		p.Refuse(unsupported[p.Key()])
	case p.Peek(0).Kind == token.String:
		p.Expected(expected + "; an alias goes in double quotes, and x'…', b'…' and N'…' are not supported")
	case p.At("with", "rollup"), p.At("with", "cube"):
		p.Failf(p.Pos(), "WITH %[1]s is not supported; write GROUP BY %[1]s (…)", p.Peek(1).Upper())
	case p.At("with", "ordinality"):
		p.Refuse("WITH ORDINALITY on anything but unnest")
	default:
		p.Expected(expected)
	}
}

// atBareAlias reports whether the next token is an alias without AS.
func (p *parser) atBareAlias() bool {
	t := p.Peek(0)
	if t.Kind != token.Word {
		return t.Kind == token.Quoted
	}
	if p.Peek(1).Key() == "by" && !reserved[t.Value] && !continuing[t.Value] {
		p.Refuse(t.Upper() + " BY here")
	}
	return !reserved[t.Value] && !continuing[t.Value]
}

// refuseMisspeltClause fails at a bare alias that is nearly a keyword and has an operand after it, as in FROM t WHER x.
func (p *parser) refuseMisspeltClause() {
	word, next := p.Peek(0), p.Peek(1)
	isName := next.IsName() && !reserved[next.Key()] && !continuing[next.Key()] && next.Key() != "set"
	if word.Kind != token.Word || !isName && next.Kind != token.Number && next.Kind != token.String {
		return
	}
	if advice := fault.Suggest(word.Value, clauseWords); advice != "" {
		p.Failf(word.Start, "syntax error at %.40q%s", p.Spelling(word), advice)
	}
}

var clauseWords = strings.Fields("from where having qualify limit offset join union and")

// Keywords returns the words of statements, in lower case and sorted.
func Keywords() []string {
	words := set(`cast cube current date exclude exists extract filter first following grouping groups ignore
		interval last nulls partition preceding range recursive replace rollup row rows separator sets time
		timestamp try_cast unbounded values view within zone`)
	maps.Copy(words, reserved)
	maps.Copy(words, continuing)
	maps.DeleteFunc(words, func(word string, _ bool) bool { return unsupported[word] != "" })
	maps.Copy(words, set("analyze into matched set table tables temp"))
	for _, word := range statementWords {
		words[word] = true
	}
	return slices.Sorted(maps.Keys(words))
}
