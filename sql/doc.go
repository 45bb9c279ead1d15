// Package sql turns text into bound, typed statements. It is not part of mrsql's Go API, and may change.
//
//	text ── token.Lex ── tidb.Parse ── syntax.Tree ── bind.Statement ── logical.Statement
//	        └─────── Parse ───────┘                   └─── Bind ───┘
//
// Parse needs no tables, and is done once. Bind is done against a catalog, and again whenever a row
// disproves a guessed type.
package sql
