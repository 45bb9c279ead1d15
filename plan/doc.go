// Package plan turns a bound query into stages, and prints them. It is not part of mrsql's Go API,
// and may change.
//
//	logical.Query → passes, which rewrite the tree → the cut → stage.Plan → Explain
//
// A pass is one rule, in a file named after it; Build lists them in order. Passes know nothing of
// stages. The cut (cut*.go) knows nothing of SQL: it fuses operators into chains, ends a stage
// wherever rows must be brought together, and picks each join's build side and strategy.
//
// A conjunct is one term of an AND. A conjunct is risky if some values make it fail, as a cast of
// text does; it is never moved to rows that the query as written would have spared it. A column is
// free in a subtree that uses it and does not define it, and such a subtree is correlated. The domain
// of a subquery is the distinct values that its free columns take.
package plan
