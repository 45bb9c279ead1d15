package function

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func textFunctions() []Function {
	aText, padding := takes(tText), takes(tText, tInt, tText).optional(1)
	return []Function{
		{
			Names:   "||",
			Args:    "a || b",
			Doc:     "Two values joined as text, or two lists joined; NULL if either is.",
			Example: "'n' || 1",
			Result:  "n1",
			overloads: []overload{
				takes(tPrinted, tPrinted).typed(refuseLists).gives(tText, texts(concatenate)),
				takes(tList, tList).typed(sameLists).gives(tList, texts(concatenate)),
				takes(tBlob, tBlob).gives(tBlob, texts(concatenate)),
			},
		},
		{
			Names:     "concat",
			Args:      "value, …",
			Doc:       "The values joined as text, or the lists joined, leaving out NULLs.",
			Example:   "concat('a', null, 1)",
			Result:    "a1",
			seesNulls: true,
			overloads: []overload{
				takes(tPrinted).repeated().typed(refuseLists).gives(tText, texts(concatenate)),
				listConcatenation(),
			},
		},
		{
			Names:     "concat_ws",
			Args:      "separator, value, …",
			Doc:       "The values that are not NULL, with the separator between them. A list stands for its elements.",
			Example:   "concat_ws('-', 'a', null, 1)",
			Result:    "a-1",
			seesNulls: true,
			overloads: one(takes(tText, tPrinted).repeated().typed(keepLists).gives(tText, specialized(concatenateWith).safe())),
		},
		{
			Names:   "length len",
			Args:    "text or list",
			Doc:     "The number of characters, or of elements.",
			Example: "length('straße')",
			Result:  "6",
			overloads: []overload{
				aText.gives(tInt, infallible(lengths)),
				takes(tList).gives(tInt, listLength()),
				takes(tMap).sparingColumns().gives(tInt, words(countEntries)),
			},
		},
		{
			Names:   "char_length character_length",
			Args:    "text",
			Doc:     "As `length`, but a file's list is its text.",
			Example: "char_length('straße')",
			Result:  "6",
			overloads: []overload{
				aText.gives(tInt, infallible(lengths)),
				takes(tList).sparingColumns().gives(tInt, listLength()),
			},
		},
		{
			Names:     "strlen",
			Args:      "text",
			Doc:       "The number of bytes.",
			Example:   "strlen('straße')",
			Result:    "7",
			overloads: one(aText.gives(tInt, words(byteLength))),
		},
		{
			Names:     "octet_length",
			Args:      "text or blob",
			Doc:       "The number of bytes.",
			Example:   "octet_length('straße')",
			Result:    "7",
			overloads: ofBytes(tInt, words(byteLength)),
		},
		{
			Names:     "bit_length",
			Args:      "text",
			Doc:       "The number of bits.",
			Example:   "bit_length('é')",
			Result:    "16",
			overloads: one(aText.gives(tInt, words(bitLength))),
		},
		{
			Names:     "lower lcase",
			Args:      "text",
			Doc:       "The text in lower case.",
			Example:   "lower('ÉCLAIR')",
			Result:    "éclair",
			overloads: one(aText.gives(tText, texts(lowerCase))),
		},
		{
			Names:     "upper ucase",
			Args:      "text",
			Doc:       "The text in upper case.",
			Example:   "upper('éclair')",
			Result:    "ÉCLAIR",
			overloads: one(aText.gives(tText, texts(upperCase))),
		},
		{
			Names:     "initcap",
			Args:      "text",
			Doc:       "Each word with a capital first letter, and the rest in lower case.",
			Example:   "initcap('new YORK')",
			Result:    "New York",
			overloads: one(aText.gives(tText, texts(titleCase))),
		},
		{
			Names:     "reverse",
			Args:      "text",
			Doc:       "The characters in reverse order; accents stay on their letters.",
			Example:   "reverse('añb')",
			Result:    "bña",
			overloads: one(aText.gives(tText, texts(reverse))),
		},
		{
			Names:   "repeat",
			Args:    "text, count",
			Doc:     "The text count times.",
			Example: "repeat('ab', 3)",
			Result:  "ababab",
			overloads: []overload{
				takes(tText, tInt).gives(tText, tryTexts(repeat)),
				takes(tBlob, tInt).sparingColumns().gives(tBlob, tryTexts(repeat)),
			},
		},
		{
			Names:     "lpad",
			Args:      "text, length[, fill]",
			Doc:       "The text filled on the left, or cut, to a length. The fill is a space unless given.",
			Example:   "lpad('7', 3, '0')",
			Result:    "007",
			overloads: one(padding.gives(tText, pad(true))),
		},
		{
			Names:     "rpad",
			Args:      "text, length[, fill]",
			Doc:       "The text filled on the right, or cut, to a length.",
			Example:   "rpad('a', 4, 'xy')",
			Result:    "axyx",
			overloads: one(padding.gives(tText, pad(false))),
		},
		{
			Names:     "replace",
			Args:      "text, old, new",
			Doc:       "The text with each old replaced by new.",
			Example:   "replace('a-b-c', '-', '+')",
			Result:    "a+b+c",
			overloads: one(takes(tText, tText, tText).gives(tText, texts(replace))),
		},
		{
			Names:     "translate",
			Args:      "text, from, to",
			Doc:       "Each character that is in from replaced by the one at that place in to, or dropped.",
			Example:   "translate('1.234,5', ',.', '.')",
			Result:    "1234.5",
			overloads: one(takes(tText, tText, tText).gives(tText, texts(translate))),
		},
		{
			Names:     "strip_accents",
			Args:      "text",
			Doc:       "The text without accents.",
			Example:   "strip_accents('Zoë')",
			Result:    "Zoe",
			overloads: one(aText.gives(tText, texts(stripAccents))),
		},
		{
			Names:     "nfc_normalize",
			Args:      "text",
			Doc:       "The text in Unicode's composed form.",
			Example:   "length(nfc_normalize('e' || chr(769)))",
			Result:    "1",
			overloads: one(aText.gives(tText, texts(normalizeNFC))),
		},
		{
			Names:     "ascii",
			Args:      "text",
			Doc:       "The code point of the first character; 0 if there is none.",
			Example:   "ascii('A')",
			Result:    "65",
			overloads: one(aText.gives(tInt, words(asciiCode))),
		},
		{
			Names:     "unicode ord",
			Args:      "text",
			Doc:       "The code point of the first character; -1 if there is none.",
			Example:   "unicode('é')",
			Result:    "233",
			overloads: one(aText.gives(tInt, words(firstCodePoint))),
		},
		{
			Names:     "chr",
			Args:      "code",
			Doc:       "The character with a code point.",
			Example:   "chr(233)",
			Result:    "é",
			overloads: one(takes(tInt).gives(tText, tryTexts(character))),
		},
	}
}

