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
		at := bytes.Index(object, f.ending)
		if at >= 2 && object[at-1] == '"' && object[at-2] != '\\' && !hasBrace(object[1:at]) {
			return object[at+len(f.ending):]
		}
	}
	return jsontext.Member(object, f.name)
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

// appendFlatObjects appends the elements of a shaped array of flat objects. Without escapes, one ends at the first
// brace after an even number of quotes. It is not ok for an array that is not so simple.
func appendFlatObjects(dst, array []byte) (longer []byte, ok bool) {
	if bytes.IndexByte(array, '\\') >= 0 {
		return dst, false
	}

	longer = dst
	for rest := array[1:]; len(rest) > 1; {
		object := rest[:bytes.IndexByte(rest, '}')+1]
		if rest[0] != '{' || hasBrace(object[1:]) || bytes.Count(object, []byte{'"'})%2 != 0 {
			return dst, false
		}
		longer = types.AppendTextElement(longer, object)
		rest = rest[len(object)+1:]
	}
	return longer, true
}
