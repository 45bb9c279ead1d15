// Package fault holds the errors that mrsql shows to its users. An error's Kind tells a bad
// query, bad data, a spent resource and a bug apart; exit statuses and HTTP statuses follow from it.
package fault

import (
	"errors"
	"fmt"
)

// Kind says whose fault an error is.
type Kind uint8

// The kinds of error.
const (
	// System is any error that is not an *Error: the operating system's, or a cancelled context.
	System Kind = iota
	// Query is SQL that is wrong or not supported.
	Query
	// Data is a file or a value that cannot be read or computed with.
	Data
	// Disproved is a row that contradicts what a sample suggested about its table. The engine
	// infers Error.Table again from all its rows, and restarts the query.
	Disproved
	// Resource is a spent budget: memory or disk.
	Resource
	// TooLarge is SQL past a stated limit.
	TooLarge
	// Denied is something that this connection may not do.
	Denied
	// Usage is a wrong flag or setting.
	Usage
	// Bug is a broken invariant of mrsql itself.
	Bug
)

// Error is a message for a user. Its exported fields are plain data, so it can cross processes.
type Error struct {
	Kind    Kind
	Message string
	// Line and Column, from 1, place the error in the user's SQL; they are 0 where it has no place.
	Line, Column int
	// Excerpt is that line of SQL with a caret below it.
	Excerpt string
	// Table is the ID of the table whose guess was disproved.
	Table string

	cause error
}

// New formats an error as fmt.Errorf does; %w keeps a cause. The message has no URL's password or query.
func New(kind Kind, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Kind: kind, Message: Redact(err.Error()), cause: errors.Unwrap(err)}
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

func (e *Error) Unwrap() error { return e.cause }

// KindOf returns the kind of the first *Error in err's chain.
func KindOf(err error) Kind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	return System
}