func byteLength(r row) int64 { return int64(len(r.bytes(0))) }

func bitLength(r row) int64 { return 8 * byteLength(r) }

func lowerCase(dst []byte, r row) []byte { return appendLower(dst, r.text(0)) }

func upperCase(dst []byte, r row) []byte { return appendUpper(dst, r.text(0)) }

func titleCase(dst []byte, r row) []byte { return capitalize(dst, r.text(0)) }

func normalizeNFC(dst []byte, r row) []byte { return append(dst, norm.NFC.Bytes(r.bytes(0))...) }

func asciiCode(r row) int64 { return max(0, firstCodePoint(r)) }

func lengths(out *vector.Vector, args []*vector.Vector) {
	for i := range out.Words {
		out.Words[i] = countCharacters(args[0].Text(i))
	}
}

// concatenate relies on a NULL's text being empty.
func concatenate(dst []byte, r row) []byte {
	for arg := 0; arg < len(r.args) && len(dst) <= r.room; arg++ {
		dst = append(dst, r.bytes(arg)...)
	}
	return dst
}

// refuseLists keeps a list that is joined with something else from being printed in its brackets.
func refuseLists(_ *Signature, args []Arg) error {
	if slices.ContainsFunc(args, func(arg Arg) bool { return arg.Type.Kind == tList && !arg.Type.IsTextual() }) {
		return fault.New(fault.Query, "a list can be joined only with a list; "+
			"list_append adds an element, and array_to_string makes a text")
	}
	return nil
}

// keepLists casts the elements of lists to text, rather than the lists.
func keepLists(s *Signature, args []Arg) error {
	for i, arg := range args {
		if arg.Type.Opened().Kind == tList && arg.Type.Origin != types.Legacy {
			s.Params[i] = types.ListOf(tText.Type())
		}
	}
	return nil
}

