package aggregate

import (
	"encoding/binary"
	"math"
	"slices"

	"mrsql/internal/vector"
)

// wordCollection is a collection of values of one word, whose entries are those words in a form that
// orders as an integer. New values wait in the order of their arrival, and are brought to their groups
// all at once: linking each would miss the cache, and so would following the links.
type wordCollection struct {
	collection
	doubles bool
	// waiting[i] belongs to the group owners[i].
	waiting []int64
	owners  []int32
	offsets []int
}

const waitingBytes = vector.WordBytes + 4

func (c *wordCollection) Update(groups []int32, args []*vector.Vector) error {
	v, first := args[0], len(c.waiting)
	if v.Nulls == nil {
		c.waiting = append(c.waiting, v.Words[:len(groups)]...)
		c.owners = append(c.owners, groups...)
	} else {
		for i, g := range groups {
			if !v.Nulls[i] {
				c.waiting, c.owners = append(c.waiting, v.Words[i]), append(c.owners, g)
			}
		}
	}
	if c.doubles {
		added := c.waiting[first:]
		for i, word := range added {
			added[i] = orderingWord(word)
		}
	}
	return checkAddressable(len(c.data) + vector.WordBytes*len(c.waiting))
}

// orderingWord returns the word in the element of a double. Unlike types.OrderedDouble, it keeps the sign of a zero.
func orderingWord(word int64) int64 {
	if math.IsNaN(math.Float64frombits(uint64(word))) {
		return int64(math.Float64bits(math.NaN()))
	}
	return word ^ (word >> 63 & math.MaxInt64)
}

// settle gives each group one piece with its waiting values, by a counting sort.
func (c *wordCollection) settle() {
	if len(c.waiting) == 0 {
		return
	}
	c.offsets = grown(c.offsets[:0], len(c.states))
	offsets := c.offsets
	for _, g := range c.owners {
		offsets[g] += vector.WordBytes
	}
	c.data = slices.Grow(c.data, vector.WordBytes*len(c.waiting))
	for g, size := range offsets {
		offsets[g] = len(c.data)
		if size > 0 {
			c.data = c.data[:len(c.data)+size]
			c.link(int32(g), offsets[g])
		}
	}
	data, waiting := c.data, c.waiting[:len(c.owners)]
	for i, g := range c.owners {
		binary.LittleEndian.PutUint64(data[offsets[g]:], uint64(waiting[i]))
		offsets[g] += vector.WordBytes
	}
	c.waiting, c.owners = c.waiting[:0], c.owners[:0]
}

func (c *wordCollection) States(states []*vector.Vector, from, to int) {
	c.settle()
	c.collection.States(states, from, to)
}

// Results gives finish the words themselves in place of spans.
func (c *wordCollection) Results(result *vector.Vector, from, to int) error {
	c.settle()
	return c.results(result, from, to, c.wordsOf)
}

func (c *wordCollection) wordsOf(chain chain) values {
	words := c.spans[:0]
	for at := chain.first; at != 0; at = c.pieces[at-1].next {
		piece := c.data[c.pieces[at-1].from:c.pieces[at-1].to]
		for ; len(piece) >= vector.WordBytes; piece = piece[vector.WordBytes:] {
			words = append(words, int64(binary.LittleEndian.Uint64(piece)))
		}
	}
	c.spans = words
	return values{spans: words}
}

func (c *wordCollection) Reset() {
	c.collection.Reset()
	c.waiting, c.owners = c.waiting[:0], c.owners[:0]
}

func (c *wordCollection) Size() int { return c.collection.Size() + waitingBytes*len(c.waiting) }
