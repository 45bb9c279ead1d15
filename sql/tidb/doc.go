// Package tidb parses a statement: tokens go in, and a syntax.Tree comes out. It is the only importer of
// TiDB's parser. It is not part of mrsql's Go API, and may change.
//
// What keywords and brackets delimit (statements, clauses, tables, calls) is read from the tokens straight into
// syntax nodes. The parser knows whether an operand or an operator comes next, which lets keywords be names.
//
// TiDB parses the expressions inside. It reads MySQL, which refuses much standard SQL and misreads some of it,
// so none of the user's text reaches it. It gets a new text from a closed set of operators, in which each
// operand is a placeholder, `7`, for a node that is already built:
//
//	sum(x) + 2 * y::int    `0` + `1` * `2`
//
// An operator that MySQL lacks, or ranks otherwise, goes as a placeholder beside operators of the right rank:
//
//	a || b                 `a` | `||` | `b`
//	a LIKE b               `a` BETWEEN `like` AND `b`
//
// TiDB's tree is decoded into syntax nodes at once, and so is garbage by the end of its expression.
package tidb
