package parquet

import (
	"encoding/hex"
	"errors"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"

	"mrsql/internal/vector"
)

// isUTF8 reports whether all of some texts are valid. They lie in order, with their lengths and perhaps others between them.
func isUTF8(texts *vector.Vector) bool {
	n := texts.Len()
	if n == 0 {
		return true
	}
	start := vector.SpanOffset(texts.Words[0])
	end := vector.SpanOffset(texts.Words[n-1]) + vector.SpanLength(texts.Words[n-1])
	const bytesPerCall = 256 // about what can be checked in the time that it takes to call a check
	dense := end-start < n*bytesPerCall
	if dense && ascii.Valid(texts.Data[start:end]) {
		return true
	}

	// If the whole is valid and each starts and ends between characters, each is valid.
	whole := dense && utf8.Valid(texts.Data[start:end])
	for i, span := range texts.Words {
		from := vector.SpanOffset(span)
		to := from + vector.SpanLength(span)
		if whole && (from == end || utf8.RuneStart(texts.Data[from])) && (to == end || utf8.RuneStart(texts.Data[to])) {
			continue
		}
		if !utf8.Valid(texts.Bytes(i)) {
			return false
		}
	}
	return true
}

func checkUTF8(texts *vector.Vector) error {
	if !isUTF8(texts) {
		return errors.New("a string is not valid UTF-8")
	}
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