func concatenateWith(call) (body, error) {
	elements := vector.New(tText.Type())
	return tryTexts(func(dst []byte, r row) ([]byte, error) {
		if r.null(0) {
			return nil, errNull
		}
		var separator []byte
		for _, arg := range r.args[1:] {
			from, to := r.i, r.i+1
			if arg.Type.Kind == tList {
				elements.Reset(0)
				elements.AppendElements(arg.Bytes(r.i))
				arg, from, to = elements, 0, elements.Len()
			}
			for i := from; i < to && len(dst) <= r.room; i++ {
				if !arg.IsNull(i) {
					dst, separator = append(append(dst, separator...), arg.Bytes(i)...), r.bytes(0)
				}
			}
		}
		return dst, nil
	}), nil
}

func capitalize(dst []byte, text string) []byte {
	convert := unicode.ToTitle
	for _, c := range text {
		dst = utf8.AppendRune(dst, convert(c))
		convert = unicode.ToTitle
		if unicode.In(c, unicode.Letter, unicode.Digit, unicode.Mark) {
			convert = unicode.ToLower
		}
	}
	return dst
}

func reverse(dst []byte, r row) []byte {
	text := r.text(0)
	for end, at := len(text), len(text); at > 0; {
		c, size := utf8.DecodeLastRuneInString(text[:at])
		at -= size
		if at == 0 || c < utf8.RuneSelf || !unicode.IsMark(c) {
			dst, end = append(dst, text[at:end]...), at
		}
	}
	return dst
}

func repeat(dst []byte, r row) ([]byte, error) {
	return appendRepeated(dst, r.text(0), r.int(1), r.room)
}

func appendRepeated(dst []byte, text string, count int64, room int) ([]byte, error) {
	if text == "" || count <= 0 {
		return dst, nil
	}
	if count > int64((room-len(dst))/len(text)) {
		return nil, ErrNoRoom
	}
	start, end := len(dst), len(dst)+int(count)*len(text)
	dst = append(slices.Grow(dst, end-start), text...)
	for len(dst) < end {
		dst = append(dst, dst[start:start+min(len(dst)-start, end-len(dst))]...)
	}
	return dst, nil
}

func pad(left bool) body {
	return tryTexts(func(dst []byte, r row) ([]byte, error) {
		text, length, fill := r.text(0), r.int(1), " "
		if r.has(2) {
			fill = r.text(2)
		}
		has, each := countCharacters(text), countCharacters(fill)
		switch {
		case length <= has:
			return append(dst, text[:skipCharacters(text, length)]...), nil
		case each == 0:
			return nil, fault.New(fault.Data, "cannot pad %s with an empty text", quote(text))
		case !left:
			dst, text = append(dst, text...), ""
		}
		dst, err := appendRepeated(dst, fill, (length-has)/each, r.room)
		return append(append(dst, fill[:skipCharacters(fill, (length-has)%each)]...), text...), err
	})
}

func replace(dst []byte, r row) []byte {
	text, old := r.text(0), r.text(1)
	for old != "" && len(dst) <= r.room {
		before, after, found := strings.Cut(text, old)
		if !found {
			break
		}
		dst, text = append(append(dst, before...), r.bytes(2)...), after
	}
	return append(dst, text...)
}

func translate(dst []byte, r row) []byte {
	from, to := r.text(1), r.text(2)
	for _, c := range r.text(0) {
		if at := strings.IndexRune(from, c); at < 0 {
			dst = utf8.AppendRune(dst, c)
		} else {
			rest := to[skipCharacters(to, countCharacters(from[:at])):]
			dst = append(dst, rest[:skipCharacters(rest, 1)]...)
		}
	}
	return dst
}

func stripAccents(dst []byte, r row) []byte {
	if isASCII(r.text(0)) {
		return append(dst, r.text(0)...)
	}
	bare := strings.Map(func(c rune) rune {
		if unicode.IsMark(c) {
			return -1
		}
		return c
	}, norm.NFD.String(r.text(0)))
	return append(dst, norm.NFC.String(bare)...)
}

func firstCodePoint(r row) int64 {
	for _, c := range r.text(0) {
		return int64(c)
	}
	return -1
}

func character(dst []byte, r row) ([]byte, error) {
	code := r.int(0)
	if int64(rune(code)) != code || !utf8.ValidRune(rune(code)) {
		return nil, fault.New(fault.Data, "chr: %d is not a Unicode code point", code)
	}
	return utf8.AppendRune(dst, rune(code)), nil
}
