package function

import (
	"strings"

	"mrsql/internal/fault"
)

func searchFunctions() []Function {
	pair := takes(tText, tText)
	return []Function{
		{Names: "contains", Args: "text or list, part", Doc: "Whether the text holds part, or the list an element equal to it.", Example: "contains('timeout', 'me')", Result: "true",
			overloads: []overload{pair.gives(tBool, special(contains).safe()), listContains()}},
		{Names: "starts_with prefix", Args: "text, part", Doc: "Whether the text begins with part.", Example: "starts_with('/api/v1', '/api')", Result: "true",
			overloads: one(pair.gives(tBool, bools(func(r row) bool { return strings.HasPrefix(r.text(0), r.text(1)) })))},
		{Names: "ends_with suffix", Args: "text, part", Doc: "Whether the text ends with part.", Example: "ends_with('a.png', '.csv')", Result: "false",
			overloads: one(pair.gives(tBool, bools(func(r row) bool { return strings.HasSuffix(r.text(0), r.text(1)) })))},
		{Names: "strpos instr position", Args: "text, part", Doc: "The character at which part first starts, from 1; 0 if it does not.", Example: "strpos('Zoë Ng', 'N')", Result: "5",
			overloads: one(pair.gives(tInt, words(position)))},
		{Names: "levenshtein editdist3", Args: "a, b", Doc: "The fewest insertions, deletions and replacements of characters that turn a into b.",
			Example: "levenshtein('kitten', 'sitting')", Result: "3", overloads: one(pair.gives(tInt, tryWords(levenshtein)))},
		{Names: "hamming mismatches", Args: "a, b", Doc: "The number of places at which two texts of one length differ.", Example: "hamming('karolin', 'kathrin')", Result: "3",
			overloads: one(pair.gives(tInt, tryWords(hamming)))},
		{Names: "jaro_similarity", Args: "a, b", Doc: "How alike two texts are, from 0 to 1.", Example: "round(jaro_similarity('martha', 'marhta'), 3)", Result: "0.944",
			overloads: one(pair.gives(tDouble, similarity(0)))},
		{Names: "jaro_winkler_similarity", Args: "a, b", Doc: "As jaro_similarity, favouring a common start.", Example: "round(jaro_winkler_similarity('martha', 'marhta'), 3)", Result: "0.961",
			overloads: one(pair.gives(tDouble, similarity(0.1)))},
	}
}

func contains(c call) (body, error) {
	if part, ok := c.args[1].literal(); ok {
		return total((&likePattern{pieces: []likePiece{{}, {text: part}, {}}}).matchAll), nil
	}
	return bools(func(r row) bool { return strings.Contains(r.text(0), r.text(1)) }), nil
}

func position(r row) int64 {
	before, _, found := strings.Cut(r.text(0), r.text(1))
	if !found {
		return 0
	}
	return countCharacters(before) + 1
}

// comparedCharacters refuses texts that a quadratic comparison would take minutes over.
func comparedCharacters(r row) (a, b []rune, err error) {
	const mostPairs = 1 << 30
	a, b = []rune(r.text(0)), []rune(r.text(1))
	if len(a)*len(b) > mostPairs {
		err = fault.New(fault.Resource, "texts of %d and %d characters are too long to measure their distance", len(a), len(b))
	}
	return a, b, err
}

func levenshtein(r row) (int64, error) {
	a, b, err := comparedCharacters(r)
	if err != nil {
		return 0, err
	}
	costs := make([]int64, len(b)+1)
	for j := range costs {
		costs[j] = int64(j)
	}
	for _, x := range a {
		diagonal := costs[0]
		costs[0]++
		for j, y := range b {
			if x != y {
				diagonal++
			}
			diagonal, costs[j+1] = costs[j+1], min(diagonal, costs[j]+1, costs[j+1]+1)
		}
	}
	return costs[len(b)], nil
}

func hamming(r row) (count int64, err error) {
	a, b := []rune(r.text(0)), []rune(r.text(1))
	if len(a) != len(b) {
		return 0, fault.New(fault.Data, "hamming needs texts of one length, not %s and %s", quote(r.text(0)), quote(r.text(1)))
	}
	for i := range a {
		if a[i] != b[i] {
			count++
		}
	}
	return count, nil
}

// similarity adds Winkler's bonus, by prefixWeight, for up to four characters of a common start.
func similarity(prefixWeight float64) body {
	const longestPrefix, bonusFrom = 4, 0.7
	return tryFloats(func(r row) (float64, error) {
		a, b, err := comparedCharacters(r)
		if err != nil {
			return 0, err
		}
		score, prefix := jaro(a, b), 0
		for score > bonusFrom && prefix < min(len(a), len(b), longestPrefix) && a[prefix] == b[prefix] {
			prefix++
		}
		return score + float64(prefix)*prefixWeight*(1-score), nil
	})
}

func jaro(a, b []rune) float64 {
	reach, taken := max(0, max(len(a), len(b))/2-1), make([]bool, len(b))
	var matched []rune
	for i, c := range a {
		for j := max(0, i-reach); j < min(len(b), i+reach+1); j++ {
			if !taken[j] && b[j] == c {
				taken[j], matched = true, append(matched, c)
				break
			}
		}
	}
	if len(matched) == 0 {
		return 0
	}
	count, misplaced := float64(len(matched)), 0
	for j, c := range b {
		if !taken[j] {
			continue
		}
		if c != matched[0] {
			misplaced++
		}
		matched = matched[1:]
	}
	return (count/float64(len(a)) + count/float64(len(b)) + (count-float64(misplaced/2))/count) / 3
}
