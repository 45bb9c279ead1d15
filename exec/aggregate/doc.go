// Package aggregate runs GROUP BY and DISTINCT in two halves, either side of a hashed shuffle. It is
// not part of mrsql's Go API, and may change.
//
// On the map side a Combiner folds rows into partial states, one row of keys and states for each group
// that it has seen lately. On the reduce side a Reducer merges the states of a partition's groups and
// gives their results. Both keep their groups in one kind of table, within a given room.
//
// A combiner has two ways to spare a row the hash table. Neighbouring rows with the same keys are a run,
// which is looked up once. And keys that have few codes (a small range of words, a dictionary, a few short
// texts) lead straight to a cell of the direct index, with one axis for each key.
package aggregate
