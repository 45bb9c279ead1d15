package function

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func TestLikeAgreesWithRegularExpressions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(most int, from ...string) (s string) {
		for range random.IntN(most + 1) {
			s += from[random.IntN(len(from))]
		}
		return s
	}
	asRegexp := strings.NewReplacer("!%", "%", "!_", "_", "%", ".*", "_", ".")
	for range 3000 {
		pattern, foldsCase := join(6, "a", "b", "ab", "é", "É", "%", "%", "%", "_", "!%", "abababab"), random.IntN(4) == 0
		reference := regexp.MustCompile(map[bool]string{true: "(?i)"}[foldsCase] + "^" + asRegexp.Replace(pattern) + "$")
		in, out := vector.New(tText.Type()), vector.New(tBool.Type())
		for range 30 {
			in.AppendValue(types.TextValue(join(7, "a", "b", "ab", "A", "é", "%", "abababab",
				strings.Repeat("x", 31), strings.Repeat("x", 62))))
		}
		p, err := compileLike(pattern, "!", foldsCase)
		if err != nil {
			t.Fatal(err)
		}
		out.Reset(in.Len())
		p.matchAll(out, []*vector.Vector{in})
		for i, word := range out.Words {
			if want := reference.MatchString(in.Text(i)); word != types.BoolWord(want) {
				t.Fatalf("%q like %q (any case: %t) is not %t", in.Text(i), pattern, foldsCase, want)
			}
		}
	}
}
