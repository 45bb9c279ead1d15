// Package vector holds the data that operators exchange: types, values, vectors and batches.
//
// A vector is one column of some rows; a batch is up to BatchRows rows of several columns. Batches are
// dense: a filter gathers the rows that it keeps, so a kernel is a plain loop over slices.
//
// Every value is one 64-bit word, whatever its type, so moving rows needs no code per type:
//
//	BOOLEAN          0 or 1
//	BIGINT           itself
//	DECIMAL          the number times 10^scale; Vector.High holds bits 64 to 127 where any row needs them
//	DOUBLE           its bits; see Vector.Floats
//	DATE             days since 1970-01-01
//	TIME, TIMESTAMP  microseconds since midnight, and since 1970-01-01
//	INTERVAL         microseconds; Vector.High holds months and days
//	TEXT             a span: an offset and a length in Vector.Data
//	LIST             a span that holds the elements' sort keys, one after another
//
// A selection is a []int32 of row numbers.
package vector
