package token

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"mrsql/internal/fault"
)

func TestLex(t *testing.T) {
	type lexed struct {
		kind  Kind
		value string
	}
	for text, want := range map[string][]lexed{
		"Größe 涨前 a$1":             {{Word, "größe"}, {Word, "涨前"}, {Word, "a$1"}},
		"\"a\"\"B\" `c d`":         {{Quoted, `a"B`}, {Quoted, "c d"}},
		`'it''s' 'C:\' ''`:         {{String, "it's"}, {String, `C:\`}, {String, ""}},
		`E'a\tb\'\u00e9\d'`:        {{String, "a\tb'éd"}},
		"$$a'b$$ $x$ $$ $x$":       {{String, "a'b"}, {String, " $$ "}},
		"1_000 .5 1. 1e-3":         {{Number, "1000"}, {Number, ".5"}, {Number, "1."}, {Number, "1e-3"}},
		"? $12":                    {{Param, "?"}, {Param, "$12"}},
		"1--2\n-3":                 {{Number, "1"}, {Symbol, "-"}, {Number, "3"}},
		"/* a /* b */ c */1/*!2*/": {{Number, "1"}},
		"/*+ mapjoin(d) */":        {{Hint, " mapjoin(d) "}},
		"a<-1":                     {{Word, "a"}, {Symbol, "<"}, {Symbol, "-"}, {Number, "1"}},
		"::->>//":                  {{Symbol, "::"}, {Symbol, "->>"}, {Symbol, "//"}},
		"\ufeffa\u00a0b":           {{Word, "a"}, {Word, "b"}},
	} {
		var got []lexed
		for _, token := range Lex(Source(text)) {
			got = append(got, lexed{token.Kind, token.Value})
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestLexFlagsWhatIsNoToken(t *testing.T) {
	for text, want := range map[string]Kind{
		"#": Invalid, "@a": Invalid, "0x1F": Invalid, "1a": Invalid, "1__0": Invalid, `""`: Invalid, "$": Invalid,
		"‘a": Invalid, "\x00": Invalid, `E'\xff'`: Invalid,
		"'a": Unclosed, `"a`: Unclosed, "/* /* */": Unclosed, "/*/": Unclosed, "$$a": Unclosed, `E'a\'`: Unclosed,
	} {
		if got := Lex(Source(text))[0]; got.Kind != want {
			t.Errorf("%q: got %v, want the kind %d", text, got, want)
		}
	}
}

func TestErrorsArePlacedByCharacters(t *testing.T) {
	long := strings.Repeat("a", 100)
	for _, c := range []struct {
		before, after string
		line, column  int
		excerpt       string
	}{
		{"", "x", 1, 1, "x\n^"},
		{"a\r\nb\rc\n\té ", "x\nmore", 4, 4, " é x\n   ^"},
		{"涨前 ", "x", 1, 4, "涨前 x\n     ^"},
		{long, long, 1, 101, "…" + long[:60] + long[:60] + "…\n" + strings.Repeat(" ", 61) + "^"},
	} {
		got, _ := errors.AsType[*fault.Error](Source(c.before+c.after).Errorf(Pos(len(c.before)), "wrong"))
		if got.Line != c.line || got.Column != c.column || got.Excerpt != c.excerpt {
			t.Errorf("after %q: got line %d, column %d\n%s", c.before, got.Line, got.Column, got.Excerpt)
		}
	}
}
