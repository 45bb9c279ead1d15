// Package jsonl reads JSON files as tables. Its API may change.
//
// A file is records: objects that follow each other, usually one in a line, or the elements of one
// array. Their keys are the columns. A nested value stays its text; a column may also be a path into one.
//
// A split is read in two steps. The index checks all of its syntax and notes, on a tape, where the
// values of the wanted keys are; the reader then converts the tape a column at a time. The index
// expects each key to be followed by the one that followed it last, and so mostly compares the bytes
// between two values instead of parsing them. It does so at every depth, by a shape for each path, against
// which it also checks the parts of the nested values that are wanted.
//
// Most nested records are not parsed even so. Those that were teach a skeleton, an automaton over the text between
// plain values, which a kernel follows through all levels in one loop. A record that leaves it is parsed from its start.
//
// What the keys and their types are is not decided here: a Survey or a Peek shows every cell to an Observer.
package jsonl
