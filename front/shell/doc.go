// Package shell is mrsql on a terminal: it reads lines until they make statements, and hands those on.
//
// Lines that start with a dot are its own commands (commands.go, files.go). It completes names (complete.go), keeps a
// history (history.go) and tells pasted text from typed (keyboard.go). Running statements and printing their results
// is left to its caller, so that both are as in a one-shot run.
package shell
