package function

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"mrsql/internal/fault"
)

func encodingFunctions() []Function {
	aText := takes(tText)
	return []Function{
		{
			Names:   "hex to_hex",
			Args:    "integer, text or blob",
			Doc:     "The number, or the text's bytes, in hexadecimal.",
			Example: "hex(255)",
			Result:  "FF",
			overloads: []overload{
				takes(tInt).gives(tText, texts(integerToHex)),
				aText.gives(tText, texts(textToHex)),
				takes(tBlob).gives(tText, texts(textToHex)),
			},
		},
		{
			Names:     "unhex from_hex",
			Args:      "text",
			Doc:       "The text whose bytes these hexadecimal digits are.",
			Example:   "unhex('4869')",
			Result:    "Hi",
			overloads: one(aText.gives(tText, decoded("hexadecimal", "; unhex_blob gives any bytes", hex.AppendDecode))),
		},
		{
			Names:     "bin to_binary",
			Args:      "integer or text",
			Doc:       "The number in binary. A text that spells no integer gives its bytes.",
			Example:   "bin(5)",
			Result:    "101",
			overloads: []overload{takes(tInt).gives(tText, texts(integerToBinary)), aText.gives(tText, texts(textToBinary))},
		},
		{
			Names:     "unbin from_binary",
			Args:      "text",
			Doc:       "The text whose bytes these binary digits are.",
			Example:   "unbin('0100100001101001')",
			Result:    "Hi",
			overloads: one(aText.gives(tText, decoded("binary", "", appendFromBinary))),
		},
		{
			Names:     "to_base",
			Args:      "integer, base[, length]",
			Doc:       "A number from 0 up in a base from 2 to 36, with leading zeros up to a length.",
			Example:   "to_base(255, 16, 4)",
			Result:    "00FF",
			overloads: one(takes(tInt, tInt, tInt).optional(1).gives(tText, tryTexts(toBase))),
		},
		{
			Names:     "to_base64 base64",
			Args:      "text",
			Doc:       "The text's bytes in Base64.",
			Example:   "to_base64('Hi')",
			Result:    "SGk=",
			overloads: ofBytes(tText, texts(toBase64)),
		},
		{
			Names:     "from_base64",
			Args:      "text",
			Doc:       "The text that this Base64 stands for.",
			Example:   "from_base64('SGk=')",
			Result:    "Hi",
			overloads: one(aText.gives(tText, decoded("Base64", "; from_base64_blob gives any bytes", base64.StdEncoding.AppendDecode))),
		},
		{
			Names:     "url_encode",
			Args:      "text",
			Doc:       "The text with `%XX` for each byte that is not safe in a URL.",
			Example:   "url_encode('a b/é')",
			Result:    "a%20b%2F%C3%A9",
			overloads: one(aText.gives(tText, texts(urlEncode))),
		},
		{
			Names:     "url_decode",
			Args:      "text",
			Doc:       "The text with each `%XX` as its byte; any other `%` stays.",
			Example:   "url_decode('a%20b%2F%C3%A9')",
			Result:    "a b/é",
			overloads: one(aText.gives(tText, decoded("URL-encoded", "", appendUnescaped))),
		},
	}
}

func integerToHex(dst []byte, r row) []byte { return fmt.Appendf(dst, "%X", uint64(r.int(0))) }

func textToHex(dst []byte, r row) []byte { return fmt.Appendf(dst, "%X", r.bytes(0)) }

func integerToBinary(dst []byte, r row) []byte { return strconv.AppendUint(dst, uint64(r.int(0)), 2) }

// textToBinary takes digits as a number, as every function of numbers does.
func textToBinary(dst []byte, r row) []byte {
	n, err := strconv.ParseInt(strings.TrimSpace(r.text(0)), 10, 64)
	if err == nil {
		return strconv.AppendUint(dst, uint64(n), 2)
	}
	for _, b := range r.bytes(0) {
		dst = fmt.Appendf(dst, "%08b", b)
	}
	return dst
}

// appendFromBinary lets the first byte lack its leading zeros.
func appendFromBinary(dst, digits []byte) ([]byte, error) {
	for len(digits) > 0 {
		size := (len(digits)-1)%8 + 1
		b, err := strconv.ParseUint(stringOf(digits[:size]), 2, 8)
		if err != nil {
			return dst, err
		}
		dst, digits = append(dst, byte(b)), digits[size:]
	}
	return dst, nil
}

func toBase(dst []byte, r row) ([]byte, error) {
	n, base, length := r.int(0), r.int(1), int64(0)
	if r.has(2) {
		length = r.int(2)
	}
	if n < 0 || base < 2 || base > 36 || length < 0 || length > 64 {
		return nil, fault.New(fault.Data, "to_base takes a number from 0 up, a base from 2 to 36 and a length up to 64, "+
			"not %d, %d and %d", n, base, length)
	}
	digits := strings.ToUpper(strconv.FormatInt(n, int(base)))
	return append(dst, strings.Repeat("0", max(0, int(length)-len(digits)))+digits...), nil
}

func toBase64(dst []byte, r row) []byte {
	return base64.StdEncoding.AppendEncode(dst, r.bytes(0))
}

func urlEncode(dst []byte, r row) []byte {
	return append(dst, strings.ReplaceAll(url.QueryEscape(r.text(0)), "+", "%20")...)
}

// decoded checks that the bytes are UTF-8, as all text must be.
func decoded(encoding, advice string, decode func(dst, src []byte) ([]byte, error)) body {
	return tryTexts(func(dst []byte, r row) ([]byte, error) {
		longer, err := decode(dst, r.bytes(0))
		if err != nil || !utf8.Valid(longer[len(dst):]) {
			return nil, fault.New(fault.Data, "%s is not %s UTF-8 text%s", quote(r.text(0)), encoding, advice)
		}
		return longer, nil
	})
}

func appendUnescaped(dst, src []byte) ([]byte, error) {
	for i := 0; i < len(src); i++ {
		if src[i] == '%' && i+2 < len(src) {
			if longer, err := hex.AppendDecode(dst, src[i+1:i+3]); err == nil {
				dst, i = longer, i+2
				continue
			}
		}
		dst = append(dst, src[i])
	}
	return dst, nil
}
