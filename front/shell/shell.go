package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/peterh/liner"
	"golang.org/x/term"

	"mrsql/engine"
	"mrsql/front/render"
	"mrsql/plan/stage"
	"mrsql/sql"
	"mrsql/sql/token"
)

const (
	prompt     = "mrsql> "
	morePrompt = "  ...> "
)

var (
	// ErrCancelled is what Execute returns for a script that Ctrl-C ended.
	ErrCancelled = errors.New("cancelled")
	// ErrQuit, in the chain of an error of Execute, ends the shell with that error.
	ErrQuit = errors.New("quit")

	errLeave = errors.New("the user is done")
)

// Settings are what the shell's commands change.
type Settings struct {
	Format string
	Join   stage.Strategy
	// MaxRows and MaxWidth bound a table, as the flags of those names do.
	MaxRows, MaxWidth int
	// Output, if not nil, takes the place of standard output.
	Output *os.File
	// Once, if not "", names the file that the results of the next script replace.
	Once string
}

// Shell is a session on the process's terminal.
type Shell struct {
	Conn *engine.Conn
	Settings
	// Formats are the choices of .format.
	Formats []string
	// Execute runs a script, and prints its results.
	Execute func(script string, settings Settings) error
	// Quiet leaves out the greeting and the times.
	Quiet bool

	keyboard  *keyboard
	showsTime bool
	// last is the SQL that was typed last, which .edit opens.
	last string
}

// Run serves the terminal until .quit or the end of input.
func (s *Shell) Run(ctx context.Context) (err error) {
	// A Ctrl-C between a prompt and a query must not kill the process while the terminal is raw.
	strays := make(chan os.Signal, 1)
	signal.Notify(strays, os.Interrupt)
	defer signal.Stop(strays)

	s.keyboard, err = openKeyboard()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.redirect(nil), s.keyboard.Close()) }()
	s.showsTime = !s.Quiet
	s.loadHistory()
	s.tell("End a statement with ';'. Tab completes names, and .help lists the commands.")
	return s.serve(ctx)
}

func (s *Shell) serve(ctx context.Context) error {
	for {
		text, err := s.read(ctx)
		if err == nil {
			s.remember(text)
			err = s.obey(ctx, text)
		} else if !errors.Is(err, liner.ErrPromptAborted) {
			fmt.Fprintln(os.Stderr)
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		}
		switch {
		case err == nil, errors.Is(err, liner.ErrPromptAborted):
		case errors.Is(err, errLeave):
			return nil
		case errors.Is(err, ErrQuit):
			return err
		case errors.Is(err, ErrCancelled):
			fmt.Fprintln(os.Stderr, err)
		default:
			fmt.Fprint(os.Stderr, render.Error(err))
		}
	}
}

// read returns a command, or lines that end a statement.
func (s *Shell) read(ctx context.Context) (string, error) {
	var text string
	s.keyboard.SetWordCompleter(func(line string, cursor int) (string, []string, string) {
		ctx, cancel := context.WithTimeout(ctx, lookUpTime)
		defer cancel()
		return s.complete(ctx, text, line, cursor)
	})
	for asked := prompt; ; {
		line, err := s.ask(asked)
		if err != nil {
			return "", err
		}
		text += line
		switch {
		case isCommand(text), sql.Complete(text):
			return text, nil
		case len(token.Lex(token.Source(text))) == 0:
			text, asked = "", prompt
		default:
			text, asked = text+"\n", morePrompt
		}
	}
}

// ask keeps the prompt out of results that go to a file or a pipe, where the editor would print it.
func (s *Shell) ask(asked string) (string, error) {
	if !term.IsTerminal(int(os.Stdout.Fd())) {
		fmt.Fprint(os.Stderr, asked)
		asked = ""
	}
	return s.keyboard.readLine(asked)
}

func isCommand(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), ".") }

func (s *Shell) obey(ctx context.Context, text string) error {
	if isCommand(text) {
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
		defer stop()
		err := s.command(ctx, strings.TrimSpace(text))
		if err != nil && ctx.Err() != nil {
			return ErrCancelled
		}
		return err
	}
	s.last = text
	return s.timed(text)
}

func (s *Shell) timed(script string) error {
	started := time.Now()
	err := s.Execute(script, s.Settings)
	s.Once = ""
	if err == nil && s.showsTime {
		fmt.Fprintf(os.Stderr, "Time: %.3f s\n", time.Since(started).Seconds())
	}
	return err
}

func (s *Shell) tell(line string) {
	if !s.Quiet {
		fmt.Fprintln(os.Stderr, line)
	}
}
