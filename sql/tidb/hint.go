package tidb

import (
	"maps"
	"slices"
	"strings"

	"mrsql/internal/fault"
	"mrsql/plan/logical"
	"mrsql/sql/token"
)

// hintNames tells for each hint whether it asks for a broadcast.
var hintNames = map[string]bool{
	"broadcast_join": true, "broadcastjoin": true, "broadcast": true, "mapjoin": true, "shuffle_join": false,
}

// readHints reads the hints in one comment: NAME(table, …) ….
func readHints(source token.Source, comment token.Token) ([]logical.Hint, error) {
	tokens, offset := token.Lex(token.Source(comment.Value)), comment.Start+token.Pos(len("/*+"))
	for i := range tokens {
		tokens[i].Start += offset
		tokens[i].End += offset
	}
	var hints []logical.Hint
	c := token.NewCursor(source, tokens)
	for !c.Done() {
		at, name := c.Pos(), strings.ToLower(c.Name("a hint such as BROADCAST_JOIN(t)"))
		broadcast, known := hintNames[name]
		if !known {
			c.Failf(at, "the hint %s is not supported%s", strings.ToUpper(name), fault.Suggest(name, slices.Sorted(maps.Keys(hintNames))))
		}
		hint := logical.Hint{Broadcast: broadcast}
		c.Expect("(")
		for more := true; more; more = c.Accept(",") {
			hint.Tables = append(hint.Tables, strings.ToLower(c.Name("a table")))
		}
		c.Expect(")")
		c.Accept(",")
		hints = append(hints, hint)
	}
	return hints, c.Err()
}
