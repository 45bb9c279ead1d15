package function

import "strings"

func searchFunctions() []Function {
	pair := takes(tText, tText)
	return []Function{
		{
			Names:   "contains",
			Args:    "text or list, part",
			Doc:     "Whether the text holds part, or the list an element equal to it.",
			Example: "contains('timeout', 'me')",
			Result:  "true",
			overloads: []overload{
				pair.gives(tBool, specialized(contains).safe()),
				listContains(),
				mapContains().sparingColumns(),
				structContains().sparingColumns(),
			},
		},
		{
			Names:     "starts_with prefix",
			Args:      "text, part",
			Doc:       "Whether the text begins with part.",
			Example:   "starts_with('/api/v1', '/api')",
			Result:    "true",
			overloads: one(pair.gives(tBool, bools(startsWith))),
		},
		{
			Names:     "ends_with suffix",
			Args:      "text, part",
			Doc:       "Whether the text ends with part.",
			Example:   "ends_with('a.png', '.csv')",
			Result:    "false",
			overloads: one(pair.gives(tBool, bools(endsWith))),
		},
		{
			Names:     "strpos instr position",
			Args:      "text, part",
			Doc:       "The character at which part first starts, from 1; 0 if it does not.",
			Example:   "strpos('Zoë Ng', 'N')",
			Result:    "5",
			overloads: one(pair.gives(tInt, words(position))),
		},
		{
			Names:     "levenshtein editdist3",
			Args:      "a, b",
			Doc:       "The fewest insertions, deletions and replacements of characters that turn a into b.",
			Example:   "levenshtein('kitten', 'sitting')",
			Result:    "3",
			overloads: one(pair.gives(tInt, tryWords(levenshtein))),
		},
		{
			Names:     "damerau_levenshtein",
			Args:      "a, b",
			Doc:       "As levenshtein, but swapping two neighbours is one step.",
			Example:   "damerau_levenshtein('form', 'from')",
			Result:    "1",
			overloads: one(pair.gives(tInt, tryWords(damerauLevenshtein))),
		},
		{
			Names:     "jaccard",
			Args:      "a, b",
			Doc:       "The characters that both texts have, as a share of those that either has.",
			Example:   "jaccard('ab', 'Abc')",
			Result:    "0.25",
			overloads: one(pair.gives(tDouble, tryFloats(jaccard))),
		},
		{
			Names:     "hamming mismatches",
			Args:      "a, b",
			Doc:       "The number of places at which two texts of one length differ.",
			Example:   "hamming('karolin', 'kathrin')",
			Result:    "3",
			overloads: one(pair.gives(tInt, tryWords(hamming))),
		},
		{
			Names:     "jaro_similarity",
			Args:      "a, b[, cutoff]",
			Doc:       "How alike two texts are, from 0 to 1; 0 if that is below the cutoff.",
			Example:   "round(jaro_similarity('martha', 'marhta'), 3)",
			Result:    "0.944",
			overloads: one(takes(tText, tText, tDouble).optional(1).gives(tDouble, similarity(0))),
		},
		{
			Names:     "jaro_winkler_similarity",
			Args:      "a, b[, cutoff]",
			Doc:       "As jaro_similarity, favouring a common start.",
			Example:   "round(jaro_winkler_similarity('martha', 'marhta'), 3)",
			Result:    "0.961",
			overloads: one(takes(tText, tText, tDouble).optional(1).gives(tDouble, similarity(0.1))),
		},
	}
}

func startsWith(r row) bool { return strings.HasPrefix(r.text(0), r.text(1)) }

func endsWith(r row) bool { return strings.HasSuffix(r.text(0), r.text(1)) }

func contains(c call) (body, error) {
	if part, ok := c.args[1].literal(); ok {
		return infallible((&likePattern{pieces: []likePiece{{}, {text: part}, {}}}).matchAll), nil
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
