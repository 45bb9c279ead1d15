// Package exec runs a plan's stages. It is not part of mrsql's Go API, and may change.
//
// Stages run one after another (run.go). Before each, its joins get their strategies from the measured
// size of their build sides, and exchanges that wait in memory are spilled until the stage has room
// (strategy.go). A stage then runs as a job (job.go): each of a few workers has its own chain of
// operators (chain.go), claims the tasks of the source in order (source.go), and pushes their batches
// through the chain into a sink (sink.go), which is the writing end of an exchange (exchange.go).
//
//	source ─▶ operator ─▶ … ─▶ operator ─▶ sink ─▶ exchange ─▶ a later stage's source or join
//
// A task is one split of a table, or one partition, range or block of an exchange.
package exec
