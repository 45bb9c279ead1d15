package function

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func blobFunctions() []Function {
	return []Function{
		{
			Names:     "encode",
			Args:      "text",
			Doc:       "The text's bytes in UTF-8.",
			Example:   "encode('é')",
			Result:    `\xC3\xA9`,
			overloads: ofBytes(tBlob, infallible(relabel)),
		},
		{
			Names: "decode_utf8",
			Args:  "blob[, mode]",
			Doc: "The text that the bytes are in UTF-8; also `decode(blob)`. " +
				"Other bytes are an error, unless the mode is 'replace' or 'ignore'.",
			Example:   `decode('\xC3\xA9'::blob)`,
			Result:    "é",
			overloads: one(takes(tBlob, tText).optional(1).gives(tText, specialized(decodeUTF8))),
		},
		{
			Names:     "unhex_blob",
			Args:      "text",
			Doc:       "The bytes that these hexadecimal digits are. `unhex` gives text.",
			Example:   "unhex_blob('FF41')",
			Result:    `\xFFA`,
			overloads: one(takes(tText).gives(tBlob, decodedBytes("hexadecimal", hex.AppendDecode))),
		},
		{
			Names:     "from_base64_blob",
			Args:      "text",
			Doc:       "The bytes that this Base64 stands for. `from_base64` gives text.",
			Example:   "from_base64_blob('/0E=')",
			Result:    `\xFFA`,
			overloads: one(takes(tText).gives(tBlob, decodedBytes("Base64", base64.StdEncoding.AppendDecode))),
		},
	}
}

// ofBytes returns the overloads of a function that takes the bytes of a text or a blob.
func ofBytes(result types.Kind, b body) []overload {
	return []overload{takes(tText).gives(result, b), takes(tBlob).gives(result, b)}
}

func sliceBytes(r row) (int, int) {
	from, to := sliceBounds(r, int64(len(r.bytes(0))))
	return int(from), int(to)
}

func decodedBytes(encoding string, decode func(dst, src []byte) ([]byte, error)) body {
	return tryTexts(func(dst []byte, r row) ([]byte, error) {
		longer, err := decode(dst, r.bytes(0))
		if err != nil {
			return nil, fault.New(fault.Data, "%s is not %s", quote(r.text(0)), encoding)
		}
		return longer, nil
	})
}

func decodeUTF8(c call) (body, error) {
	mode, err := c.setting(1, "mode")
	if err != nil {
		return body{}, err
	}
	replacement, lenient := map[string]string{"replace": "?", "ignore": ""}[mode]
	if !lenient && mode != "" && mode != "strict" {
		return body{}, fault.New(fault.Query, "the mode of decode is 'strict', 'replace' or 'ignore', not %s", quote(mode))
	}

	return tryTexts(func(dst []byte, r row) ([]byte, error) {
		if !lenient && !utf8.Valid(r.bytes(0)) {
			spelled := quote(string(types.AppendBlob(nil, r.bytes(0))))
			return nil, fault.New(fault.Data, "the blob %s is not UTF-8; decode(x, 'replace') keeps what is", spelled)
		}
		return append(dst, strings.ToValidUTF8(r.text(0), replacement)...), nil
	}), nil
}

func (c Conversion) textToBlob(out *vector.Vector, args []*vector.Vector) error {
	for i := range out.Words {
		data, ok := appendSpelledBytes(out.Data, args[0].Bytes(i))
		var err error
		if ok {
			err = setAppended(out, i, data)
		} else {
			err = c.refuse(out, args[0], i)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// appendSpelledBytes reads \xFF as one byte, and reports whether every backslash starts such an escape.
func appendSpelledBytes(dst, text []byte) ([]byte, bool) {
	for {
		plain, escape, found := bytes.Cut(text, []byte(`\`))
		dst = append(dst, plain...)
		if !found {
			return dst, true
		}
		if len(escape) < len("xFF") || escape[0] != 'x' {
			return dst, false
		}

		var err error
		dst, err = hex.AppendDecode(dst, escape[1:3])
		if err != nil {
			return dst, false
		}
		text = escape[3:]
	}
}
