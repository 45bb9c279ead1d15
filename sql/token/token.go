// Package token reads SQL text as tokens, and places errors in that text. It knows no grammar: a
// keyword is a Word like any other. It is not part of mrsql's Go API, and may change.
package token

import "strings"

// Kind is the lexical class of a token.
type Kind uint8

// The kinds of token.
const (
	// End follows the last token of a statement.
	End Kind = iota
	// Word is a keyword or a bare name.
	Word
	// Quoted is a name in double quotes or backquotes.
	Quoted
	String
	Number
	// Param is ?, $1 or $name.
	Param
	// Symbol is an operator or a punctuation mark.
	Symbol
	// Hint is a comment that starts with /*+.
	Hint
	// Invalid is text that is no token, and Unclosed a quote or a comment that runs to the end.
	Invalid
	Unclosed
)

// Pos is an offset in a Source, in bytes.
type Pos int32

// Token is one lexical unit, from Start up to End.
type Token struct {
	// Value is a Word in lower case, a Symbol or a Param as typed, the content of a Quoted, a String
	// or a Hint, a Number without its underscores, or what is wrong with an Invalid or an Unclosed.
	Value      string
	Start, End Pos
	Kind       Kind
}

// Key returns the value of a Word or a Symbol, and "" for any other token: what grammar may match.
func (t Token) Key() string {
	if t.Kind == Word || t.Kind == Symbol {
		return t.Value
	}
	return ""
}

// IsName reports whether t can be a name.
func (t Token) IsName() bool { return t.Kind == Word || t.Kind == Quoted }

// Upper returns t's key as messages spell keywords.
func (t Token) Upper() string { return strings.ToUpper(t.Key()) }
