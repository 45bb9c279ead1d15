package aggregate

import (
	"slices"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// cells holds a value of any type for each group, NULL at first. Replaced text stays in Data until compact.
type cells struct {
	*vector.Vector
	// live is the bytes that were in use when they were last counted.
	live int
}

func newCells(t types.Type) *cells {
	c := &cells{Vector: vector.New(t)}
	c.reset()
	return c
}

func (c *cells) reset() {
	c.Reset(0)
	c.MakeNulls()
	c.live = 0
}

func (c *cells) grow(n int) {
	if n > c.Len() {
		for g := c.Extend(n - c.Len()); g < n; g++ {
			c.Nulls[g] = true
		}
	}
}

// share gives group to the value of group from, without copying text.
func (c *cells) share(to, from int32) {
	c.Words[to], c.Nulls[to] = c.Words[from], c.Nulls[from]
	if c.High != nil {
		c.High[to] = c.High[from]
	}
}

// compact drops replaced text, once enough was added to pay for a walk over the groups.
func (c *cells) compact() {
	const slack = 16 << 10
	if len(c.Data) < 2*c.live+c.Len()+slack {
		return
	}
	c.live = 0
	for _, span := range c.Words {
		c.live += vector.SpanLength(span)
	}
	if c.live > len(c.Data)*3/4 {
		return
	}
	data := make([]byte, 0, 2*c.live)
	for g := range c.Words {
		text := c.Bytes(g)
		c.Words[g], data = vector.Span(len(data), len(text)), append(data, text...)
	}
	c.Data = data
}

// read makes v the values of groups from to to; without Nulls if it can, which is faster for its readers.
func (c *cells) read(v *vector.Vector, from, to int) {
	source := *c.Vector
	if !slices.Contains(c.Nulls[from:to], true) {
		source.Nulls = nil
	}
	v.Slice(&source, from, to)
}

func (c *cells) size() int { return 8*(len(c.Words)+len(c.High)) + len(c.Nulls) + len(c.Data) }
