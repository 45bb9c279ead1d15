// Package pipe serves one connection to a parent process, over standard input and output. The Python package
// is that parent, and starts it as "mrsql pipe" with the engine's flags. Both sides ship together, so the protocol may change.
//
// # Frames
//
// Everything is a frame: a kind (one ASCII letter), a call's id, the head's length and the body's length (each a
// little-endian uint32, so 13 bytes in all: "<cIII"), then the head, then the body. A head is a JSON object, or empty
// for {}. A key that is zero, false or empty may be missing.
//
// A call is a query or a registration, with an id above 0 that the parent chooses and does not use again. Calls run side
// by side, and their frames interleave. The child always reads its input, whether or not its output is being read.
//
// The child's first frame is D with id 0, once it is ready. If a flag is wrong, it prints why to standard error and exits
// instead. It ignores SIGINT. When its input ends, it cancels all calls, removes its temporary files, and exits.
//
// # From the parent
//
//	Q  query       {"sql", "names", "lazy"}  runs a script, whose result is that of its last statement
//	F  fetch       {"whole"}                 asks for more rows, after an R
//	C  cancel                                ends a call, at any time; it is ignored if the call has ended
//	T  table       {"name"}                  starts to register a temporary table, which replaces any of that name
//	B  bytes                                 has the next piece of T's Arrow IPC stream, cut anywhere; an empty body ends it
//	U  unregister  {"name"}                  drops a temporary table, if there is one
//
// The body of Q, if it has one, is an Arrow IPC stream of one row, with a column for each parameter. "names" has the name
// of each, without its $, or "" for the next ?. Without "names", all are for a ?.
//
// # From the child
//
//	R  rows      has rows in its body; the call waits for F or C
//	D  done      {"rows"}  ends the call, and counts the rows returned, written or changed (-1 for a definition).
//	             The body has the last rows, and is empty only if the statement has no result
//	E  error     {"kind", "message", "line", "column", "excerpt"}  ends the call
//	N  notice    {"message"}
//	P  progress  {"stage", "stages", "label", "done", "total"}  comes a few times a second in a long call; total may be 0
//	W  whole     has rows in its body, and more follow unasked
//	X  retract   takes back all of the call's rows, and their schema
//
// Q, F, U and T's last B each get one answer, which is R, D or E. Any number of N and P may come before it, and of W and X
// for a whole fetch. Apart from that the child is silent, but for C: every call ends with exactly one D or E, and a cancelled
// one does so once it has let go of all it held, perhaps after an R that was on its way. The kinds of error are query, data,
// resource, too_large, denied, usage, bug, system and cancelled.
//
// A body of rows is a complete Arrow IPC stream: the schema, any number of record batches, and the end mark. Nested values
// always nest. A result of up to a few megabytes comes in the D that answers Q. All writes and definitions are done by Q's answer.
// No call waits for the F of another.
//
// # Whole results
//
// Before the first row of a long result can be shown, the types that were guessed for its files must be checked, which takes
// a second pass over them. A parent that collects the whole result can spare that. With "lazy", Q may be answered by an R with
// an empty body, so that not even the schema is known yet. A fetch with "whole" gets all the remaining rows, in W frames and
// the final D. Only if the call has had no rows before it may an X come among them, after which the result starts again.
// A script that writes files first waits for the lazy results that have had no fetch to make that pass, so that none sees its change.
package pipe
