// Package number reads numbers from text. It is the one general parser of each numeric type, for casts
// and for the cells of files, so that both agree on what a number is.
//
// The text is the number and nothing else: an optional sign, digits, a point, an exponent. Spaces,
// digit groups and decimal commas are for the caller to remove.
package number
