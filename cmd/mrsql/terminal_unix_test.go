//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

const slow = "select max(n % 7) from generate_series(1, 1000000000000) t(n);"

// terminal is mrsql on a pseudo-terminal.
type terminal struct {
	t      *testing.T
	cmd    *exec.Cmd
	file   *os.File
	output chan string
	unseen string
}

func openTerminal(t *testing.T, history string, args ...string) *terminal {
	return onTerminal(t, exec.CommandContext(t.Context(), "mrsql", append([]string{"-d", "../../testdata"}, args...)...), history)
}

func onTerminal(t *testing.T, cmd *exec.Cmd, history string) *terminal {
	cmd.Env = append(os.Environ(), "TERM=xterm", "NO_COLOR=1", "MRSQL_HISTORY="+history)
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 100})
	must(t, err)
	t.Cleanup(func() { file.Close() })
	term := &terminal{t: t, cmd: cmd, file: file, output: make(chan string, 1<<16)}
	go func() {
		defer close(term.output)
		for buffer := make([]byte, 4096); ; {
			n, err := file.Read(buffer)
			term.output <- string(buffer[:n])
			if err != nil {
				return
			}
		}
	}()
	return term
}

// exchange types keys, and waits for phrases in their order. It returns all that came up to the last.
func (term *terminal) exchange(keys string, phrases ...string) (seen string) {
	term.t.Helper()
	_, err := term.file.WriteString(keys)
	must(term.t, err)
	deadline := time.After(30 * time.Second)
	for _, phrase := range phrases {
		for !strings.Contains(term.unseen, phrase) {
			select {
			case more, open := <-term.output:
				term.unseen += more
				if open {
					continue
				}
			case <-deadline:
			}
			term.t.Fatalf("after %q, %q is not in %q", keys, phrase, term.unseen)
		}
		before, after, _ := strings.Cut(term.unseen, phrase)
		seen, term.unseen = seen+before+phrase, after
	}
	return seen
}

func TestShell(t *testing.T) {
	t.Parallel()
	const prompt = "\nmrsql> "
	dir := t.TempDir()
	history, script := filepath.Join(dir, "history"), filepath.Join(dir, "a--script.sql")
	must(t, os.WriteFile(script, []byte("select 6 * 7;\nselect 'second' || ' result'"), 0o666))
	term := openTerminal(t, history)
	term.exchange("", ".help", prompt)
	term.exchange("select dname -- a comment;\r", "...> ")
	term.exchange("from dept where loc <> ';'\r", "...> ")
	term.exchange(";\r", "│ ACCOUNTING │", "Time: ", prompt)
	term.exchange("select nme from emp;\r", "error: ", "ename", prompt)

	term.exchange(".format csv\r", prompt)
	term.exchange("sele\t uppe\t(dna\t) fro\t dep\t limit 1;\r", "upper(dname)\r\nACCOUNTING\r\n", prompt)
	term.exchange("\x1b[A\r", "ACCOUNTING\r\n", prompt)
	term.exchange(".he\t\r", ".read FILE", prompt)
	term.exchange("create view v as select 1 as one;\r", prompt)
	term.exchange(".tables\r", "dept\r\nemp\r\nv", prompt)
	term.exchange(".schema dept\r", "dept (deptno BIGINT, dname TEXT, loc TEXT)", prompt)
	term.exchange(".join shuffle\r", prompt)
	term.exchange("explain from emp join dept using (deptno);\r", "ShuffleJoin", prompt)
	term.exchange(".read "+script+"\r", "42", "second result", prompt)
	term.exchange("\x1b[A\r", "42", "second result", prompt)
	term.exchange("/* two\r", "...> ")
	term.exchange("lines */\r", prompt)
	term.exchange(".formt\r", `did you mean ".format"`, prompt)
	term.exchange(".format parquet\r", "error: ", prompt)

	term.exchange(slow+"\r", "stage 1 of 2")
	term.exchange("\x03", "cancelled", prompt)
	term.exchange("select 'dropped'\r", "...> ")
	term.exchange("zz", "zz") // the echo shows that keys are being read; the prompt comes before that
	term.exchange("\x03", prompt)
	term.exchange("select one + 99 from v;\r", "\n100\r", prompt)
	term.exchange(".quit\r")
	must(t, term.cmd.Wait())

	again := openTerminal(t, history, "-q")
	again.exchange("", "mrsql> ")
	if seen := again.exchange("\x12select dname\r", "ACCOUNTING", prompt); strings.Contains(seen, "Time") {
		t.Errorf("-q printed %q", seen)
	}
	again.exchange("\x04")
	must(t, again.cmd.Wait())
}

