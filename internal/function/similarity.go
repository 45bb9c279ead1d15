package function

import "mrsql/internal/fault"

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

// damerauLevenshtein lets characters be edited between two that were swapped. It is Lowrance and Wagner's method.
func damerauLevenshtein(r row) (int64, error) {
	const costBytes = 4
	a, b, err := comparedCharacters(r)
	if err != nil {
		return 0, err
	}
	width := len(b) + 1
	if err := checkSize(costBytes*(len(a)+1)*width, r.room); err != nil {
		return 0, err
	}

	costs := make([]int32, (len(a)+1)*width)
	cost := func(i, j int) int {
		if i == 0 || j == 0 {
			return i + j
		}
		return int(costs[i*width+j])
	}
	lastInA := map[rune]int{}
	for i, x := range a {
		lastInB := 0
		for j, y := range b {
			best := min(cost(i, j), cost(i, j+1), cost(i+1, j)) + 1
			if k := lastInA[y]; k > 0 && lastInB > 0 {
				best = min(best, cost(k-1, lastInB-1)+(i-k)+1+(j-lastInB))
			}
			if x == y {
				best, lastInB = min(best, cost(i, j)), j+1
			}
			costs[(i+1)*width+j+1] = int32(best)
		}
		lastInA[x] = i + 1
	}
	return int64(cost(len(a), len(b))), nil
}

func jaccard(r row) (float64, error) {
	if r.text(0) == "" || r.text(1) == "" {
		return 0, fault.New(fault.Data, "jaccard needs texts that are not empty")
	}
	const inFirst, inSecond = 1, 2
	seen := map[rune]int{}
	for _, c := range r.text(0) {
		seen[c] = inFirst
	}
	shared := 0
	for _, c := range r.text(1) {
		if seen[c] == inFirst {
			shared++
		}
		seen[c] |= inSecond
	}
	return float64(shared) / float64(len(seen)), nil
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
		score += float64(prefix) * prefixWeight * (1 - score)
		if r.has(2) && score < r.float(2) {
			return 0, nil
		}
		return score, nil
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
