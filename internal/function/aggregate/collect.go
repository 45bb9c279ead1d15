package aggregate

import (
	"bytes"
	"encoding/binary"
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/vector"
)

// collection keeps every value of each group, as a chain of pieces of one array. A piece holds
// whole entries: a value, then its sort key if the call is ordered, each after its length. A state
// is a group's entries, one after another.
type collection struct {
	slots[chain]
	pieces []piece
	data   []byte

	ordered, keepsNulls bool
	// encode appends the bytes by which a value is kept.
	encode func(v *vector.Vector, dst []byte, i int) []byte
	// finish sets row i from a group's entries, of which there is at least one. It may reorder them.
	finish func(result *vector.Vector, i int, entries []entry)

	value   []byte
	entries []entry
}

// chain and piece number pieces from 1, so that 0 is none.
type chain struct{ first, last int32 }

type piece struct {
	from, to uint32
	next     int32
}

const pieceSize = 12

type entry struct{ value, key []byte }

func (*collection) stateTypes() []vector.Type { return []vector.Type{textType} }

// link gives group g the data from an offset to the end.
func (c *collection) link(g int32, from int) {
	chain := &c.states[g]
	if chain.last != 0 && int(c.pieces[chain.last-1].to) == from {
		c.pieces[chain.last-1].to = uint32(len(c.data))
		return
	}
	c.pieces = append(c.pieces, piece{from: uint32(from), to: uint32(len(c.data))})
	added := int32(len(c.pieces))
	if chain.last == 0 {
		chain.first = added
	} else {
		c.pieces[chain.last-1].next = added
	}
	chain.last = added
}

func appendSized(dst, b []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(b))), b...)
}

func cutSized(src []byte) (b, rest []byte) {
	length, n := binary.Uvarint(src)
	return src[n:][:length], src[n:][length:]
}

func (c *collection) Update(groups []int32, args []*vector.Vector) error {
	for i, g := range groups {
		if args[0].IsNull(i) && !c.keepsNulls {
			continue
		}
		from := len(c.data)
		c.value = c.encode(args[0], c.value[:0], i)
		c.data = appendSized(c.data, c.value)
		if c.ordered {
			c.data = appendSized(c.data, args[1].Bytes(i))
		}
		c.link(g, from)
	}
	return checkAddressable(len(c.data))
}

func (c *collection) Merge(groups []int32, states []*vector.Vector) error {
	for i, g := range groups {
		if state := states[0].Bytes(i); len(state) > 0 {
			c.data = append(c.data, state...)
			c.link(g, len(c.data)-len(state))
		}
	}
	return checkAddressable(len(c.data))
}

func checkAddressable(size int) error {
	if size > vector.MaxData {
		return fault.New(fault.Resource, "an aggregate holds over 4GB of values; raise --reducers, or lower --memory so that it spills")
	}
	return nil
}

func (c *collection) States(states []*vector.Vector, from, to int) {
	v := states[0]
	v.Reset(to - from)
	for i, chain := range c.states[from:to] {
		start := len(v.Data)
		for at := chain.first; at != 0; at = c.pieces[at-1].next {
			v.Data = append(v.Data, c.data[c.pieces[at-1].from:c.pieces[at-1].to]...)
		}
		v.Words[i] = vector.Span(start, len(v.Data)-start)
	}
}

func (c *collection) Results(result *vector.Vector, from, to int) error {
	result.Reset(to - from)
	for i, chain := range c.states[from:to] {
		if chain.first == 0 {
			result.SetNull(i)
		} else {
			c.finish(result, i, c.entriesOf(chain))
		}
	}
	return checkAddressable(len(result.Data))
}

func (c *collection) entriesOf(chain chain) []entry {
	c.entries = c.entries[:0]
	for at := chain.first; at != 0; at = c.pieces[at-1].next {
		for rest := c.data[c.pieces[at-1].from:c.pieces[at-1].to]; len(rest) > 0; {
			var e entry
			if e.value, rest = cutSized(rest); c.ordered {
				e.key, rest = cutSized(rest)
			}
			c.entries = append(c.entries, e)
		}
	}
	if c.ordered {
		slices.SortStableFunc(c.entries, func(a, b entry) int { return bytes.Compare(a.key, b.key) })
	}
	return c.entries
}

func (c *collection) Reset() {
	c.slots.Reset()
	c.pieces, c.data = c.pieces[:0], c.data[:0]
}

func (c *collection) Size() int { return c.slots.Size() + pieceSize*len(c.pieces) + len(c.data) }

func newList(f Function) accumulator {
	return &collection{ordered: f.Ordered, keepsNulls: true, encode: (*vector.Vector).AppendElement, finish: joinedBy("")}
}

func newJoin(f Function) accumulator {
	c := &collection{ordered: f.Ordered, encode: (*vector.Vector).AppendText, finish: joinedBy(f.Params[0].Text)}
	if f.Params[0].Null {
		c.finish = func(result *vector.Vector, i int, _ []entry) { result.SetNull(i) }
	}
	return c
}

func joinedBy(separator string) func(*vector.Vector, int, []entry) {
	return func(result *vector.Vector, i int, entries []entry) {
		start := len(result.Data)
		result.Data = append(result.Data, entries[0].value...)
		for _, e := range entries[1:] {
			result.Data = append(append(result.Data, separator...), e.value...)
		}
		result.Words[i] = vector.Span(start, len(result.Data)-start)
	}
}
