package shell

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"mrsql/catalog/formats"
	"mrsql/engine"
	"mrsql/front/render"
	"mrsql/internal/fault"
)

func (s *Shell) readFile(ctx context.Context, name string) error {
	if name == "" {
		return fault.New(fault.Usage, ".read needs the name of a file")
	}
	script, err := readScript(ctx, name)
	if err != nil {
		return err
	}
	return s.timed(script)
}

func readScript(ctx context.Context, name string) (string, error) {
	file, err := openFile(ctx, name, os.O_RDONLY)
	if err != nil {
		return "", err
	}
	defer file.Close()
	stop := context.AfterFunc(ctx, func() { file.Close() }) // which ends a read of a silent pipe
	defer stop()
	return engine.ReadScript(file)
}

// openFile is os.OpenFile that can be cancelled: opening a named pipe waits for its other end.
func openFile(ctx context.Context, name string, flags int) (*os.File, error) {
	type opening struct {
		file *os.File
		err  error
	}
	opened := make(chan opening)
	go func() {
		file, err := os.OpenFile(name, flags, 0o666)
		select {
		case opened <- opening{file, err}:
		case <-ctx.Done():
			if err == nil {
				file.Close()
			}
		}
	}()
	select {
	case o := <-opened:
		return o.file, o.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *Shell) output(ctx context.Context, name string) error {
	if name == "" || name == "stdout" {
		return s.redirect(nil)
	}
	if err := formats.CheckPath(name); err != nil {
		return err
	}
	file, err := openFile(ctx, name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	return s.redirect(file)
}

// redirect sends later results to a file, or to standard output if that is nil.
func (s *Shell) redirect(file *os.File) error {
	previous := s.Output
	s.Output, s.Once = file, ""
	if previous == nil {
		return nil
	}
	return previous.Close()
}

func (s *Shell) once(_ context.Context, name string) error {
	if name == "" {
		return fault.New(fault.Usage, ".once needs the name of a file")
	}
	if err := formats.CheckPath(name); err != nil {
		return err
	}
	s.Once = name
	return nil
}

// edit runs only what was saved, so that leaving the editor does not repeat a write.
func (s *Shell) edit(ctx context.Context, argument string) error {
	if argument != "" {
		return fault.New(fault.Usage, ".edit takes no argument: it opens the last statement")
	}
	script, saved, err := s.revise(context.WithoutCancel(ctx), s.last+"\n") // Ctrl-C is the editor's to handle
	if err != nil {
		return err
	}
	script = strings.TrimSpace(script)
	if !saved || script == "" {
		s.tell("No statement was saved, so none was run.")
		return nil
	}
	s.tell(render.Lines(script))
	s.remember(script)
	s.last = script
	return s.timed(script)
}

// revise has the user's editor change a text.
func (s *Shell) revise(ctx context.Context, text string) (revised string, saved bool, err error) {
	dir, err := os.MkdirTemp("", "mrsql-edit-")
	if err != nil {
		return "", false, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "statement.sql")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return "", false, err
	}
	before, err := os.Stat(path)
	if err != nil {
		return "", false, err
	}

	editor := editorCommand(ctx, path)
	editor.Stdin, editor.Stdout, editor.Stderr = os.Stdin, os.Stderr, os.Stderr // standard output may be a pipe
	if err := s.keyboard.lend(editor.Run); err != nil {
		return "", false, fmt.Errorf("the editor that VISUAL or EDITOR names failed, so nothing was run: %w", err)
	}

	after, err := os.Stat(path)
	if err != nil {
		return "", false, err
	}
	revised, err = readScript(ctx, path)
	return revised, revised != text || after.ModTime().After(before.ModTime()), err
}

// editorCommand takes the variable for a command line, as git does. The path stays one argument.
func editorCommand(ctx context.Context, path string) *exec.Cmd {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if runtime.GOOS == "windows" {
		return exec.CommandContext(ctx, cmp.Or(editor, "notepad"), path)
	}
	return exec.CommandContext(ctx, "sh", "-c", cmp.Or(editor, "vi")+` "$1"`, "sh", path)
}
