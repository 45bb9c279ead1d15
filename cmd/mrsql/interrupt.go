package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// grace is how long cancelled work has to clean up. A read of a silent pipe or a write to a full one
// cannot be cancelled, and leaves nothing behind that needs it.
const grace = 700 * time.Millisecond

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
	select {
	case err := <-done:
		if err == nil {
			return nil // the signal came too late to undo anything
		}
	case <-time.After(grace):
	}
	return context.Cause(ctx)
}
