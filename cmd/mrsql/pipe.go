package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"mrsql/front/pipe"
)

// newPipeCommand returns what the Python package runs for each connection.
func newPipeCommand() *cobra.Command {
	var connection connectionFlags
	cmd := &cobra.Command{Use: "pipe", Hidden: true, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		signal.Ignore(os.Interrupt) // Ctrl-C reaches the parent too, which knows what to cancel
		ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGTERM, syscall.SIGHUP)
		defer stop()

		conn, err := connection.open()
		if err != nil {
			return err
		}
		err = pipe.Serve(ctx, conn, os.Stdin, os.Stdout)
		return errors.Join(err, conn.Close())
	}}
	connection.register(cmd)
	return cmd
}
