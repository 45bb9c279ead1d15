package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/parquet-go/bitpack/unsafecast"
	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/vector"
	"mrsql/internal/wordloop"
)

// plain is stored values, one after another, as the PLAIN encoding lays them out.
type plain struct {
	data []byte
	// at counts the bytes that have been read; of booleans, the bits.
	at int
	// offsets, if not nil, bound byte arrays that have no lengths between them.
	offsets []uint32
}

// width returns the bytes of one stored value, or 0 for booleans and byte arrays.
func (n *node) width() int {
	switch n.Type.V {
	case meta.Int32, meta.Float:
		return 4
	case meta.Int64, meta.Double:
		return 8
	case meta.Int96:
		return 12
	case meta.FixedLenByteArray:
		return max(int(n.TypeLength.V), 0)
	}
	return 0
}

// load makes dst the picked ones of the next n values of a leaf, or all if picks is nil: numbers as words, and all else
// as spans of p.data.
func (p *plain) load(dst *vector.Vector, leaf *node, n int, picks []int32) (err error) {
	dst.Reset(n)
	switch leaf.Type.V {
	case meta.Boolean:
		err = p.loadBits(dst.Words)
	case meta.ByteArray:
		dst.Borrow(p.data)
		err = p.loadSpans(dst.Words)
	case meta.Int32, meta.Float, meta.Int64, meta.Double:
		return p.loadNumbers(dst, leaf, n, picks)
	default:
		dst.Borrow(p.data)
		err = p.loadFixedSpans(dst.Words, leaf)
	}
	if picks != nil {
		dst.Truncate(len(pick(dst.Words, picks)))
	}
	return err
}

// skip passes over n values of a leaf.
func (p *plain) skip(leaf *node, n int) error {
	switch leaf.Type.V {
	case meta.Boolean:
		p.at += n
		return nil
	case meta.ByteArray:
		return p.skipSpans(n)
	}
	width := leaf.width()
	if width == 0 || len(p.data[p.at:])/width < n {
		return errShortPage
	}
	p.at += n * width
	return nil
}

func (p *plain) loadNumbers(dst *vector.Vector, leaf *node, n int, picks []int32) error {
	stored := p.data[p.at:]
	if err := p.skip(leaf, n); err != nil {
		return err
	}
	if picks != nil {
		dst.Truncate(len(picks))
	}

	words, narrow := dst.Words, leaf.width() == 4
	switch {
	case picks == nil && narrow:
		widen(words, unsafecast.Slice[int32](stored))
	case picks == nil:
		copy(unsafecast.Slice[byte](words), stored)
	case narrow:
		for i, at := range picks {
			words[i] = int64(int32(binary.LittleEndian.Uint32(stored[4*at:])))
		}
	default:
		wordloop.Gather(words, unsafecast.Slice[int64](stored[:8*n]), picks)
	}
	return nil
}

func (p *plain) loadFixedSpans(spans []int64, leaf *node) error {
	start, width := p.at, leaf.width()
	for i := range spans {
		spans[i] = vector.Span(start+i*width, width)
	}
	return p.skip(leaf, len(spans))
}

func (p *plain) skipSpans(n int) error {
	var spans [256]int64
	for ; n > 0; n -= len(spans) {
		if err := p.loadSpans(spans[:min(n, len(spans))]); err != nil {
			return err
		}
	}
	return nil
}

func (p *plain) loadBits(words []int64) error {
	if p.at+len(words) > 8*len(p.data) {
		return errShortPage
	}
	for i := range words {
		words[i] = int64(p.data[p.at/8] >> (p.at % 8) & 1)
		p.at++
	}
	return nil
}

func (p *plain) loadSpans(spans []int64) error {
	if p.offsets != nil {
		if len(p.offsets) <= len(spans) {
			return errShortPage
		}
		for i := range spans {
			spans[i] = vector.Span(int(p.offsets[i]), int(p.offsets[i+1]-p.offsets[i]))
		}
		p.offsets = p.offsets[len(spans):]
		return nil
	}
	data, at := p.data, p.at
	for i := range spans {
		if at+4 > len(data) {
			return errShortPage
		}
		size := int(binary.LittleEndian.Uint32(data[at:]))
		spans[i] = vector.Span(at+4, size)
		at += 4 + size
	}
	p.at = at
	if at > len(data) {
		return errShortPage
	}
	return nil
}

