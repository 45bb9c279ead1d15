// Package aggregate runs GROUP BY and DISTINCT in two halves, either side of a hashed shuffle. It is
// not part of mrsql's Go API, and may change.
//
// On the map side a Combiner folds rows into partial states, one row of keys and states for each group
// that it has seen lately. On the reduce side a Reducer merges the states of a partition's groups and
// gives their results. Both keep their groups in one kind of table, within a given room.
package aggregate
