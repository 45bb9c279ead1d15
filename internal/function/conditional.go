package function

import "slices"

func conditionalFunctions() []Function {
	return []Function{
		{
			Names:   "coalesce",
			Class:   Macro,
			Args:    "value, …",
			Doc:     "The first value that is not NULL.",
			Example: "coalesce(null, 2, 3)",
			Result:  "2",
			Arity:   atLeast(1),
			expand:  coalesceOf,
		},
		{
			Names:   "ifnull nvl",
			Class:   Macro,
			Args:    "value, other",
			Doc:     "value, or other if that is NULL.",
			Example: "nvl(null, 'none')",
			Result:  "none",
			Arity:   exactly(2),
			expand:  coalesceOf,
		},
		{
			Names:   "nvl2",
			Class:   Macro,
			Args:    "value, a, b",
			Doc:     "a if value is not NULL, else b.",
			Example: "nvl2(null, 'a', 'b')",
			Result:  "b",
			Arity:   exactly(3),
			expand:  expandNvl2,
		},
		{
			Names:   "nullif",
			Class:   Macro,
			Args:    "value, other",
			Doc:     "NULL if value equals other, else value.",
			Example: "nullif(0, 0)",
			Result:  "NULL",
			Arity:   exactly(2),
			expand:  expandNullIf,
		},
		{
			Names:   "if iif",
			Class:   Macro,
			Args:    "test, a, b",
			Doc:     "a if test is true, else b.",
			Example: "if(1 > 2, 'a', 'b')",
			Result:  "b",
			Arity:   exactly(3),
			expand:  caseOf,
		},
		{
			Names:   "try",
			Args:    "expression",
			Doc:     "The value, or NULL for each row on whose values [the expression fails](sql.md#try).",
			Example: "try('soon'::date)",
			Result:  "NULL",
			Class:   Macro,
			Arity:   exactly(1),
			expand:  tryOf,
		},
		{
			Names:   "decode",
			Class:   Macro,
			Args:    "value, key, result, …[, default]",
			Doc:     "The result after the first key that matches value. NULL matches NULL. `decode(blob)` is `decode_utf8`.",
			Example: "decode(2, 1, 'one', 2, 'two', 'many')",
			Result:  "two",
			Arity:   atLeast(1),
			expand:  expandDecode,
		},
	}
}

func expandNvl2(args ...Term) Term {
	return caseOf(callOf("is not null", args[0]), args[1], args[2])
}

func expandNullIf(args ...Term) Term {
	value, other := args[0], args[1]
	return caseOf(callOf("=", value, other), nullLike(value), value)
}

func expandDecode(args ...Term) Term {
	if len(args) < 3 {
		return callOf("decode_utf8", args...)
	}

	value, branches := args[0], slices.Clone(args[1:])
	for i := 0; i+1 < len(branches); i += 2 {
		branches[i] = callOf("is not distinct from", value, branches[i])
	}
	return caseOf(branches...)
}
