// Package sql turns text into bound, typed statements. It is not part of mrsql's Go API, and may change.
//
//	text ── token.Lex ── respell ── TiDB's parser ── bind ── logical.Statement
//	        └──────────── Parse ────────────────┘    Bind
//
// Parse needs no tables, and is done once. Bind is done against a catalog, and again whenever a row
// disproves a guessed type. The shell of a statement, such as COPY … TO and its options, is read here
// from the tokens; the query inside it goes to TiDB's parser through the token pass.
package sql
