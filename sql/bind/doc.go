// Package bind gives a parsed statement its meaning: a syntax.Tree goes in, and a typed
// logical.Statement comes out. It is not part of mrsql's Go API, and may change.
//
// A scope holds the names that one part of a query can see, and leads to the scope around it. A block
// is one SELECT while its expressions are bound. An expression may need more than the columns of FROM:
// a subquery needs a join, and a window function a Window. Each such need is a step, a node that still
// lacks its input; the block stacks its steps in the order of SQL's clauses. To lift an expression is to
// restate it over the keys of GROUP BY.
//
// The binder keeps its first error, and from then on gives NULL for any expression and no columns for
// any query. So its methods return no errors, and its entry points do.
package bind
