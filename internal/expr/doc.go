// Package expr builds, rewrites and evaluates typed scalar expressions.
//
// The builders (NewCall, NewCast, NewCase …) pick overloads, insert casts and compute what is constant, so an
// Expr is always well typed. Compile turns expressions into a Program, which maps a batch to a vector
// for each; CompileFilter makes a Filter, which maps a batch to the rows that pass.
//
// A compiled expression is a node: a vector, and a step that fills it. A scope is the nodes that are
// computed for one set of rows. An argument that only some rows need, such as a branch of a CASE, has a
// scope of its own, which gathers those rows from the nodes of the scope around it. So every kernel runs
// over dense vectors, and none fails on a row that SQL says it must not see.
//
// A lambda is a small program of its own. It runs on batches of elements, whichever rows they come from, with
// the values that it captures gathered beside them.
package expr
