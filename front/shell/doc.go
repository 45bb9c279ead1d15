// Package shell is mrsql on a terminal: it reads lines until they make statements, and hands those on.
//
// Lines that start with a dot are its own commands (commands.go). It completes names (complete.go) and
// keeps a history (history.go). Running statements and printing their results is left to its caller,
// so that both are as in a one-shot run.
package shell
