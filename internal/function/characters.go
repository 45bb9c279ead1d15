package function

import (
	"slices"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

// A character is a Unicode code point.

const highBits = 0x8080808080808080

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
		if n--; n < 0 {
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
	dst = slices.Grow(dst, len(text))[:start+len(text)]
	for i, cased := 0, dst[start:]; i < len(text); i++ {
		var flip byte
		if text[i]-first < 26 {
			flip = 'a' ^ 'A'
		}
		cased[i] = text[i] ^ flip
	}
	return dst
}
