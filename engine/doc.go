// Package engine is a connection: SQL text goes in, and results, notices and written files come out.
//
// Conn.Run takes a Request through parsing, and then each statement through admission to the memory
// pool, binding, planning and execution. The command line, the shell, the server and the Go API
// differ only in the Request that they make.
//
// Types are guessed from samples, so a statement may take several attempts. When a row disproves a
// guess, the table is inferred from all its rows and the statement starts again. An abandoned attempt
// leaves no trace: its notices are dropped, and its rows were either written to a draft, which is
// discarded, or held back until the guesses were checked.
//
// A session is what CREATE and DROP have defined, on top of the folder's mrsql.sql.
package engine
