package datetime

import (
	"strings"

	"mrsql/internal/types"
)

// cursor reads text from left to right. A failure is remembered, so that a parser checks only once, at the end.
type cursor struct {
	text   []byte
	at     int
	failed bool
}

func (c *cursor) done() bool { return !c.failed && c.at == len(c.text) }

func (c *cursor) require(ok bool) { c.failed = c.failed || !ok }

// peek returns the next byte, or 0 at the end.
func (c *cursor) peek() byte {
	if c.at < len(c.text) {
		return c.text[c.at]
	}
	return 0
}

func (c *cursor) accept(b byte) bool {
	if c.at < len(c.text) && c.text[c.at] == b {
		c.at++
		return true
	}
	return false
}

func (c *cursor) expect(b byte) { c.require(c.accept(b)) }

// acceptWord accepts a word in any letter case.
func (c *cursor) acceptWord(word string) bool {
	end := c.at + len(word)
	if end > len(c.text) || !strings.EqualFold(string(c.text[c.at:end]), word) {
		return false
	}
	c.at = end
	return true
}

func (c *cursor) skipSpaces() {
	for isSpace(c.peek()) {
		c.at++
	}
}

// number reads between fewest and most digits.
func (c *cursor) number(fewest, most int) int {
	n, at := 0, c.at
	for end := min(at+most, len(c.text)); at < end && isDigit(c.text[at]); at++ {
		n = n*10 + int(c.text[at]-'0')
	}
	c.require(at-c.at >= fewest)
	c.at = at
	return n
}

// fraction reads the digits after a point as millionths.
func (c *cursor) fraction() int64 {
	start := c.at
	n := int64(c.number(1, 6))
	n *= types.Pow10[6-(c.at-start)]
	for isDigit(c.peek()) {
		c.at++
	}
	return n
}

func isDigit(b byte) bool { return b-'0' <= 9 }

func isSpace(b byte) bool { return b == ' ' || b == '\t' }
