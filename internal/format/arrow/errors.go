package arrow

import (
	"errors"
	"fmt"

	"mrsql/internal/fault"
)

// readError is the storage's error, and no fault of the file's.
type readError struct{ error }

// refusal is the error for what may be sound, but is not read.
func refusal(reason string) error { return fault.New(fault.Data, "%s", reason) }

// recoverDamage makes an error of a panic. The decoders of flatbuffers and of Arrow have no other check of bounds.
func recoverDamage(err *error) {
	switch cause := recover().(type) {
	case nil:
	case error:
		*err = cause
	default:
		*err = fmt.Errorf("%v", cause)
	}
}

// explain names the file, and the column unless that is "", in an error that came of reading them.
func explain(file, column string, err error) error {
	if failed, is := errors.AsType[readError](err); is {
		return failed.error
	}
	if column != "" {
		column = fmt.Sprintf(", column %q", column)
	}
	if known, is := errors.AsType[*fault.Error](err); is {
		return fault.New(known.Kind, "%s%s: %w", file, column, known)
	}
	return fault.New(fault.Data, "%s%s is damaged: %v", file, column, err)
}
