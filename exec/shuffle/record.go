package shuffle

import (
	"encoding/binary"
	"math"
	"slices"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Record is one row and its key:
//
//	size (4 bytes) | hash (8), or offset of the sort key (4) | NULL bits | words | ends of texts (4 each) | texts | sort key
type Record []byte

const (
	sizeBytes   = 4
	hashBytes   = 8
	offsetBytes = 4
)

var le = binary.LittleEndian

// recordAt returns the record that starts a run of bytes.
func recordAt(bytes []byte) Record { return bytes[:le.Uint32(bytes)] }

// Hash returns the key of a record of a hashed shuffle. It is stored so that its bytes sort as it does.
func (r Record) Hash() uint64 { return binary.BigEndian.Uint64(r[sizeBytes:]) }

// Layout says where the columns are in a shuffle's records.
type Layout struct {
	types  []types.Type
	sorted bool
	// hashLeads is set if keys start with a hash, as all do but those of a total order.
	hashLeads bool
	// offsets holds where each column's word is, or for a text, its end.
	offsets   []int
	nulls     int
	firstText int
	fixed     int
}

func newLayout(spec *Spec) *Layout {
	columnTypes := spec.Types
	l := &Layout{
		types: columnTypes, sorted: spec.Sorted, hashLeads: !spec.Sorted || len(spec.Keys) > 0,
		offsets: make([]int, len(columnTypes)), nulls: sizeBytes + hashBytes,
	}
	if spec.Sorted {
		l.nulls = sizeBytes + offsetBytes
	}
	l.fixed = l.nulls + (len(columnTypes)+7)/8
	for i, t := range columnTypes {
		if t.HasSpans() {
			continue
		}
		l.offsets[i] = l.fixed
		l.fixed += 8
		if t.IsWide() {
			l.fixed += 8
		}
	}
	l.firstText = l.fixed
	for i, t := range columnTypes {
		if t.HasSpans() {
			l.offsets[i] = l.fixed
			l.fixed += offsetBytes
		}
	}
	return l
}

// Types returns the types of the columns.
func (l *Layout) Types() []types.Type { return l.types }

func (l *Layout) key(r Record) []byte {
	if l.sorted {
		return r[le.Uint32(r[sizeBytes:]):]
	}
	return r[sizeBytes : sizeBytes+hashBytes]
}

// measure sets the size of each row's record, without a sort key.
func (l *Layout) measure(sizes []int, columns []*vector.Vector) {
	for i := range sizes {
		sizes[i] = l.fixed
	}
	for _, v := range columns {
		if v.Type.HasSpans() {
			for i, span := range v.Words[:len(sizes)] {
				sizes[i] += vector.SpanLength(span)
			}
		}
	}
}

// text is a column of spans, and where its ends go in a record.
type text struct {
	spans []int64
	data  []byte
	end   int
}

func (l *Layout) texts(texts []text, columns []*vector.Vector) []text {
	for c, v := range columns {
		if v.Type.HasSpans() {
			texts = append(texts, text{v.Words, v.Data, l.offsets[c]})
		}
	}
	return texts
}

// putTexts writes the texts of a row, and spoils what follows them in their page.
func (l *Layout) putTexts(r Record, texts []text, row int) {
	at := l.fixed
	for i := range texts {
		t := &texts[i]
		span := t.spans[row]
		offset, length := vector.SpanOffset(span), vector.SpanLength(span)
		vector.CopyOver(r[at:], t.data[offset:offset+length])
		at += length
		le.PutUint32(r[t.end:], uint32(at))
	}
}

// putWords writes the rest of the rows from first on into their records, a column at a time.
func (l *Layout) putWords(records []Record, columns []*vector.Vector, first int) {
	for c := 0; c < len(columns); c += 8 {
		putNulls(records, l.nulls+c/8, columns[c:min(c+8, len(columns))], first)
	}
	for c, v := range columns {
		if v.Type.HasSpans() {
			continue
		}
		at, words := l.offsets[c], v.Words[first:][:len(records)]
		for i, r := range records {
			le.PutUint64(r[at:at+8], uint64(words[i]))
		}
		if l.types[c].IsWide() {
			for i, r := range records {
				le.PutUint64(r[at+8:], uint64(v.Int128(first+i).Hi))
			}
		}
	}
}

// putNulls writes the byte of NULL bits for up to eight columns.
func putNulls(records []Record, at int, columns []*vector.Vector, first int) {
	for _, r := range records {
		r[at] = 0
	}
	for c, v := range columns {
		if v.Nulls == nil {
			continue
		}
		nulls := v.Nulls[first:][:len(records)]
		for i, r := range records {
			r[at] |= byte(types.BoolWord(nulls[i])) << (c & 7)
		}
	}
}

// Decode resets v to a copy of one column of the records.
func (l *Layout) Decode(v *vector.Vector, column int, records []Record) {
	v.Reset(len(records))
	at, words := l.offsets[column], v.Words[:len(records)]
	nullByte := l.nulls + column/8
	nullBit := byte(1) << (column % 8)
	var nulls byte
	if v.Type.HasSpans() {
		nulls = l.decodeTexts(v, at, nullByte, records)
	} else {
		for i, r := range records {
			words[i] = int64(le.Uint64(r[at : at+8]))
			nulls |= r[nullByte]
		}
	}
	if v.Type.IsWide() {
		high := v.Widen()
		for i, r := range records {
			high[i] = int64(le.Uint64(r[at+8:]))
		}
		v.Narrow()
	}
	if nulls&nullBit != 0 {
		marks := v.MakeNulls()[:len(records)]
		for i, r := range records {
			marks[i] = r[nullByte]&nullBit != 0
		}
	}
}

// decodeTexts copies the texts whose ends are stored at an offset, and returns the union of a byte of NULL bits.
func (l *Layout) decodeTexts(v *vector.Vector, at, nullByte int, records []Record) (nulls byte) {
	spans := v.Words[:len(records)]
	// A text starts where the one before it ends, and the first after the fixed part.
	var fixed, previous uint64 = 0, math.MaxUint32
	if at == l.firstText {
		fixed, previous = uint64(l.fixed), 0
	}
	total := 0
	for i, r := range records {
		ends := le.Uint64(r[at-offsetBytes : at+offsetBytes])
		start := ends&previous | fixed
		length := int(ends>>32 - start)
		spans[i] = vector.Span(int(start), length)
		total += length
		nulls |= r[nullByte]
	}

	data, end := slices.Grow(v.Data, total+vector.ShortText)[:total], 0
	for i, r := range records {
		start, length := vector.SpanOffset(spans[i]), vector.SpanLength(spans[i])
		vector.CopyOver(data[end:], r[start:start+length])
		spans[i] = vector.Span(end, length)
		end += length
	}
	v.Data = data
	return nulls
}

// DecodeBatch resets b to a copy of the records' leading columns.
func (l *Layout) DecodeBatch(b *vector.Batch, records []Record) {
	b.Len = len(records)
	for column, v := range b.Columns {
		l.Decode(v, column, records)
	}
}
