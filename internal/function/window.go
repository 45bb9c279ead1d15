package function

// windowFunctions each have an evaluator, under their name, in package exec/window.
func windowFunctions() []Function {
	return []Function{
		{
			Names: "row_number",
			Class: Window,
			Doc:   "The row's number in its partition, from 1.",
			Arity: exactly(0),
			Gives: tInt,
		},
		{
			Names: "rank",
			Class: Window,
			Doc:   "The row_number of the row's first peer.",
			Arity: exactly(0),
			Gives: tInt,
		},
		{
			Names: "dense_rank rank_dense",
			Class: Window,
			Doc:   "The number of the row's group of peers: a rank without gaps.",
			Arity: exactly(0),
			Gives: tInt,
		},
		{
			Names: "percent_rank",
			Class: Window,
			Doc:   "(rank - 1) / (the partition's rows - 1).",
			Arity: exactly(0),
			Gives: tDouble,
		},
		{
			Names: "cume_dist",
			Class: Window,
			Doc:   "The share of the partition up to the row's last peer.",
			Arity: exactly(0),
			Gives: tDouble,
		},
		{
			Names: "ntile",
			Class: Window,
			Args:  "n",
			Doc:   "The row's bucket, from 1, of n that are as equal as can be.",
			Arity: exactly(1),
			Gives: tInt,
		},
		{
			Names: "lag",
			Class: Window,
			Args:  "x[, n[, default]]",
			Doc:   "The x of n rows before (1 unless given), or the default where there is no such row.",
			Arity: Arity{Fewest: 1, Most: 3},
		},
		{
			Names: "lead",
			Class: Window,
			Args:  "x[, n[, default]]",
			Doc:   "The same, n rows after.",
			Arity: Arity{Fewest: 1, Most: 3},
		},
		{
			Names: "first_value",
			Class: Window,
			Args:  "x",
			Doc:   "The x of the frame's first row.",
			Arity: exactly(1),
		},
		{
			Names: "last_value",
			Class: Window,
			Args:  "x",
			Doc:   "The x of the frame's last row.",
			Arity: exactly(1),
		},
		{
			Names: "nth_value",
			Class: Window,
			Args:  "x, n",
			Doc:   "The x of the frame's nth row, from 1.",
			Arity: exactly(2),
		},
	}
}
