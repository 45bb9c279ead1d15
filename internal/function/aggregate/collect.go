package aggregate

import (
	"bytes"
	"encoding/binary"
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/types"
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
	// finish sets row i from a group's values, of which there is at least one. It may overwrite their spans.
	finish func(result *vector.Vector, i int, v values)

	value []byte
	spans []int64
}

// chain and piece number pieces from 1, so that 0 is none.
type chain struct{ first, last int32 }

type piece struct {
	from, to uint32
	next     int32
}

const pieceSize = 12

// values are one group's values, as spans of data.
type values struct {
	data  []byte
	spans []int64
}

func (v values) bytes(span int64) []byte { return v.data[vector.SpanOffset(span):endOf(span)] }

// sizedAt returns the span of what appendSized put at an offset.
func (v values) sizedAt(offset int) int64 {
	length, n := binary.Uvarint(v.data[offset:])
	return vector.Span(offset+n, int(length))
}

func endOf(span int64) int { return vector.SpanOffset(span) + vector.SpanLength(span) }

func (*collection) stateTypes() []types.Type { return []types.Type{textType} }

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
		return fault.New(fault.Resource,
			"an aggregate holds over 4GB of values; raise --reducers, or lower --memory so that it spills")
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
	return c.results(result, from, to, c.valuesOf)
}

func (c *collection) results(result *vector.Vector, from, to int, valuesOf func(chain) values) error {
	result.Reset(to - from)
	for i, chain := range c.states[from:to] {
		if chain.first == 0 {
			result.SetNull(i)
		} else {
			c.finish(result, i, valuesOf(chain))
		}
	}
	return checkAddressable(len(result.Data))
}

func (c *collection) valuesOf(chain chain) values {
	v := values{data: c.data, spans: c.spans[:0]}
	for at := chain.first; at != 0; at = c.pieces[at-1].next {
		for from, to := int(c.pieces[at-1].from), int(c.pieces[at-1].to); from < to; {
			span := v.sizedAt(from)
			v.spans = append(v.spans, span)
			from = endOf(span)
			if c.ordered {
				from = endOf(v.sizedAt(from))
			}
		}
	}
	c.spans = v.spans
	if c.ordered {
		slices.SortStableFunc(v.spans, func(a, b int64) int {
			return bytes.Compare(v.bytes(v.sizedAt(endOf(a))), v.bytes(v.sizedAt(endOf(b))))
		})
	}
	return v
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
		c.finish = func(result *vector.Vector, i int, _ values) { result.SetNull(i) }
	}
	return c
}

func joinedBy(separator string) func(*vector.Vector, int, values) {
	return func(result *vector.Vector, i int, v values) {
		start := len(result.Data)
		result.Data = append(result.Data, v.bytes(v.spans[0])...)
		for _, span := range v.spans[1:] {
			result.Data = append(append(result.Data, separator...), v.bytes(span)...)
		}
		result.Words[i] = vector.Span(start, len(result.Data)-start)
	}
}
