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
			Args:      "integer",
			Doc:       "The number in binary.",
			Example:   "bin(5)",
			Result:    "101",
			overloads: one(takes(tInt).gives(tText, texts(integerToBinary))),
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
