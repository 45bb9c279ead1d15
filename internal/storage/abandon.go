package storage

import (
	"errors"
	"sync"
)

// ErrAbandoned is the error of a write that goes on after Abandon.
var ErrAbandoned = errors.New("the write was abandoned")

// cleanUps holds a *func() for each thing that would outlast the process.
var cleanUps sync.Map

// OnAbandon has Abandon call cleanUp, until forget is called. cleanUp must be safe beside its owner's work.
func OnAbandon(cleanUp func()) (forget func()) {
	cleanUps.Store(&cleanUp, nil)
	return func() { cleanUps.Delete(&cleanUp) }
}

// Abandon removes the drafts and ends the turns of a process that is about to exit, even if their
// statements are stuck. It waits for any commit that has begun.
func Abandon() {
	for cleanUp := range cleanUps.Range {
		(*cleanUp.(*func()))()
	}
}
