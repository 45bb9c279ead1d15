package function

import (
	"bytes"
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
				if text, ok := leadingPlainString(rest); ok && field.Type.Kind == types.Text {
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
	// ending is the key without its opening quote, and the colon. It is nil if the key has more than letters and digits.
	ending []byte
}

var searchableKey = regexp.MustCompile(`^\w+$`)

func newMemberFinder(name string) memberFinder {
	finder := memberFinder{name: name}
	if searchableKey.MatchString(name) {
		finder.ending = []byte(name + `":`)
	}
	return finder
}

func hasBrace(text []byte) bool { return bytes.IndexByte(text, '{') >= 0 }

// find returns text that starts with the key's value, or nil. The object is empty if it is NULL.
func (f *memberFinder) find(object []byte) []byte {
	if len(object) == 0 {
		return nil
	}
	if f.ending != nil {
		if len(object) > 2 && bytes.HasPrefix(object[2:], f.ending) && object[0] == '{' {
			return object[2+len(f.ending):]
		}
		at := bytes.Index(object, f.ending)
		if at >= 2 && object[at-1] == '"' && object[at-2] != '\\' && !hasBrace(object[1:at]) {
			return object[at+len(f.ending):]
		}
	}
	return jsontext.Member(object, f.name)
}

// leadingPlainString returns the content of the string that text starts with, if it has no escapes.
func leadingPlainString(text []byte) (content []byte, ok bool) {
	if len(text) == 0 || text[0] != '"' {
		return nil, false
	}
	end := 1
	for text[end] != '"' && text[end] != '\\' {
		end++
	}
	return text[1:end], text[end] == '"'
}

// leadingWord reads the number that text starts with, at a scale, if it has the usual form and is short.
func leadingWord(text []byte, scale int) (word int64, ok bool) {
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
