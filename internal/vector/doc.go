// Package vector holds the data that operators exchange: vectors and batches.
//
// A vector is one column of some rows; a batch is up to BatchRows rows of several columns. Batches are
// dense: a filter gathers the rows that it keeps, so a kernel is a plain loop over slices.
//
// Every row is one 64-bit word, so moving rows needs no code per type. For a type of two words,
// Vector.High holds the second. For a type of spans, the word is an offset and a length in Vector.Data.
// Package types says what the words mean.
//
// A selection is a []int32 of row numbers.
package vector
