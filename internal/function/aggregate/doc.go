// Package aggregate holds the aggregate functions.
//
// Resolve turns a name and its arguments' types into a Function, which is plain data. Function.New
// makes an Accumulator, which folds rows into one state for each group. A state leaves an accumulator
// as a row of ordinary columns, so it is shuffled and spilled like any other row, and another
// accumulator merges it: that is MapReduce's combiner and reducer.
//
// Most states have a bounded size, and their accumulators are Combiners. The others are holistic:
// they keep every value (list, string_agg, the quantiles, mode). No accumulator has a pointer for
// each group, so the collector does not walk them.
//
// To add a function, add a line to the declarations.
package aggregate
