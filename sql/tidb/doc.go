// Package tidb is the token pass in front of TiDB's parser: tokens go in, and TiDB's tree comes out,
// with a table of marks. It is not part of mrsql's Go API, and may change.
//
// TiDB reads MySQL, which refuses much standard SQL and misreads some of it. So none of the user's text
// reaches it. The pass writes a new text from a closed set of keywords and operators, in which each
// name and literal is a placeholder, `7`, that indexes the marks. A mark has the user's spelling and
// position. What MySQL has no syntax for goes as a call of a placeholder, a marker:
//
//	sum(x) FILTER (WHERE y)    `sum`(`x`, `filter`(`y`))
//	x::int                     `cast`(`x`)
//	a FULL JOIN b USING (k)    `a` JOIN `b` ON `full using k`()
//	LIMIT 5                    ORDER BY `limit`(`5`)
//
// An operator that MySQL lacks, or ranks otherwise, goes as one of the right rank on both sides of its
// mark: a || b is `a` | `||` | `b`.
//
// The pass knows whether an operand or an operator comes next, which is what lets keywords be names.
// It builds no tree: precedence, and the nesting of expressions, joins and queries, are TiDB's work.
package tidb
