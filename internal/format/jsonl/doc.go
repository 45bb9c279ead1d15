// Package jsonl reads JSON files as tables. Its API may change.
//
// A file is records: objects that follow each other, usually one in a line, or the elements of one
// array. Their keys are the columns. A nested value is a cell like any other, whose text is its JSON.
//
// A split is read in two steps. The index checks all of its syntax and notes, on a tape, where the
// values of the wanted keys are; the reader then converts the tape a column at a time. The index
// expects each key to be followed by the one that followed it last, and so mostly compares the bytes
// between two values instead of parsing them.
//
// What the keys and their types are is not decided here: a Survey or a Peek shows every cell to an Observer.
package jsonl
