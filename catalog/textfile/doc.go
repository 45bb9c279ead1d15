// Package textfile is what the formats that are text share: the options about encoding and lines, the head
// of a file that a sample is taken from, and the input of a scan. It is not part of mrsql's Go API, and may change.
package textfile
