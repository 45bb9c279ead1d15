// Package text holds what the formats of lines share: opening a file through its compression and
// encoding, and cutting it into splits that start exactly at records.
//
// The text of a file is its content, decompressed and in UTF-8, with its byte order mark if it has
// one. Offsets count bytes of the text. LF, CRLF and CR end lines.
//
// A split is a range of offsets, and owns the records that start in it. Where the first of them
// starts cannot be told from the split alone, as a line break may be inside quotes. So a worker
// indexes its split on the guess that the first line starts a record, then takes the seam from the
// split before (where the next record starts, and its line), indexes again if it guessed wrong, and
// passes on its own seam. Only then does a row leave it, so nothing is ever taken back.
package text
