// Package shuffle moves rows from the tasks of one stage to those of the next, by key, in bounded
// memory. It is not part of mrsql's Go API, and may change.
//
// Each worker has a Writer, which turns rows into records in pages. A record is a row in one piece,
// with its key: a hash, which also picks its partition, or a sort key. When memory is short, a writer
// sorts its records by partition and key and spills them as runs. Once a Shuffle is sealed, it is read
// as Streams, one for each task:
//
//	hashed, in memory    a partition's pages as they are, with no sorting
//	hashed, spilled      a partition's runs one after another if the reader can hold it all, else merged by hash
//	sorted               a partition, which the task sorts if it is in memory and else merges from its runs;
//	                     or one range of the keys of a large partition, cut by samples of its runs
//
// A merge reads a bounded number of runs, so sealing first merges runs into longer ones, in as many
// passes as that takes.
package shuffle
