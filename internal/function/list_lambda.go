package function

// The first names of the functions that take a lambda.
const (
	ListTransform = "list_transform"
	ListFilter    = "list_filter"
	ListReduce    = "list_reduce"
)

// lambdaFunctions have no kernels: package expr runs them.
func lambdaFunctions() []Function {
	return []Function{
		{
			Names:   ListTransform + " array_transform list_apply array_apply apply",
			Class:   HigherOrder,
			Args:    "list, lambda x[, i]: value",
			Doc:     "The lambda's value for each element x, whose place from 1 is i; also `[value FOR x IN list]`.",
			Example: "list_transform([5, 6], lambda x, i: x * i)",
			Result:  "[5, 12]",
			Arity:   exactly(2),
		},
		{
			Names:   ListFilter + " array_filter filter",
			Class:   HigherOrder,
			Args:    "list, lambda x[, i]: condition",
			Doc:     "The elements for which the lambda is true; also `[x FOR x IN list IF condition]`.",
			Example: "list_filter([5, 6], x -> x > 5)",
			Result:  "[6]",
			Arity:   exactly(2),
		},
		{
			Names:   ListReduce + " array_reduce reduce",
			Class:   HigherOrder,
			Args:    "list, lambda total, x[, i]: value[, initial]",
			Doc:     "The last total. It starts as the initial value, or else the first element; the lambda computes it for each x.",
			Example: "list_reduce([1, 2, 3], lambda total, x: total * 10 + x)",
			Result:  "123",
			Arity:   Arity{Fewest: 2, Most: 3},
		},
	}
}
