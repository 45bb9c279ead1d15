// Package cache keeps the converted columns of text files, so that a later scan need not parse them. It is
// not part of mrsql's Go API, and may change.
//
//	files ─ format's scan ─┬→ batches                         a scan that fills
//	                       └→ chunks ─ in order → blocks → columns, in memory and on disk
//	columns ─ blocks ─ sieve → batches                        a scan from the cache
//
// The cache knows nothing of files. Its caller gives each thing a Key that covers all it depends on, so
// nothing is ever out of date: what a changed file once held is just never asked for again.
//
// A block is a fixed number of rows of one column, as package packed encodes them. The blocks of columns
// that different scans filled therefore line up. A column is its blocks and an index of them. A summary is
// a column without blocks: it says how a scan of one list of columns went.
//
// Any block may be gone or damaged when it is needed. A scan then goes on in the files, from that row.
package cache
