package main

import (
	"context"
	"errors"
	"slices"
	"syscall"

	"mrsql/front/shell"
	"mrsql/internal/fault"
)

// interact serves a terminal that was given no SQL.
func (f *scriptFlags) interact(ctx context.Context, format string) error {
	if f.result.path != "" || len(f.params) > 0 {
		return fault.New(fault.Usage, "-o and --param need SQL, as an argument or with -f")
	}
	conn, err := f.connection.open()
	if err != nil {
		return err
	}
	defer conn.Close()
	s := &shell.Shell{
		Conn: conn, Quiet: f.quiet, Formats: slices.DeleteFunc(formatNames(), isBinary),
		Settings: shell.Settings{Format: format, Join: conn.Options().Join},
	}
	s.Execute = func(script string, settings shell.Settings) error {
		f.result.options.Format = settings.Format
		results, err := f.result.open()
		if err == nil {
			err = f.execute(ctx, conn, results, &settings.Join, func() (string, error) { return script, nil })
		}
		switch {
		case errors.Is(err, interrupted{syscall.SIGINT}):
			return shell.ErrCancelled
		case errors.Is(err, interrupted{syscall.SIGTERM}):
			return errors.Join(err, shell.ErrQuit)
		}
		return err
	}
	return s.Run(ctx)
}
