package token

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// symbols is the closed set of operators and punctuation, each before its own prefixes.
var symbols = []string{
	",", "(", ")", ".", ";", "==", "=>", "=", "**", "*", "+", "->>", "->", "-", "//", "/", "%", "^@", "^",
	"&&", "@>", "<@", "<->",
	"<=>", "<=", "<>", "<<", "<", ">=", ">>", ">", "||", "|", "&", "::", ":=", ":", "[", "]", "{", "}",
	"!=", "!~~*", "!~~", "!~*", "!~", "!", "~~*", "~~", "~*", "~",
}

// Lex returns the tokens of a text, without its comments. What cannot be read becomes an Invalid or
// an Unclosed token.
func Lex(source Source) []Token {
	return slices.Collect(Between(source, 0, Pos(len(source))))
}

// Between gives the tokens of a part of a text, which starts and ends where tokens do, without holding them.
func Between(source Source, start, end Pos) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for at := start; at < end; {
			kind, value, length := scan(string(source[at:]))
			t := Token{Kind: kind, Value: value, Start: at, End: at + Pos(length)}
			if kind != End && !yield(t) {
				return
			}
			at = t.End
		}
	}
}

// scan reads one token from the start of s. White space and comments have the kind End.
func scan(s string) (kind Kind, value string, length int) {
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case isSpace(r):
		return End, "", size
	case r == '\'':
		return scanQuoted(s, String)
	case r == '"' || r == '`':
		return scanQuoted(s, Quoted)
	case (r == 'e' || r == 'E') && strings.HasPrefix(s[1:], "'"):
		return scanEscaped(s)
	case isDigit(s, 0) || r == '.' && isDigit(s, 1):
		return scanNumber(s)
	case r == '?':
		return Param, "?", 1
	case r == '$':
		return scanDollar(s)
	case isLetter(r):
		length = wordLength(s)
		return Word, strings.ToLower(s[:length]), length
	case strings.HasPrefix(s, "--"):
		if end := strings.IndexAny(s, "\r\n"); end >= 0 {
			return End, "", end
		}
		return End, "", len(s)
	case strings.HasPrefix(s, "/*"):
		return scanComment(s)
	}
	return scanSymbol(s, r, size)
}

func scanSymbol(s string, r rune, size int) (Kind, string, int) {
	for _, symbol := range symbols {
		if symbol[0] == s[0] && strings.HasPrefix(s, symbol) {
			return Symbol, symbol, len(symbol)
		}
	}
	advice := ""
	switch r {
	case '#':
		advice = "; a comment starts with --"
	case '‘', '’', '“', '”':
		advice = `; write text in plain 'single quotes', and names in plain "double quotes"`
	}
	return Invalid, fmt.Sprintf("syntax error at the character %q%s", r, advice), size
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }

func isDigit(s string, i int) bool { return i < len(s) && '0' <= s[i] && s[i] <= '9' }

func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return !isSpace(r) && !unicode.In(r, unicode.Pi, unicode.Pf, unicode.Cc)
}

func wordLength(s string) int {
	for i, r := range s {
		if !isLetter(r) && !isDigit(s, i) && r != '$' {
			return i
		}
	}
	return len(s)
}

// scanQuoted reads up to the closing quote; a doubled quote stands for itself.
func scanQuoted(s string, kind Kind) (Kind, string, int) {
	quote := s[:1]
	for at := 1; ; at++ {
		next := strings.Index(s[at:], quote)
		if next < 0 {
			return Unclosed, "this " + quote + " quote is never closed", len(s)
		}
		at += next + 1
		if strings.HasPrefix(s[at:], quote) {
			continue
		}
		if kind == Quoted && at == 2 {
			return Invalid, "a quoted name cannot be empty; the empty text is ''", at
		}
		return kind, strings.ReplaceAll(s[1:at-1], quote+quote, quote), at
	}
}

// scanEscaped reads E'…', the one string in which a backslash starts an escape.
func scanEscaped(s string) (Kind, string, int) {
	var value []byte
	for rest := s[2:]; rest != ""; {
		switch {
		case strings.HasPrefix(rest, "''"):
			value, rest = append(value, '\''), rest[2:]
		case rest[0] == '\'' && !utf8.Valid(value):
			return Invalid, "the escapes in this string do not spell UTF-8", len(s) - len(rest) + 1
		case rest[0] == '\'':
			return String, string(value), len(s) - len(rest) + 1
		case rest[0] == '\\' && len(rest) > 1:
			value, rest = appendEscape(value, rest)
		default:
			value, rest = append(value, rest[0]), rest[1:]
		}
	}
	return Unclosed, "this ' quote is never closed", len(s)
}

// appendEscape decodes the escape that starts s. An unknown one stands for its second character.
func appendEscape(value []byte, s string) ([]byte, string) {
	r, multibyte, rest, err := strconv.UnquoteChar(s, '\'')
	switch {
	case err != nil:
		return append(value, s[1]), s[2:]
	case multibyte:
		return utf8.AppendRune(value, r), rest
	default:
		return append(value, byte(r)), rest
	}
}

func scanNumber(s string) (Kind, string, int) {
	at := skipDigits(s, 0)
	if strings.HasPrefix(s[at:], ".") {
		at = skipDigits(s, at+1)
	}
	if at+1 < len(s) && s[at]|0x20 == 'e' {
		digits := at + 1
		if s[digits] == '+' || s[digits] == '-' {
			digits++
		}
		if isDigit(s, digits) {
			at = skipDigits(s, digits)
		}
	}
	if tail := wordLength(s[at:]); tail > 0 {
		return Invalid, fmt.Sprintf("%.40s is not a number; a name that starts with a digit needs double quotes", s[:at+tail]), at + tail
	}
	return Number, strings.ReplaceAll(s[:at], "_", ""), at
}

// skipDigits passes digits, and single underscores between them.
func skipDigits(s string, at int) int {
	for isDigit(s, at) {
		at++
		if strings.HasPrefix(s[at:], "_") && isDigit(s, at+1) {
			at++
		}
	}
	return at
}

// scanDollar reads $1, $name, or a string between two equal tags such as $$.
func scanDollar(s string) (Kind, string, int) {
	if isDigit(s, 1) {
		length := skipDigits(s, 1)
		return Param, s[:length], length
	}
	end := 1 + strings.IndexFunc(s[1:], func(r rune) bool { return !isLetter(r) })
	if end == 0 || s[end] != '$' {
		return scanNamedParam(s)
	}
	tag := s[:end+1]
	content, _, closed := strings.Cut(s[len(tag):], tag)
	if !closed {
		return Unclosed, "this dollar quote is never closed", len(s)
	}
	return String, content, len(content) + 2*len(tag)
}

func scanNamedParam(s string) (Kind, string, int) {
	length := 1 + wordLength(s[1:])
	if length == 1 {
		return Invalid, "syntax error at the character '$'; a parameter is ?, $1 or $name", 1
	}
	return Param, s[:length], length
}

// scanComment reads a block comment. They nest.
func scanComment(s string) (Kind, string, int) {
	for at, depth := 2, 1; at+1 < len(s); at++ {
		switch s[at : at+2] {
		case "/*":
			at, depth = at+1, depth+1
		case "*/":
			at, depth = at+1, depth-1
		}
		if depth == 0 && s[2] == '+' {
			return Hint, s[3 : at-1], at + 1
		}
		if depth == 0 {
			return End, "", at + 1
		}
	}
	return Unclosed, "this comment is never closed", len(s)
}
