package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"mrsql/internal/storage"
)

const (
	// grace is how long cancelled work has to end, before its drafts are removed for it. A read of a
	// silent pipe or a write to a full one cannot be cancelled.
	grace = 700 * time.Millisecond
	// lastWord is how long work then has to report a commit that was under way.
	lastWord = 100 * time.Millisecond
)

// interrupted is the error of work that a signal ended.
type interrupted struct{ signal syscall.Signal }

func (i interrupted) Error() string { return i.signal.String() }

// status is what shells give a process that died of the signal.
func (i interrupted) status() int { return 128 + int(i.signal) }

// interruptible runs work, and cancels it on Ctrl-C or SIGTERM.
func interruptible(ctx context.Context, work func(context.Context) error) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	done := make(chan error, 1)
	go func() { done <- work(ctx) }()
	select {
	case err := <-done:
		return err
	case caught := <-signals:
		cancel(interrupted{caught.(syscall.Signal)})
	}
	var err error
	select {
	case err = <-done:
	case <-time.After(grace):
		signal.Stop(signals) // a second signal need not wait for the clean-up
		storage.Abandon()
		select {
		case err = <-done:
		case <-time.After(lastWord):
			return context.Cause(ctx)
		}
	}
	if err == nil {
		return nil // the signal came too late to undo anything
	}
	return context.Cause(ctx)
}
