package function

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

// A character is a Unicode code point.

// lowBits and highBits have one bit in each byte of a word.
const lowBits, highBits = 0x0101010101010101, 0x8080808080808080

func isASCII(text string) bool {
	data := unsafe.Slice(unsafe.StringData(text), len(text))
	var seen uint64
	if len(data) < 8 {
		for _, c := range data {
			seen |= uint64(c)
		}
		return seen&highBits == 0
	}
	for at := 0; at+8 < len(data); at += 8 {
		seen |= load(data, at)
	}
	return (seen|load(data, len(data)-8))&highBits == 0
}

func countCharacters(text string) int64 {
	if isASCII(text) {
		return int64(len(text))
	}
	return int64(utf8.RuneCountInString(text))
}

// skipCharacters returns the offset after the first n characters, or after all if there are fewer.
func skipCharacters(text string, n int64) int {
	if at := int(max(0, min(n, int64(len(text))))); isASCII(text[:at]) {
		return at
	}
	for at := range text {
		n--
		if n < 0 {
			return at
		}
	}
	return len(text)
}

// lastCharacters returns the offset of the last n characters, or 0 if there are fewer.
func lastCharacters(text string, n int64) int {
	at := len(text)
	for ; n > 0 && at > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(text[:at])
		at -= size
	}
	return at
}

func appendLower(dst []byte, text string) []byte { return appendCased(dst, text, 'A', unicode.ToLower) }

func appendUpper(dst []byte, text string) []byte {
	return appendCased(dst, text, 'a', func(c rune) rune {
		if c == 'ß' {
			return 'ẞ' // Go's tables leave it as it is
		}
		return unicode.ToUpper(c)
	})
}

// appendCased switches the case of the 26 letters from first, and converts other alphabets with convert.
func appendCased(dst []byte, text string, first byte, convert func(rune) rune) []byte {
	if !isASCII(text) {
		for _, c := range text {
			dst = utf8.AppendRune(dst, convert(c))
		}
		return dst
	}
	start := len(dst)
	dst = append(append(dst, text...), 0, 0, 0, 0, 0, 0, 0)
	// Adding these sets a byte's high bit if it is at least first, and if it is past the last letter.
	fromFirst, pastLast := uint64(0x80-first)*lowBits, uint64(0x80-first-26)*lowBits
	for at := start; at+8 <= len(dst); at += 8 {
		word := load(dst, at)
		letters := (word + fromFirst) &^ (word + pastLast) & highBits
		binary.LittleEndian.PutUint64(dst[at:], word^letters>>2)
	}
	return dst[:start+len(text)]
}
