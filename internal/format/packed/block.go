package packed

import (
	"encoding/binary"
	"errors"

	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/internal/wordloop"
)

// ErrDamaged is the error for bytes that no Encoder made for the type.
var ErrDamaged = errors.New("a packed block is damaged")

// Block decodes what an Encoder made. It never changes, so goroutines may share it.
type Block struct {
	columnType           types.Type
	rows                 int
	low, high            int64
	nulls, highs, values sequence
	dictionary           *vector.Dictionary
	text                 []byte
}

// Open reads the headers and the dictionary of a block. data must not change while the block or its vectors are in use.
func Open(t types.Type, data []byte) (*Block, error) {
	if len(data) < headerSize {
		return nil, ErrDamaged
	}
	b := &Block{
		columnType: t,
		rows:       int(binary.LittleEndian.Uint32(data)),
		low:        int64(binary.LittleEndian.Uint64(data[5:])),
		high:       int64(binary.LittleEndian.Uint64(data[13:])),
	}
	flags := data[4]
	if flags&hasHighs != 0 && !t.IsWide() || flags&isCoded != 0 && !t.HasSpans() {
		return nil, ErrDamaged
	}
	if err := b.openParts(flags, data[headerSize:]); err != nil {
		return nil, err
	}
	return b, nil
}

func (b *Block) openParts(flags byte, data []byte) (err error) {
	values := b.rows
	if b.columnType.HasSpans() && flags&isCoded == 0 {
		values++
	}
	parts := [...]struct {
		*sequence
		present bool
		length  int
	}{
		{&b.nulls, flags&hasNulls != 0, b.rows},
		{&b.highs, flags&hasHighs != 0, b.rows},
		{&b.values, true, values},
	}
	for _, part := range parts {
		if !part.present {
			continue
		}
		data, err = part.open(data)
		if err != nil || part.count != part.length {
			return ErrDamaged
		}
	}
	b.text = data
	if flags&isCoded != 0 {
		return b.openDictionary(data)
	}
	return nil
}

func (b *Block) openDictionary(data []byte) error {
	var offsets sequence
	text, err := offsets.open(data)
	if err != nil || offsets.count < 2 || offsets.count > maxEntries+1 {
		return ErrDamaged
	}
	entries := &vector.Vector{Type: b.columnType, Words: make([]int64, offsets.count-1)}
	entries.Borrow(text)
	b.text, b.dictionary = text, &vector.Dictionary{Values: entries}
	return readSpans(entries.Words, &offsets, 0, len(text))
}

// Rows returns the number of rows.
func (b *Block) Rows() int { return b.rows }

// HasNulls reports whether any row is NULL.
func (b *Block) HasNulls() bool { return b.nulls.count > 0 }

// Bounds returns the least and the greatest value. It is not ok if all are NULL, or if one word does not order them as an integer.
func (b *Block) Bounds() (low, high types.Value, ok bool) {
	ordering := b.columnType.Ordering()
	if ordering != types.ByWord && ordering != types.ByInt128 || b.highs.count > 0 || b.low > b.high {
		return low, high, false
	}
	both := vector.Vector{Type: b.columnType, Words: []int64{b.low, b.high}}
	return both.Value(0), both.Value(1), true
}

// Decode makes v the rows from to to, which lie within the block. v borrows the block's text.
func (b *Block) Decode(v *vector.Vector, from, to int) error {
	return b.decode(v, selection{from: from, count: to - from})
}

// DecodeRows is Decode for only the given rows, which ascend and are counted from from.
func (b *Block) DecodeRows(v *vector.Vector, from int, rows []int32) error {
	if len(rows) == 0 || int(rows[len(rows)-1]) == len(rows)-1 {
		return b.Decode(v, from, from+len(rows))
	}
	return b.decode(v, selection{from: from, count: int(rows[len(rows)-1]) + 1, rows: rows})
}

func (b *Block) decode(v *vector.Vector, chosen selection) (err error) {
	v.Reset(chosen.len())
	if !b.nulls.isZero(chosen.from, chosen.count) {
		b.decodeNulls(v, chosen)
	}
	switch {
	case b.dictionary != nil:
		err = b.decodeCodes(v, chosen)
	case b.columnType.HasSpans():
		err = b.decodeSpans(v, chosen)
	default:
		b.decodeWords(v, chosen)
	}
	return err
}

func (b *Block) decodeNulls(v *vector.Vector, chosen selection) {
	read(v.Words, &b.nulls, chosen)
	nulls := v.MakeNulls()
	for i, word := range v.Words {
		nulls[i] = word != 0
	}
}

// clearNulls sets the numbers of NULL rows to 0.
func clearNulls[T number](numbers []T, nulls []bool) {
	for i, null := range nulls {
		numbers[i] &= T(types.BoolWord(null) - 1)
	}
}

func (b *Block) decodeWords(v *vector.Vector, chosen selection) {
	read(v.Words, &b.values, chosen)
	clearNulls(v.Words, v.Nulls)
	switch {
	case !b.highs.isZero(chosen.from, chosen.count):
		read(v.Widen(), &b.highs, chosen)
	case v.High != nil:
		clear(v.High)
	}
	for i := range v.High {
		v.High[i] ^= v.Words[i] >> 63
	}
	v.Narrow()
}

func (b *Block) decodeCodes(v *vector.Vector, chosen selection) error {
	v.Borrow(b.text)
	codes := v.MakeCodes(b.dictionary)
	read(codes, &b.values, chosen)
	clearNulls(codes, v.Nulls)

	if !wordloop.Gather(v.Words, b.dictionary.Values.Words, codes) {
		return ErrDamaged
	}
	clearNulls(v.Words, v.Nulls)
	return nil
}

func (b *Block) decodeSpans(v *vector.Vector, chosen selection) (err error) {
	v.Borrow(b.text)
	if chosen.rows == nil {
		err = readSpans(v.Words, &b.values, chosen.from, len(b.text))
	} else {
		err = b.pickSpans(v, chosen)
	}
	clearNulls(v.Words, v.Nulls)
	return err
}

// readSpans sets spans to the texts that offsets bound from the given one on, which must lie within size bytes.
func readSpans(spans []int64, offsets *sequence, from, size int) error {
	read(spans, offsets, selection{from: from + 1})
	start := int(uint32(offsets.at(from)))
	var signs int
	for i, offset := range spans {
		end := int(uint32(offset))
		signs |= end - start
		spans[i] = vector.Span(start, end-start)
		start = end
	}
	if signs < 0 || start > size {
		return ErrDamaged
	}
	return nil
}

func (b *Block) pickSpans(v *vector.Vector, chosen selection) error {
	// Codes has no meaning without a dictionary, and is as long as is needed.
	v.Codes = vector.Resize(v.Codes, v.Len())
	starts := v.Codes
	readRows(starts, &b.values, chosen.from, chosen.rows)
	readRows(v.Words, &b.values, chosen.from+1, chosen.rows)
	var signs int
	for i, offset := range v.Words {
		start, end := int(uint32(starts[i])), int(uint32(offset))
		signs |= (end - start) | (len(b.text) - end)
		v.Words[i] = vector.Span(start, end-start)
	}
	if signs < 0 {
		return ErrDamaged
	}
	return nil
}