// decoder expands the pages whose encoding cannot be read a batch at a time.
type decoder struct {
	data    []byte
	offsets []uint32
}

func (d *decoder) size() int64 { return int64(cap(d.data) + 4*cap(d.offsets)) }

// decode returns the values in src, of which there are at most count.
func (d *decoder) decode(m *buffers, leaf *node, e meta.Encoding, src []byte, count int) (p plain, err error) {
	if len(src) == 0 {
		return plain{}, nil
	}
	if e == meta.DeltaBinaryPacked || e == meta.DeltaLengthByteArray || e == meta.DeltaByteArray {
		if deltaCount(src) > uint64(count) {
			return p, errors.New("a page has more values than it says")
		}
	}
	d.data, err = m.resize(d.data, count*max(leaf.width(), 8))
	if err != nil {
		return p, err
	}
	if leaf.Type.V == meta.ByteArray {
		d.data, err = m.resize(d.data, len(src)+d.sharedPrefixBytes(e, src))
		if err != nil {
			return p, err
		}
	}
	before := d.size()
	values, err := d.expand(leaf, pq.LookupEncoding(e), src)
	if err != nil {
		return p, fmt.Errorf("a page cannot be decoded: %s", err.Error())
	}
	p.data, p.offsets = values.Data()
	if cap(p.data) > cap(d.data) {
		d.data = p.data
	}
	if p.offsets != nil {
		d.offsets = p.offsets
	}
	return p, m.reserve(d.size() - before)
}

// sharedPrefixBytes returns what the texts of a page repeat of those before them, which can be any
// multiple of the page. It leaves a fault in src for expand to find.
func (d *decoder) sharedPrefixBytes(e meta.Encoding, src []byte) (total int) {
	if e != meta.DeltaByteArray {
		return 0
	}
	lengths, _ := pq.DeltaBinaryPacked.DecodeInt32(unsafecast.Slice[int32](d.data), src)
	for _, length := range lengths {
		total += int(max(length, 0))
	}
	return total
}

func (d *decoder) expand(leaf *node, e encoding.Encoding, src []byte) (encoding.Values, error) {
	dst := d.data[:0]
	switch leaf.Type.V {
	case meta.Int32:
		if e.Encoding() == meta.DeltaBinaryPacked {
			return decodeWrapping(dst, src, e)
		}
		return encoding.DecodeInt32(encoding.Int32ValuesFromBytes(dst), src, e)
	case meta.Int64:
		return encoding.DecodeInt64(encoding.Int64ValuesFromBytes(dst), src, e)
	case meta.Float:
		return encoding.DecodeFloat(encoding.FloatValuesFromBytes(dst), src, e)
	case meta.Double:
		return encoding.DecodeDouble(encoding.DoubleValuesFromBytes(dst), src, e)
	case meta.ByteArray:
		return encoding.DecodeByteArray(encoding.ByteArrayValues(dst, d.offsets[:0]), src, e)
	case meta.FixedLenByteArray:
		return encoding.DecodeFixedLenByteArray(encoding.FixedLenByteArrayValues(dst, leaf.width()), src, e)
	}
	return encoding.Values{}, fmt.Errorf("%s is no encoding of %s", e, leaf.Type.V)
}

// decodeWrapping decodes deltas of 32-bit numbers in 64 bits, as DuckDB computes those of unsigned
// ones. The low halves are the same either way.
func decodeWrapping(dst, src []byte, e encoding.Encoding) (encoding.Values, error) {
	wide, err := e.DecodeInt64(unsafecast.Slice[int64](dst), src)
	narrow := unsafecast.Slice[int32](wide)[:len(wide)]
	for i, n := range wide {
		narrow[i] = int32(n)
	}
	return encoding.Int32Values(narrow), err
}

// deltaCount returns the third number in the header of a delta encoding: that of its values.
func deltaCount(src []byte) (count uint64) {
	for range 3 {
		var size int
		count, size = binary.Uvarint(src)
		src = src[max(size, 0):]
	}
	return count
}
