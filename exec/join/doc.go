// Package join joins a stream of rows, the probe side, to a build side that a hashed shuffle holds.
// It is not part of mrsql's Go API, and may change.
//
// Both strategies use one Table, an index over the build side's records in place, and one Prober.
// A broadcast join makes one table of all partitions, which every map task probes. A shuffle join
// (Reducer) makes a table of one partition at a time. If that does not fit in memory, it merges the
// runs of both sides by hash, and joins them a stretch of hashes at a time; if the rows of one key
// do not fit, it passes over the key's probe rows once for each piece of them.
//
// A table is indexed by hash, or if it is broadcast and its key is a dense integer, by the key's rank in
// a bitmap. A small broadcast table that is hit often also keeps its columns as vectors.
//
// A bound is an inequality between the sides. Where the keys, if any, leave a probe row many candidates,
// a join with bounds searches a range index over the table in place of trying them all. If the rows of
// one key do not fit, it sorts them into pieces, and takes a probe row only to those that it may match.
//
// A Filter, made from a finished build side, drops probe rows that cannot match, early in their stage.
package join
