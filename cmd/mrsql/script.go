package main

import (
	"context"
	"fmt"
	"os"
	"runtime/pprof"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"mrsql/internal/engine"
	"mrsql/internal/fault"
	"mrsql/internal/render"
	"mrsql/internal/vector"
)

// scriptFlags are the flags of the root command, which runs statements and ends.
type scriptFlags struct {
	connection       *connectionFlags
	result           resultFlags
	file, cpuProfile string
	params           []string
	quiet            bool
}

func (f *scriptFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.file, "file", "f", "", "read the statements from `FILE`")
	flags.StringArrayVar(&f.params, "param", nil, "`VALUE` of the next ? (repeatable)")
	f.result.register(cmd)
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "no notices and no progress bar")
	flags.StringVar(&f.cpuProfile, "cpu-profile", "", "write a CPU profile to `FILE`")
	flags.Lookup("cpu-profile").Hidden = true
}

func (f *scriptFlags) run(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && f.file != "" {
		return fault.New(fault.Usage, "give either SQL or -f, not both")
	}
	results, err := f.result.open()
	if err != nil {
		return err
	}
	if len(args) > 0 || f.file != "" && f.file != "-" {
		f.connection.options.Stdin = os.Stdin
	} else if f.file == "" && term.IsTerminal(int(os.Stdin.Fd())) {
		return f.interact(cmd)
	}
	conn, err := f.connection.open()
	if err != nil {
		return err
	}
	defer conn.Close()
	stopProfile, err := f.startProfile()
	if err != nil {
		return err
	}
	defer stopProfile()
	return interruptible(cmd.Context(), func(ctx context.Context) error {
		defer results.discard()
		text, err := f.text(args)
		if err != nil {
			return err
		}
		if _, err := conn.Run(ctx, f.request(ctx, text, results)); err != nil {
			return err
		}
		return results.commit()
	})
}

// interact serves a terminal that was given no SQL.
func (f *scriptFlags) interact(*cobra.Command) error {
	return fault.New(fault.Usage, "give the SQL as an argument, with -f, or through a pipe")
}

func (f *scriptFlags) text(args []string) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	if f.file == "" || f.file == "-" {
		return engine.ReadScript(os.Stdin)
	}
	file, err := os.Open(f.file)
	if err != nil {
		return "", fault.New(fault.Usage, "-f: %w", err)
	}
	defer file.Close()
	return engine.ReadScript(file)
}

func (f *scriptFlags) request(ctx context.Context, text string, results *results) engine.Request {
	r := engine.Request{SQL: text}
	results.attach(ctx, &r)
	for _, param := range f.params {
		r.Params = append(r.Params, vector.TextValue(param))
	}
	if !f.quiet {
		r.Notify = func(notice string) { fmt.Fprint(os.Stderr, render.Notice(notice)) }
	}
	return r
}

func (f *scriptFlags) startProfile() (stop func(), err error) {
	if f.cpuProfile == "" {
		return func() {}, nil
	}
	file, err := os.Create(f.cpuProfile)
	if err != nil {
		return nil, err
	}
	return func() {
		pprof.StopCPUProfile()
		file.Close()
	}, pprof.StartCPUProfile(file)
}
