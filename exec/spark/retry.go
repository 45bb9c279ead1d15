package spark

import (
	"errors"
	"slices"
	"syscall"

	"mrsql/internal/storage"
)

// passingErrors are of a network, a disk or a machine, and not of the query or its data. Another
// attempt, later or on another executor, may not meet them.
var passingErrors = []error{
	storage.ErrUnavailable,
	syscall.EIO, syscall.ESTALE, syscall.EAGAIN, syscall.EINTR, syscall.EBUSY,
	syscall.ETIMEDOUT, syscall.ECONNRESET, syscall.ECONNABORTED, syscall.ECONNREFUSED, syscall.ENOTCONN,
	syscall.EHOSTDOWN, syscall.EHOSTUNREACH, syscall.ENETDOWN, syscall.ENETUNREACH,
	syscall.ENOSPC, syscall.ENOMEM, syscall.EMFILE, syscall.ENFILE,
}

// mayPass reports whether a task that met err should fail, for Spark to run it again. Any other error
// goes into its report, and fails the query at once.
func mayPass(err error) bool {
	return slices.ContainsFunc(passingErrors, func(passing error) bool { return errors.Is(err, passing) })
}
