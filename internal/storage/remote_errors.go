package storage

import "errors"

// Marks on the errors of a remote store, for errors.Is. They add nothing to the message.
var (
	// ErrUnlisted is a refusal to list. From Stat it means that no readable file has the name, and that
	// nothing more can be known of it.
	ErrUnlisted = errors.New("listing is not allowed")
	// ErrUnavailable is a failure of the network or the server, which a later attempt may not meet.
	ErrUnavailable = errors.New("the store is unavailable")
)

// Mark returns an error that reads as err, and is mark too.
func Mark(err, mark error) error { return marked{err, mark} }

type marked struct {
	error
	mark error
}

func (m marked) Unwrap() error { return m.error }

func (m marked) Is(target error) bool { return target == m.mark }
