// Package style is the table of the ways in which people write numbers, dates and times: $1,100.00,
// 850,00-, 28-DEC-23, 9:05 AM.
//
// A Style holds what must be known to get a cell's value, and no more. The decimal mark and the
// currency are part of it; the place of the sign, which never changes a value, is not.
//
// A Detector is fed a column's cells, and its Finding says which style they are in. A Parser turns
// the cells of one style into values. Both go by the same scanners, so a parser takes every cell that
// the detector counted for its style. A cell that would have changed the finding does not fit.
//
// A stray is a cell in no style among values, such as "Total" or "kg". A code is text that only looks
// like a value: 00731, 12E3, a phone number, an IP address.
package style
