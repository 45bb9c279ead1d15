package packed

import (
	"encoding/binary"
	"slices"

	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/internal/wordloop"
)

// The flags of a block.
const (
	hasNulls = 1 << iota
	hasHighs
	isCoded
)

const headerSize = 4 + 1 + 8 + 8

// Encoder makes the blocks of one column, one after another, in buffers that it keeps.
type Encoder struct {
	columnType types.Type
	rows       int
	// nulls and highs lack the zeros since the last vector that had any other number.
	nulls, highs, values, entries sequenceWriter
	// coded says that the text is in dictionary, and not in text.
	coded      bool
	dictionary *dictionaryWriter
	text       []byte
	scratch    []int64
}

// NewEncoder returns an encoder for vectors of type t.
func NewEncoder(t types.Type) *Encoder {
	e := &Encoder{columnType: t}
	if t.HasSpans() {
		e.dictionary = &dictionaryWriter{entries: vector.Vector{Type: t}}
	}
	e.Reset()
	return e
}

// Reset drops the rows that were added.
func (e *Encoder) Reset() {
	e.rows, e.text = 0, e.text[:0]
	for _, w := range e.sequences() {
		w.reset()
	}
	e.coded = e.dictionary != nil
	if e.coded {
		e.dictionary.reset()
	}
}

func (e *Encoder) sequences() [4]*sequenceWriter {
	return [...]*sequenceWriter{&e.nulls, &e.highs, &e.values, &e.entries}
}

// Size returns the bytes that the encoder's buffers take.
func (e *Encoder) Size() int {
	size := cap(e.text) + 8*cap(e.scratch)
	for _, w := range e.sequences() {
		size += w.size()
	}
	if e.dictionary != nil {
		size += e.dictionary.size()
	}
	return size
}

// Add adds the rows of v to the block, whose text must stay below vector.MaxData, counting that of every row.
func (e *Encoder) Add(v *vector.Vector) {
	e.scratch = vector.Resize(e.scratch, v.Len())
	anyNull := slices.Contains(v.Nulls, true)
	if anyNull {
		e.addNulls(v.Nulls)
	}
	if v.High != nil {
		e.addHighs(v)
	}
	switch {
	case e.columnType.HasSpans():
		e.addTexts(v)
	case anyNull || e.values.count < e.rows:
		e.addWordsAmongNulls(v)
	default:
		e.values.add(v.Words)
	}
	e.rows += v.Len()
}

func (e *Encoder) addNulls(nulls []bool) {
	for i, null := range nulls {
		e.scratch[i] = types.BoolWord(null)
	}
	e.nulls.padTo(e.rows, 0)
	e.nulls.add(e.scratch)
}

func (e *Encoder) addHighs(v *vector.Vector) {
	var differences int64
	for i, high := range v.High {
		e.scratch[i] = high ^ v.Words[i]>>63
		differences |= e.scratch[i]
	}
	if differences != 0 {
		e.highs.padTo(e.rows, 0)
		e.highs.add(e.scratch)
	}
}

// addWordsAmongNulls lets a value stand in for the NULLs, so that they neither widen a frame nor move the bounds.
// Vectors that are all NULL wait for the next value.
func (e *Encoder) addWordsAmongNulls(v *vector.Vector) {
	first := 0
	if v.Nulls != nil {
		first = slices.Index(v.Nulls, false)
	}
	if first < 0 || v.Len() == 0 {
		return
	}
	standIn := v.Words[first]
	copy(e.scratch, v.Words)
	for i, null := range v.Nulls {
		e.scratch[i] |= standIn & -types.BoolWord(null)
	}
	e.values.padTo(e.rows, standIn)
	e.values.add(e.scratch)
}

func (e *Encoder) addTexts(v *vector.Vector) {
	if e.coded && e.dictionary.encode(e.scratch, v) {
		e.values.add(e.scratch)
		return
	}
	if e.coded {
		e.spellOut()
	}
	e.appendTexts(&e.values, v.Words, v.Data)
}

// appendTexts adds texts to e.text, and the offsets that bound them to w.
func (e *Encoder) appendTexts(w *sequenceWriter, spans []int64, data []byte) {
	total := wordloop.SumHighHalves(spans)
	at := len(e.text)
	if at+total+vector.ShortText > cap(e.text) {
		e.text = slices.Grow(e.text, max(total+vector.ShortText, at))
	}
	text, ends := e.text[:at+total], vector.Resize(e.scratch, len(spans))
	for i, span := range spans {
		offset, length := vector.SpanOffset(span), vector.SpanLength(span)
		copy(text[at:], data[offset:offset+length])
		at += length
		ends[i] = int64(at)
	}
	e.text, e.scratch = text, ends
	w.padTo(1, 0)
	w.add(ends)
}

// spellOut gives up the dictionary, and puts the text of the rows so far in place of their codes.
func (e *Encoder) spellOut() {
	e.values.finish()
	codes := e.values.sequence()
	e.coded, e.values = false, sequenceWriter{}
	e.values.reset()

	entries := &e.dictionary.entries
	spans := make([]int64, min(e.rows, frameLength))
	for from := 0; from < e.rows; from += frameLength {
		spans = spans[:min(e.rows-from, frameLength)]
		read(spans, &codes, selection{from: from})
		for i, code := range spans {
			spans[i] = entries.Words[code]
		}
		e.appendTexts(&e.values, spans, entries.Data)
	}
}

// Finish appends the block to dst, which it grows at most once, and starts the next.
func (e *Encoder) Finish(dst []byte) []byte {
	if e.coded && 2*e.dictionary.entries.Len() >= e.rows {
		e.spellOut()
	}
	low, high := e.completeValues()
	flags, parts := e.parts()
	size := headerSize + len(e.text) + padding
	for _, part := range parts {
		size += part.finish()
	}

	dst = binary.LittleEndian.AppendUint32(slices.Grow(dst, size), uint32(e.rows))
	dst = binary.LittleEndian.AppendUint64(append(dst, flags), uint64(low))
	dst = binary.LittleEndian.AppendUint64(dst, uint64(high))
	for _, part := range parts {
		dst = part.appendTo(dst)
	}
	dst = append(append(dst, e.text...), make([]byte, padding)...)
	e.Reset()
	return dst
}

// completeValues adds what the values still lack, and returns the bounds of the words. With no word, low is above high.
func (e *Encoder) completeValues() (low, high int64) {
	switch {
	case e.coded:
		e.appendTexts(&e.entries, e.dictionary.entries.Words, e.dictionary.entries.Data)
	case e.columnType.HasSpans():
		e.values.padTo(1, 0)
	default:
		low, high = e.values.bounds()
		e.values.padTo(e.rows, high)
	}
	return low, high
}

// parts returns the sequences that the block needs, complete and in their order, and the flags that say which.
func (e *Encoder) parts() (flags byte, parts []*sequenceWriter) {
	if e.nulls.count > 0 {
		e.nulls.padTo(e.rows, 0)
		flags, parts = flags|hasNulls, append(parts, &e.nulls)
	}
	if e.highs.count > 0 {
		e.highs.padTo(e.rows, 0)
		flags, parts = flags|hasHighs, append(parts, &e.highs)
	}
	parts = append(parts, &e.values)
	if e.coded {
		flags, parts = flags|isCoded, append(parts, &e.entries)
	}
	return flags, parts
}
