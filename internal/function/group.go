package function

import "mrsql/internal/function/aggregate"

// aggregateFunctions are declared beside their accumulators.
func aggregateFunctions() []Function {
	functions := make([]Function, len(aggregate.Declarations))
	for i, d := range aggregate.Declarations {
		functions[i] = Function{Names: d.Names, Class: Aggregate, Args: d.Args, Doc: d.Doc}
	}
	return functions
}

// groupFunctions give a value for each group, but have no accumulator of their own.
func groupFunctions() []Function {
	return []Function{
		{
			Names:     "percentile_cont",
			Class:     OrderedSet,
			Args:      "fraction",
			Doc:       "With WITHIN GROUP (ORDER BY x) after it, quantile_cont(x, fraction).",
			aggregate: "quantile_cont",
		},
		{
			Names:     "percentile_disc",
			Class:     OrderedSet,
			Args:      "fraction",
			Doc:       "With WITHIN GROUP (ORDER BY x) after it, quantile_disc(x, fraction).",
			aggregate: "quantile_disc",
		},
		{
			Names: "grouping grouping_id",
			Class: Grouping,
			Args:  "key, …",
			Doc:   "A bit for each key, set if the row's grouping set leaves it out. The last key has the lowest bit.",
		},
	}
}

// WithinGroup returns the aggregate whose first argument is the x of name(…) WITHIN GROUP (ORDER BY x).
// It returns "" for a function that takes WITHIN GROUP as its ORDER BY, or not at all.
func WithinGroup(name string) string {
	switch {
	case ClassOf(name) == OrderedSet:
		return Lookup(name).aggregate
	case name == "mode":
		return name
	default:
		return ""
	}
}
