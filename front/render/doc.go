// Package render shows results and errors to people.
//
// A Table takes a result of any size, keeps its first and last rows, and draws them to fit a width.
// Records prints all of a result, a value to a line.
// Whatever comes from a file or a query is made visible first, so that it cannot steer the terminal.
package render
