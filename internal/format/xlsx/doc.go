// Package xlsx reads and writes Excel workbooks (ECMA-376) as streams. It is not part of mrsql's Go API, and may change.
//
// A workbook is a zip archive of parts, which are XML. A Book knows its tabs, and the display of each format: whether
// a number is a date, a time or a duration. Rows gives a sheet's cells as text, and guesses nothing about them.
package xlsx
