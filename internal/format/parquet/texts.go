package parquet

import (
	"encoding/hex"
	"errors"
	"unicode/utf8"

	"mrsql/internal/vector"
)

// borrowText makes dst the texts of src, in place, if all are UTF-8.
func borrowText(dst, src *vector.Vector) bool {
	n := src.Len()
	dst.Reset(n)
	if n == 0 {
		return true
	}
	// The values lie in order with only their lengths between them. If the whole is valid and each
	// starts and ends between characters, each is valid.
	end := vector.SpanOffset(src.Words[n-1]) + vector.SpanLength(src.Words[n-1])
	whole := utf8.Valid(src.Data[vector.SpanOffset(src.Words[0]):end])
	for i, span := range src.Words {
		from := vector.SpanOffset(span)
		to := from + vector.SpanLength(span)
		if whole && (from == end || utf8.RuneStart(src.Data[from])) && (to == end || utf8.RuneStart(src.Data[to])) {
			continue
		}
		if !utf8.Valid(src.Bytes(i)) {
			return false
		}
	}
	copy(dst.Words, src.Words)
	dst.Borrow(src.Data)
	return true
}

func fromUTF8(dst, src *vector.Vector) error {
	if !borrowText(dst, src) {
		return errors.New("a string is not valid UTF-8")
	}
	return nil
}

func fromBinary(dst, src *vector.Vector) error {
	dst.Reset(src.Len())
	copy(dst.Words, src.Words)
	dst.Borrow(src.Data)
	return nil
}

func fromUUID(dst, src *vector.Vector) error {
	dst.Reset(src.Len())
	var room [36]byte
	for i := range src.Words {
		b := src.Bytes(i)
		spelled := hex.AppendEncode(room[:0], b[:4])
		for _, group := range [...][]byte{b[4:6], b[6:8], b[8:10], b[10:]} {
			spelled = hex.AppendEncode(append(spelled, '-'), group)
		}
		dst.SetBytes(i, spelled)
	}
	return nil
}
