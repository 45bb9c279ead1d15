package function

// tableFunctions make rows from values. Those that read files, such as read_csv, belong to the catalog's sources.
func tableFunctions() []Function {
	return []Function{
		{
			Names: "unnest explode unlist",
			Class: Unnest,
			Args:  "list or struct[, recursive := true][, max_depth := n]",
			Doc:   "A row for each element, or a column for each field. It may stand in the select list as well as in FROM.",
		},
		{
			Names: "generate_subscripts",
			Class: Unnest,
			Args:  "list, 1",
			Doc:   "A row for each position in the list, from 1.",
		},
		{
			Names:     "generate_series",
			Class:     Table,
			Args:      "[start, ]stop[, step]",
			Doc:       "A row for each whole number or timestamp from start (0 unless given) to stop. As a value, the list of them.",
			overloads: seriesOverloads(true),
		},
		{
			Names:     "range",
			Class:     Table,
			Args:      "[start, ]stop[, step]",
			Doc:       "The same, without stop itself.",
			overloads: seriesOverloads(false),
		},
	}
}
