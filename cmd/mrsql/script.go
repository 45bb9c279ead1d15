package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/pprof"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"mrsql/engine"
	"mrsql/front/render"
	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/plan/stage"
)

// scriptFlags are the flags of the root command, which runs statements and ends.
type scriptFlags struct {
	connection       *connectionFlags
	result           resultFlags
	file, cpuProfile string
	params, named    []string
	quiet            bool
	// request has the parameters, and is what each script starts from.
	request engine.Request
}

func (f *scriptFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.file, "file", "f", "", "read the statements from `FILE`")
	flags.StringArrayVar(&f.params, "param", nil, "`VALUE` of the next ? (repeatable)")
	flags.StringArrayVar(&f.named, "set", nil, "give the parameter $NAME a value, as `NAME=VALUE` (repeatable)")
	f.result.register(cmd)
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "no notices and no progress bar")
	flags.StringVar(&f.cpuProfile, "cpu-profile", "", "write a CPU profile to `FILE`")
	flags.Lookup("cpu-profile").Hidden = true
}

func (f *scriptFlags) run(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && f.file != "" {
		return fault.New(fault.Usage, "give either SQL or -f, not both")
	}
	request, err := f.parameters()
	if err != nil {
		return err
	}
	f.request = request
	f.result.options.Threads = cmp.Or(f.connection.options.Threads, runtime.GOMAXPROCS(0))
	results, err := f.result.open()
	if err != nil {
		return err
	}
	if len(args) > 0 || f.file != "" && f.file != "-" {
		f.connection.options.Stdin = os.Stdin
	} else if f.file == "" && term.IsTerminal(int(os.Stdin.Fd())) {
		return f.interact(cmd.Context(), results.options.Format)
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
	return f.execute(cmd.Context(), conn, results, nil, func() (string, error) { return f.text(args) })
}

// parameters returns a request with the values of --param and --set.
func (f *scriptFlags) parameters() (r engine.Request, err error) {
	for _, param := range f.params {
		r.Params = append(r.Params, types.TextValue(param))
	}
	for _, setting := range f.named {
		name, value, hasValue := strings.Cut(setting, "=")
		if !hasValue {
			return r, fault.New(fault.Usage, "--set takes NAME=VALUE, and %.40q has no =", setting)
		}
		if err := r.SetNamed(name, types.TextValue(value)); err != nil {
			return r, err
		}
	}
	return r, nil
}

// execute runs a script into results, until a signal stops it. join may be nil.
func (f *scriptFlags) execute(
	ctx context.Context, conn *engine.Conn, results *results, join *stage.Strategy, script func() (string, error),
) error {
	bar := render.NewProgress(os.Stderr)
	defer bar.Stop()
	results.beforePrint = bar.Stop
	return interruptible(ctx, func(ctx context.Context) (err error) {
		defer results.discard()
		r := f.request
		r.Join = join
		r.SQL, err = script()
		if err != nil {
			return err
		}
		results.attach(ctx, &r)
		if !f.quiet {
			r.Notify = func(notice string) { fmt.Fprint(bar, render.Notice(notice)) }
			r.Started, r.Progress = bar.Start, bar.Update
		}
		if _, err := conn.Run(ctx, r); err != nil {
			return err
		}
		return results.commit()
	})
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
