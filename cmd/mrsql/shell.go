package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"syscall"

	"mrsql/catalog/formats"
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
		Settings: shell.Settings{Format: format, Join: conn.Options().Join, MaxRows: f.result.maxRows, MaxWidth: f.result.maxWidth},
	}
	s.Execute = func(script string, settings shell.Settings) error {
		results, err := f.result.under(settings).open()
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

// under returns the flags as the shell's commands have changed them. A file's extension goes before .format.
func (f *resultFlags) under(settings shell.Settings) *resultFlags {
	changed := *f
	changed.maxRows, changed.maxWidth = settings.MaxRows, settings.MaxWidth
	changed.path = settings.Once
	if settings.Once == "" && settings.Output != nil {
		changed.path, changed.stream = settings.Output.Name(), settings.Output
	}
	named, _ := formats.FromPath(changed.path)
	changed.options.Format = cmp.Or(named, settings.Format)
	return &changed
}
