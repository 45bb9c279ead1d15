// Command mrsql runs SQL on CSV and other files, as MapReduce stages. docs/cli.md describes it.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"mrsql/front/render"
	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// The exit statuses, besides 0 and those of signals.
const (
	statusFault = 1
	statusUsage = 2
)

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	// A closed pipe then comes as an error, which ends the query in good order.
	signal.Ignore(syscall.SIGPIPE)
	defer storage.Abandon() // a server may stop with statements that are stuck
	root := newRootCommand()
	root.SetArgs(shieldComment(args))
	return report(root.Execute())
}

func newRootCommand() *cobra.Command {
	var connection connectionFlags
	script := scriptFlags{connection: &connection}
	root := &cobra.Command{
		Use:   "mrsql [flags] [SQL]",
		Short: "Run SQL on CSV files, as MapReduce stages",
		Long: "mrsql runs SQL straight on CSV, JSON and Parquet files. The files in --dir are its tables.\n" +
			"Statements are separated by ';'. Without SQL or -f, they are read from a pipe, or typed in the shell.",
		Example: `  mrsql -d testdata "select job, avg(sal) from emp group by job"
  mrsql "select * from 'logs/**/*.csv.gz' where status = ?" --param 500 -o errors.parquet
  cat emp.csv | mrsql "select count(*) from stdin"`,
		Version:           version(),
		Args:              oneScript,
		ValidArgsFunction: cobra.NoFileCompletions,
		SilenceErrors:     true,
		SilenceUsage:      true,
		RunE:              script.run,
	}
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return fault.New(fault.Usage, "%w", err) })
	root.Flags().SortFlags = false
	script.register(root)
	connection.register(root)
	root.AddCommand(newServeCommand(), newBenchCommand(), newCompletionCommand(), newTaskCommand(), newPipeCommand())
	return root
}

func oneScript(_ *cobra.Command, args []string) error {
	if len(args) > 1 {
		return fault.New(fault.Usage, "the SQL must be one argument, but there are %d; put it in quotes", len(args))
	}
	return nil
}

// shieldComment keeps SQL that starts with a -- comment from being read as a flag.
func shieldComment(args []string) []string {
	for i, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		if arg == "--" {
			break
		} else if strings.HasPrefix(name, "--") && strings.ContainsAny(name, " \n") && (i == 0 || args[i-1] != "--param") {
			return slices.Concat(args[:i], args[i+1:], []string{"--", arg})
		}
	}
	return args
}

// report prints how a run ended, and returns its exit status.
func report(err error) int {
	if caught, is := errors.AsType[interrupted](err); is {
		return caught.status()
	}
	if err == nil || errors.Is(err, errClosedPipe) && fault.KindOf(err) == fault.System {
		return 0
	}
	fmt.Fprint(os.Stderr, render.Error(err))
	if fault.KindOf(err) != fault.Usage {
		return statusFault
	}
	fmt.Fprintln(os.Stderr, "Run 'mrsql --help' for usage.")
	return statusUsage
}
