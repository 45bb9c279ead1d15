package parquet

// These loops leave as many of their first steps as it can take to a kernel.

func widen(words []int64, numbers []int32) {
	for i := widenSIMD(words, numbers); i < len(words); i++ {
		words[i] = int64(numbers[i])
	}
}

// allWithin reports whether every word is from -most to most.
func allWithin(words []int64, most int64) bool {
	for _, word := range words[countWithinSIMD(words, most):] {
		if word > most || word < -most {
			return false
		}
	}
	return true
}

// pickCodes is pick, and faster where most codes are picked.
func pickCodes(codes, picks []int32) []int32 {
	picked := codes[:len(picks)]
	for i := pickCodesSIMD(codes, picks); i < len(picks); i++ {
		picked[i] = codes[picks[i]]
	}
	return picked
}
