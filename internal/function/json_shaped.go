package function

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"regexp"
	"slices"

	"mrsql/internal/jsontext"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Shaped JSON is compact, so its parts can often be searched for instead of walked to.

// shapedField makes a body that gives field number i of its first argument, which is JSON with the shape of a struct.
func shapedField(shaped types.Type, i int) body {
	field := shaped.Opened().Fields()[i]
	finder := newMemberFinder(field.Name)
	isText := field.Type.Kind == types.Text
	isWord := field.Type.Kind == types.Int || field.Type.Kind == types.Decimal && !field.Type.IsWide()

	return specialized(func(call) (body, error) {
		decoder := newJSONDecoder(field.Type, decodingRules{shaped: true})
		return fallible(func(out *vector.Vector, args []*vector.Vector) error {
			for row := range out.Words {
				rest := finder.find(args[0].Bytes(row))
				if isWord {
					var ok bool
					out.Words[row], ok = leadingWord(rest, int(field.Type.Scale))
					if ok {
						continue
					}
				}
				if text, ok := leadingPlainString(rest); ok && isText {
					out.SetBytes(row, text)
					if err := checkSize(len(out.Data), out.TextLimit()); err != nil {
						return err
					}
					continue
				}
				if err := decoder.set(out, row, jsontext.Leading(rest)); err != nil {
					return err
				}
			}
			return nil
		}), nil
	}).safe()
}

// memberFinder finds one key in shaped objects.
type memberFinder struct {
	name string
	// key is the quoted name and the colon. It is "" if the name has more than letters and digits.
	key string
}

var searchableKey = regexp.MustCompile(`^\w+$`)

func newMemberFinder(name string) memberFinder {
	finder := memberFinder{name: name}
	if searchableKey.MatchString(name) {
		finder.key = `"` + name + `":`
	}
	return finder
}

const eachByte = 0x0101010101010101

func wordAt(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at : at+8]) }

// zerosIn sets the high bit of a word's first byte that is zero, of all later ones, and perhaps of others after the first.
func zerosIn(word uint64) uint64 { return (word - eachByte) &^ word & (0x80 * eachByte) }

// find returns text that starts with the key's value, or nil. The object is empty if it is NULL.
func (f *memberFinder) find(object []byte) []byte {
	if len(object) == 0 {
		return nil
	}
	if f.key != "" && object[0] == '{' && cap(object)-len(object) >= 8 {
		at := f.candidate(object)
		end := at + len(f.key)
		if end < len(object) && string(object[at:end]) == f.key && object[at-1] != '\\' {
			return object[end:]
		}
	}
	return jsontext.Member(object, f.name)
}

// candidate returns the first offset in an object that has the key's first letter and colon in their places, or an
// inner brace, or else one past the end. It reads up to eight bytes of capacity.
func (f *memberFinder) candidate(object []byte) int {
	colon, letters := len(f.key)-1, uint64(f.key[1])*eachByte
	for at := 1; at+colon < len(object); at += 8 {
		found := zerosIn((wordAt(object, at+1) ^ letters) | (wordAt(object, at+colon) ^ ':'*eachByte))
		found |= zerosIn(wordAt(object, at) ^ '{'*eachByte)
		if found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	return len(object)
}

// leadingPlainString returns the content of the string that text starts with, if it has no escapes.
func leadingPlainString(text []byte) (content []byte, ok bool) {
	if len(text) == 0 || text[0] != '"' {
		return nil, false
	}
	for at := 1; at+8 <= cap(text); at += 8 {
		word := wordAt(text, at)
		if found := zerosIn(word^'"'*eachByte) | zerosIn(word^'\\'*eachByte); found != 0 {
			end := at + bits.TrailingZeros64(found)/8
			return text[1:end], text[end] == '"'
		}
	}
	return nil, false
}

// leadingDigits reads, with no branch on its length, a member's value that is up to seven digits and nothing else.
func leadingDigits(text []byte) (n int64, ok bool) {
	if len(text) == 0 || cap(text) < 8 {
		return 0, false
	}
	word := wordAt(text, 0) ^ '0'*eachByte
	count := bits.TrailingZeros64((word|(word+(0x80-10)*eachByte))&(0x80*eachByte)) / 8
	if count == 0 || count == 8 || count >= len(text) || text[count] != ',' && text[count] != '}' {
		return 0, false
	}

	word <<= 64 - 8*count
	pairs := (word*10 + word>>8) & 0x00ff00ff00ff00ff
	fours := (pairs*100 + pairs>>16) & 0x0000ffff0000ffff
	return int64(uint32(fours*10000 + fours>>32)), true
}

// leadingWord reads the number that text starts with, at a scale, if it has the usual form and is short.
func leadingWord(text []byte, scale int) (word int64, ok bool) {
	if n, isShort := leadingDigits(text); isShort && scale == 0 {
		return n, true
	}

	digits, point := 0, -1
	for _, c := range text {
		if c == ',' || c == '}' {
			break
		}
		switch {
		case c-'0' < 10:
			word = word*10 + int64(c-'0')
			digits++
		case c == '.':
			point = digits
		default:
			return 0, false
		}
	}

	if point >= 0 {
		scale -= digits - point
	}
	if digits == 0 || scale < 0 || digits+scale > types.WordDigits {
		return 0, false
	}
	return word * types.Pow10[scale], true
}

// isFlatObject reports whether t is shaped JSON whose objects hold no objects or arrays.
func isFlatObject(t types.Type) bool {
	isContainer := func(f types.Field) bool { return f.Type.Kind == types.JSON }
	return t.IsShaped() && t.Opened().Kind == types.Struct && !slices.ContainsFunc(t.Opened().Fields(), isContainer)
}

// appendFlatObjects appends the elements of a shaped array of flat objects, which it cuts at each opening brace.
// It is not ok unless every such brace is seen to start an element.
func appendFlatObjects(dst, array []byte) (longer []byte, ok bool) {
	longer = dst
	for rest := array[1:]; len(rest) > 1; {
		if !startsWithKey(rest) {
			return dst, false
		}
		next := 1 + bytes.IndexByte(rest[1:], '{')
		if next == 0 {
			next = len(rest)
		}
		if rest[next-2] != '}' || next < len(rest) && rest[next-1] != ',' {
			return dst, false
		}
		longer = types.AppendJSONElement(longer, rest[:next-1])
		rest = rest[next:]
	}
	return longer, true
}

// startsWithKey reports whether a piece of valid JSON starts with a brace that is surely outside any string:
// a quote follows it, and then what cannot follow the end of a string.
func startsWithKey(text []byte) bool {
	if len(text) < 3 || text[0] != '{' || text[1] != '"' {
		return false
	}
	c := text[2]
	return c > ' ' && c != ',' && c != ':' && c != '}' && c != ']'
}
