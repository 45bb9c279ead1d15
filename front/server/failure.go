package server

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"slices"
	"syscall"

	"mrsql/engine"
	"mrsql/internal/fault"
)

// refusal is an error of the HTTP request itself, rather than of its SQL.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

// statusClientLeft is only logged and counted. The number is nginx's.
const statusClientLeft = 499

var (
	errClientLeft = refusal{statusClientLeft, "the request was cancelled"}
	errNotTaken   = refusal{statusClientLeft, "the client stopped taking the result"}
)

// badPaths are the system's errors that are the fault of a path in the SQL.
var badPaths = []error{fs.ErrNotExist, fs.ErrExist, fs.ErrPermission, syscall.EISDIR, syscall.ENAMETOOLONG, syscall.ELOOP, syscall.EINVAL}

func statusOf(err error) int {
	if refused, is := errors.AsType[refusal](err); is {
		return refused.status
	}
	switch fault.KindOf(err) {
	case fault.Query, fault.Data, fault.Disproved, fault.Usage:
		return http.StatusBadRequest
	case fault.Denied:
		return http.StatusForbidden
	case fault.TooLarge:
		return http.StatusRequestEntityTooLarge
	case fault.System:
		if errors.Is(err, context.Canceled) {
			return statusClientLeft
		} else if slices.ContainsFunc(badPaths, func(bad error) bool { return errors.Is(err, bad) }) {
			return http.StatusBadRequest
		}
	}
	return http.StatusInternalServerError
}

// failure is the reply to a request that failed.
type failure struct {
	Error  problem        `json:"error"`
	Writes []engine.Write `json:"writes,omitempty"`
}

// problem is an error as a reply shows it. Line and Column are null unless it has a place in the SQL.
type problem struct {
	Message string `json:"message"`
	Line    *int   `json:"line"`
	Column  *int   `json:"column"`
}

func problemOf(err error) problem {
	if cause, is := errors.AsType[*fault.Error](err); is && cause.Line > 0 {
		return problem{Message: cause.Message, Line: &cause.Line, Column: &cause.Column}
	}
	return problem{Message: err.Error()}
}
