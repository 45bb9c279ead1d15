package token

import (
	"fmt"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/memory"
)

// Cursor walks the tokens of one statement. It keeps the first error, and from then on stands at the
// end, where every loop over it stops: so a reader checks Err once, when it is done.
type Cursor struct {
	Source Source
	tokens []Token
	next   int
	err    error
	// Limit, if positive, bounds Charged: the bytes that what is made of the tokens will take.
	Limit, Charged int64
}

// NewCursor returns a cursor at the first of tokens.
func NewCursor(source Source, tokens []Token) *Cursor { return &Cursor{Source: source, tokens: tokens} }

// Err returns the first error.
func (c *Cursor) Err() error { return c.err }

// Peek returns the token n places after the next one.
func (c *Cursor) Peek(n int) Token {
	if c.next+n < len(c.tokens) {
		return c.tokens[c.next+n]
	}
	if len(c.tokens) == 0 {
		return Token{}
	}
	end := c.tokens[len(c.tokens)-1].End
	return Token{Start: end, End: end}
}

// Key returns the key of the next token.
func (c *Cursor) Key() string { return c.Peek(0).Key() }

// Pos returns where the next token starts.
func (c *Cursor) Pos() Pos { return c.Peek(0).Start }

// Done reports whether no token is left.
func (c *Cursor) Done() bool { return c.next >= len(c.tokens) }

// Next takes one token.
func (c *Cursor) Next() Token {
	t := c.Peek(0)
	c.next = min(c.next+1, len(c.tokens))
	return t
}

// Since returns the text from a place to the end of the last token taken.
func (c *Cursor) Since(start Pos) string {
	if c.next == 0 || c.err != nil {
		return ""
	}
	return string(c.Source[start:max(start, c.tokens[c.next-1].End)])
}

// At reports whether the next tokens have these keys.
func (c *Cursor) At(keys ...string) bool {
	for i, key := range keys {
		if c.next+i >= len(c.tokens) || c.tokens[c.next+i].Key() != key {
			return false
		}
	}
	return true
}

// Accept takes the next tokens if they have these keys.
func (c *Cursor) Accept(keys ...string) bool {
	if !c.At(keys...) {
		return false
	}
	c.next += len(keys)
	return true
}

// Expect takes tokens with these keys, or fails.
func (c *Cursor) Expect(keys ...string) {
	for _, key := range keys {
		if !c.Accept(key) {
			c.Expected(strings.ToUpper(key))
		}
	}
}

// Spelling returns a Word in the user's own letter case, and the value of any other token.
func (c *Cursor) Spelling(t Token) string {
	if t.Kind == Word {
		return string(c.Source[t.Start:t.End])
	}
	return t.Value
}

// Name takes a bare or quoted name; what says what it would name.
func (c *Cursor) Name(what string) string {
	if !c.Peek(0).IsName() {
		c.Expected(what)
	}
	return c.Spelling(c.Next())
}

// Expected fails with a syntax error at the next token.
func (c *Cursor) Expected(what string) {
	t := c.Peek(0)
	found := "the end of the statement"
	if t.Kind != End {
		found = fmt.Sprintf("%.40q", fault.Redact(string(c.Source[t.Start:t.End])))
	}
	if len(what) == 1 {
		what = `"` + what + `"`
	}
	c.Failf(t.Start, "syntax error at %s: expected %s", found, what)
}

// Charge counts memory that is needed for what was just read, and fails past the Limit.
func (c *Cursor) Charge(bytes int64) {
	c.Charged += bytes
	if c.Limit > 0 && c.Charged > c.Limit && c.err == nil {
		c.Fail(c.Pos(), TooLong(c.Limit))
	}
}

// TooLong returns the error for a statement whose trees would take more than limit bytes.
func TooLong(limit int64) error {
	return fault.New(fault.TooLarge, "the statement is too long for this memory budget: planning it takes over %s; "+
		"raise --memory, or put long lists of values in a file and join it", memory.FormatSize(limit))
}

// Refuse fails at the next token, which starts syntax that mrsql does not implement.
func (c *Cursor) Refuse(what string) { c.Failf(c.Pos(), "%s is not supported", what) }

// Failf fails with a fault of the query.
func (c *Cursor) Failf(at Pos, format string, args ...any) {
	if c.err == nil {
		c.Fail(at, fault.New(fault.Query, format, args...))
	}
}

// Fail keeps err, placed, unless there is an error already.
func (c *Cursor) Fail(at Pos, err error) {
	if c.err == nil {
		c.err, c.next = c.Source.Place(at, err), len(c.tokens)
	}
}