func TestShellOutput(t *testing.T) {
	t.Parallel()
	const prompt = "\nmrsql> "
	dir := t.TempDir()
	term := openTerminal(t, "")
	term.exchange("", prompt)
	term.exchange(".maxrows 2\r.maxwidth 30\rfrom emp;\r", "14 rows (2 shown), 8 columns", "Time", prompt)
	term.exchange(".maxrows many\r", "error: ", prompt)
	if seen := term.exchange(".timer off\r.format line\rselect 6 * 7 as n;\r", "n = 42", prompt); strings.Contains(seen, "Time") {
		t.Errorf(".timer off printed %q", seen)
	}

	term.exchange(".output " + dir + "/all.txt\rselect 1 as a;\r.once " + dir + "/one.csv\rselect 2 as b;\rselect 3 as c;\r")
	term.exchange(".output "+dir+"/one.json\rselect 4 as d;\rselect 5 as e;\r", "holds one result", prompt)
	term.exchange(".output\rselect 6 as f;\r", "f = 6", prompt)
	for name, want := range map[string]string{"all.txt": "a = 1\nc = 3\n", "one.csv": "b\n2\n", "one.json": "[\n{\"d\":4}\n]\n"} {
		got, err := os.ReadFile(filepath.Join(dir, name))
		must(t, err)
		if string(got) != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func TestShellInput(t *testing.T) {
	t.Parallel()
	const prompt = "\nmrsql> "
	const editor = `revise() { echo ready; read -r line; [ -z "$line" ] || { old=$(cat "$1"); echo "$line $old" > "$1"; }; }; revise`
	term := onTerminal(t, exec.CommandContext(t.Context(), "env", "VISUAL="+editor, "mrsql", "--format", "line"), "")
	term.exchange("", "\x1b[?2004h", prompt)
	term.exchange("\x1b[200~select\t1 as sele\t,\r\t2 as \"a\tb\";\x1b[201~\r", "sele = 1", `a\tb = 2`, prompt)
	term.exchange("sele\t 5 as n;\r", "n = 5", prompt)

	term.exchange(".edit\r", "ready")
	term.exchange("\r", "none was run", prompt)
	term.exchange(".edit\r", "ready")
	term.exchange("select 4 as n union all\r", "n = 4", "n = 5", prompt)

	pipe := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(pipe, 0o666))
	term.exchange(".read " + pipe + "\r")
	silent, err := os.OpenFile(pipe, os.O_WRONLY, 0) // returns once the shell has opened its end
	must(t, err)
	defer silent.Close()
	term.exchange("\x03", "cancelled", prompt)
	term.exchange(".quit\r", "\x1b[?2004l")
	must(t, term.cmd.Wait())
}

func TestShellKeepsPromptsOutOfAPipe(t *testing.T) {
	t.Parallel()
	var results strings.Builder
	cmd := exec.CommandContext(t.Context(), "mrsql")
	cmd.Stdout = &results
	term := onTerminal(t, cmd, "")
	term.exchange("", "mrsql> ")
	term.exchange("select 1 as one;\r", "mrsql> ")
	term.exchange("\x04")
	must(t, cmd.Wait())
	if results.String() != "one\n1\n" {
		t.Errorf("the pipe got %q", &results)
	}
}

func TestProgressBar(t *testing.T) {
	t.Parallel()
	term := openTerminal(t, "", "select 'quick' as a;"+slow)
	if seen := term.exchange("", "quick", "stage 1 of 2"); !strings.Contains(seen, "\r\x1b[K") {
		t.Errorf("the bar does not redraw its line: %q", seen)
	}
	term.exchange("\x03", "\r\x1b[K")
	if err := term.cmd.Wait(); term.cmd.ProcessState.ExitCode() != 130 {
		t.Error(err)
	}

	var piped strings.Builder
	cmd := exec.CommandContext(t.Context(), "mrsql", slow)
	cmd.Stderr = &piped
	must(t, cmd.Start())
	time.Sleep(1500 * time.Millisecond)
	must(t, cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait()
	if piped.Len() > 0 {
		t.Errorf("a pipe got %q", &piped)
	}
}
