// Package sqlgen makes small tables, and random queries over them that have one
// right answer, but for the order and choice of rows that tie. A seed fixes both.
//
// Two rules keep the answer single. Decimals and doubles are binary fractions,
// so their sums do not depend on the order of adding; what rounds (division,
// averages, roots) appears only in the outermost select list. And whatever picks
// rows by position within a query orders them by a unique key or by all columns.
//
// Where mrsql differs from DuckDB by design, the generator stays away: it casts
// no text with a fraction to an integer, and no double to text. Division by zero
// is generated, so DuckDB must be set to give NULL for it.
package sqlgen
