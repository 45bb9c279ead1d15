// Package packed keeps the values of one column of some rows, a block, in bytes that are faster to read than any file.
//
// An Encoder takes the vectors and gives the bytes; Open makes a Block of them, which decodes any range of its rows,
// or chosen rows of one, and copies no text. The bytes hold no pointer and need no alignment. They are for the version
// that wrote them. Damaged bytes may give wrong values, so whoever stores them adds a checksum, but they are never read out of bounds.
//
// A block is a header and then its parts, all little-endian:
//
//	header   the number of rows, the flags, and the least and the greatest word
//	nulls    a sequence of 1 for NULL and 0 for a value, if any row is NULL
//	highs    a sequence of the second words, each XOR the sign of its first, if any is then not 0
//	values   a sequence of the words; for coded text of the codes; for other text of the offsets that bound the rows
//	entries  for coded text, a sequence of the offsets that bound the dictionary's entries
//	text     the bytes that the offsets count, up to the padding at the end
//
// A sequence is its length, a header for each frame of 2,048 numbers, and the frames' bits. A frame has the distances
// of its numbers from the least of them, in as many bits as the greatest needs.
package packed
