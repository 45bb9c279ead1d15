package cache

import (
	"slices"

	"mrsql/internal/vector"
)

// piece is what a text is copied in: one move, whatever its length.
type piece = [16]byte

// copyVector makes v, which is empty, a copy of src with its text. It takes two thirds of the time of Append.
func copyVector(v, src *vector.Vector) {
	if !src.Type.HasSpans() {
		v.Slice(src, 0, src.Len())
		return
	}
	v.Reset(src.Len())
	if src.Nulls != nil {
		copy(v.MakeNulls(), src.Nulls)
	}

	total := 0
	for _, span := range src.Words {
		total += vector.SpanLength(span)
	}
	room := total + 2*len(piece{})
	text := slices.Grow(v.Data, room)[:room]
	copyTexts(v.Words, text, src.Words, src.Data)
	v.Data = text[:total]
}

// copyTexts lays the texts of spans end to end in text, which has two pieces to spare, and sets their new spans.
func copyTexts(newSpans []int64, text []byte, spans []int64, data []byte) {
	const size = len(piece{})
	at := 0
	newSpans = newSpans[:len(spans)]
	for i, span := range spans {
		offset, length := vector.SpanOffset(span), vector.SpanLength(span)
		if length <= 2*size && offset+2*size <= len(data) {
			to, from := (*[2 * size]byte)(text[at:at+2*size]), (*[2 * size]byte)(data[offset:offset+2*size])
			*(*piece)(to[:size]) = piece(from[:size])
			*(*piece)(to[size:]) = piece(from[size:])
		} else {
			copy(text[at:], data[offset:offset+length])
		}
		newSpans[i] = vector.Span(at, length)
		at += length
	}
}
