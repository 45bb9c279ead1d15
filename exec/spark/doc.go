// Package spark runs a plan on a cluster: Spark schedules, retries and shuffles, and package exec
// computes. It is not part of mrsql's Go API, and may change.
//
//	launcher (run.go) ─ job ─▶ driver.py ─▶ Spark ─▶ `mrsql task` (task.go) ─ blocks ─▶ Spark's shuffle
//
// The launcher runs one stage at a time, as a job. Each task of a job takes a shard of a table or a
// partition of earlier outputs, and any broadcast ones, and routes its rows (route.go) into blocks,
// which are keyed by partition. The output of a job, its dataset, stays in Spark's shuffle files. The
// launcher gets only each task's report, and at the end the blocks of the result.
//
// Spark may run a task again at any time, so a task's rows depend on nothing but its input: it has one
// thread, and reads blocks in the order of their headers. Readers check their row counts against the
// reports, so that a rerun which came out otherwise is an error and not a wrong answer.
//
// Cluster is the line between scheduling and computing. Submit implements it with spark-submit
// (submit.go), and package sparktest within one process.
package spark
