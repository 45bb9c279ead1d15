package jsontext

import (
	"bytes"
	"iter"

	"mrsql/internal/fault"
)

// The functions of this file take valid JSON that has no space around it.

// Children yields the quoted keys and the values of an object, or the elements of an array with no key.
func Children(value []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, child []byte) bool) {
		if !HasChildren(value) {
			return
		}
		for at := skipGap(value, 1); at < len(value)-1; {
			var key, child []byte
			key, child, at = childAt(value, at)
			if !yield(key, child) {
				return
			}
		}
	}
}

// HasChildren reports whether a value is an object or an array, be it empty.
func HasChildren(value []byte) bool { return value[0] == '{' || value[0] == '[' }

// Count returns the number of an object's members or of an array's elements.
func Count(value []byte) int {
	count := 0
	for range Children(value) {
		count++
	}
	return count
}

// Member returns the value of an object's first member with a name, or nil if it has none or is no object.
func Member(object []byte, name string) []byte {
	if object[0] != '{' {
		return nil
	}
	for at := skipGap(object, 1); at < len(object)-1; {
		var key, member []byte
		key, member, at = childAt(object, at)
		if standsFor(key, name) {
			return member
		}
	}
	return nil
}

// Leading returns the value that a text starts with.
func Leading(text []byte) []byte {
	if len(text) == 0 {
		return nil
	}
	if text[0] == '"' || HasChildren(text) {
		return text[:valueEnd(text, 0)]
	}
	if end := bytes.IndexAny(text, ",}]"); end >= 0 {
		return text[:end]
	}
	return text
}

// standsFor relies on every escape being longer than its character.
func standsFor(quoted []byte, name string) bool {
	return len(quoted)-2 >= len(name) && string(Unquote(quoted)) == name
}

// MaxWalkedDepth limits the JSON of which a function visits every level, since each level is a pass over its text.
const MaxWalkedDepth = 1000

// CheckWalkedDepth returns an error if a value is nested deeper than MaxWalkedDepth.
func CheckWalkedDepth(value []byte) error {
	if len(value) > 2*MaxWalkedDepth && depthOf(value) > MaxWalkedDepth {
		return fault.New(fault.Data, "the JSON '%.40s…' is nested more than %d levels deep", value, MaxWalkedDepth)
	}
	return nil
}

func depthOf(value []byte) int {
	depth, deepest := 0, 0
	for at := 0; at < len(value); at++ {
		switch value[at] {
		case '"':
			at = stringEnd(value, at) - 1
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			depth--
		}
	}
	return deepest
}

// AppendCompact appends a value without the spaces between its tokens.
func AppendCompact(dst, value []byte) []byte {
	if !HasChildren(value) || !bytes.ContainsAny(value, " \n\t\r") {
		return append(dst, value...)
	}
	for at := 0; at < len(value); {
		end := at + 1
		if value[at] == '"' {
			end = stringEnd(value, at)
		}
		if value[at] > ' ' {
			dst = append(dst, value[at:end]...)
		}
		at = end
	}
	return dst
}

// childAt cuts the child that starts at an offset; next is that of the following one, or of the closing bracket.
func childAt(parent []byte, at int) (key, child []byte, next int) {
	if parent[0] == '{' {
		end := stringEnd(parent, at)
		key = parent[at:end]
		at = skipGap(parent, end)
	}
	end := valueEnd(parent, at)
	return key, parent[at:end], skipGap(parent, end)
}

func isGap(c byte) bool { return c == ',' || c == ':' || c <= ' ' }

func skipGap(text []byte, at int) int {
	for isGap(text[at]) {
		at++
	}
	return at
}

// valueEnd returns the offset after a value that lies within an object or an array.
func valueEnd(text []byte, at int) int {
	switch text[at] {
	case '"':
		return stringEnd(text, at)
	case '{', '[':
		return bracketsEnd(text, at)
	}
	for !isGap(text[at]) && text[at] != '}' && text[at] != ']' {
		at++
	}
	return at
}

func bracketsEnd(text []byte, at int) int {
	for depth := 0; ; at++ {
		switch text[at] {
		case '"':
			at = stringEnd(text, at) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return at + 1
			}
		}
	}
}

func stringEnd(text []byte, opening int) int {
	at := opening + 1
	for text[at] != '"' {
		if text[at] == '\\' {
			at++
		}
		at++
	}
	return at + 1
}

// CountTokens returns how many keys and values start in a piece of JSON that is cut between tokens.
func CountTokens(piece []byte) int {
	count := 0
	for at := 0; at < len(piece); {
		switch c := piece[at]; {
		case isGap(c) || c == '}' || c == ']':
			at++
		case c == '{' || c == '[':
			count++
			at++
		default:
			count++
			at = valueEnd(piece, at)
		}
	}
	return count
}
