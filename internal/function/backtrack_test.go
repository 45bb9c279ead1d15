package function

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomPattern(random *rand.Rand, depth int) string {
	if depth == 0 {
		atoms := []string{"a", "b", "ab", ".", `\w`, "[^a]", `\s`, "^", "$", `\b`, `\B`, "(?i:A)", "(?m:^)", "", "é"}
		return atoms[random.IntN(len(atoms))]
	}
	forms := []string{"XY", "XY", "XY", "X|Y", "(X)", "(X)Y", "(?:X)*", "(?:X)+", "(X)?", "(?:X)*?", "(X){1,2}", "(X){0}"}
	parts := strings.NewReplacer("X", randomPattern(random, random.IntN(depth)), "Y", randomPattern(random, depth-1))
	return parts.Replace(forms[random.IntN(len(forms))])
}

func TestMatchesArePackageRegexps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		pattern := randomPattern(random, 4)
		m, err := compileRegexp(pattern, "", random.IntN(8) == 0)
		if err != nil {
			t.Fatal(err)
		}
		for range 10 {
			text := make([]byte, random.IntN(12))
			for i := range text {
				text[i] = "aaabbA \n"[random.IntN(8)]
			}
			most := []int{1, -1}[random.IntN(2)]
			want := m.general.FindAllStringSubmatchIndex(string(text), most)
			if got := slices.Collect(slices.Chunk(m.search(string(text), most), m.width())); !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("%s in %q: got %v, want %v", m.general, text, got, want)
			}
		}
	}
}

func TestBacktrackerGivesUpOnExponentialPatterns(t *testing.T) {
	m, err := compileRegexp("(a+)+$|b", "", false)
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Repeat("a", 200) + "b"
	if _, ok := m.quick.appendMatches(nil, text, 1); ok || !slices.Equal(m.first(text), []int{200, 201, -1, -1}) {
		t.Errorf("finished: %t; the match is %v", ok, m.first(text))
	}
}
