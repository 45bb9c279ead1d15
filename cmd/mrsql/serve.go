package main

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"mrsql/front/server"
	"mrsql/internal/fault"
)

// serveFlags are the flags of `mrsql serve`.
type serveFlags struct {
	connection connectionFlags
	config     server.Config
	quiet      bool
}

func newServeCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve [flags]",
		Short: "Answer queries over HTTP, with a web console",
		Example: `  mrsql serve -d testdata
  curl -d "select * from dept" http://127.0.0.1:8080/query`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.config.Address, "listen", "127.0.0.1:8080", "`HOST:PORT` to listen on; beyond loopback it needs a token")
	flags.StringVar(&f.config.Token, "token", "", "bearer `TOKEN` that requests must show (default: $MRSQL_TOKEN, which ps does not show)")
	flags.BoolVar(&f.config.AllowWrites, "allow-writes", false, "let POST run COPY, and change the tables inside --dir")
	flags.DurationVar(&f.config.Timeout, "timeout", server.DefaultTimeout, "longest `TIME` for a query, with its wait in the queue")
	flags.Func("max-queries",
		"`N` queries run at once, and 16 times as many may wait (default: 8, or twice the threads)", positive(&f.config.MaxQueries))
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "log only failures of the server")
	f.connection.register(cmd)
	return cmd
}

func (f *serveFlags) run(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fault.New(fault.Usage, "serve takes no argument; name the folder with --dir")
	} else if f.config.Timeout <= 0 {
		return fault.New(fault.Usage, "--timeout must be positive")
	}
	logging := &slog.HandlerOptions{}
	if f.quiet {
		logging.Level = slog.LevelWarn
	}
	f.config.Log = slog.New(slog.NewJSONHandler(os.Stderr, logging))
	f.config.Token = cmp.Or(f.config.Token, os.Getenv("MRSQL_TOKEN"))
	f.connection.options.Confined = true
	conn, err := f.connection.open()
	if err != nil {
		return err
	}
	defer conn.Close()

	// The first signal lets queries finish, the second cancels them, and the third kills the process.
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	abort, cancelQueries := context.WithCancel(cmd.Context())
	stop, stopListening := context.WithCancel(abort)
	go func() {
		<-signals
		stopListening()
		<-signals
		signal.Stop(signals)
		cancelQueries()
	}()
	s, err := server.Listen(conn, f.config)
	if err != nil {
		return err
	}
	return s.Serve(stop, abort)
}
