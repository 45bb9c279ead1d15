//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const endless = "select n from generate_series(1, 1000000000000) t(n)"

func command(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "mrsql", append([]string{"-q", "--temp-dir", "."}, args...)...)
	cmd.Dir = dir
	return cmd
}

func answer(t *testing.T, dir, sql string) string {
	t.Helper()
	out, err := command(t, dir, "--no-output-header", sql).CombinedOutput()
	if err != nil {
		t.Errorf("%s: %v: %s", sql, err, out)
	}
	return strings.TrimSpace(string(out))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func namesIn(t *testing.T, dir string) (names []string) {
	entries, err := os.ReadDir(dir)
	must(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestAClosedPipeEndsQuietly(t *testing.T) {
	for script, want := range map[string]string{endless: "", endless + "; copy (select 1) to 'a.csv'": "did not run"} {
		var stderr strings.Builder
		cmd := command(t, t.TempDir(), script)
		cmd.Stderr = &stderr
		stdout, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		if line, _ := bufio.NewReader(stdout).ReadString('\n'); line != "n\n" {
			t.Errorf("the first line is %q", line)
		}
		stdout.Close()
		err = cmd.Wait()
		if (err == nil) != (want == "") || (stderr.Len() == 0) != (want == "") || !strings.Contains(stderr.String(), want) {
			t.Errorf("%s: %v: %s", script, err, &stderr)
		}
	}
}

func TestInterrupt(t *testing.T) {
	for name, sql := range map[string]string{
		"writing to a full pipe": endless,
		"reading a silent pipe":  "select count(*) from stdin",
		"copying":                "copy (" + endless + ") to 'out.csv'",
		"spilling":               "copy (select n, n % 2 as k from (" + endless + ") s) to 'out' (partition_by (k))",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			cmd := command(t, dir, "--memory", "64MB", "select 'started'; "+sql)
			_, err := cmd.StdinPipe()
			must(t, err)
			stdout, err := cmd.StdoutPipe()
			must(t, err)
			must(t, cmd.Start())
			_, err = io.ReadFull(stdout, make([]byte, 1))
			must(t, err)
			time.Sleep(200 * time.Millisecond)
			must(t, cmd.Process.Signal(syscall.SIGINT))
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 || namesIn(t, dir) != nil {
				t.Errorf("%v, leaving %q", err, namesIn(t, dir))
			}
		})
	}
}

// Each statement adds 1 to every v, and is killed ever later, until it has time to finish.
func TestKilledWritersLeaveWholeTargets(t *testing.T) {
	const rows = "select n, n % 100 as k, 0 as v from generate_series(1, 100000) t(n)"
	for name, c := range map[string]struct{ create, change, target string }{
		"update": {"to 't.csv'", "update t set v = v + 1", "t.csv"},
		"copy":   {"to 't.csv'", "copy (select n, k, v + 1 as v from t order by -n) to 't.csv' (overwrite)", "t.csv"},
		"folder": {
			"to 't' (partition_by (k))",
			"copy (select n, k, v + 1 as v from t) to 't' (partition_by (k), overwrite_partitions)",
			"t",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			answer(t, dir, "copy ("+rows+") "+c.create)
			for delay, finished := 5*time.Millisecond, false; !finished; delay += delay / 3 {
				cmd := command(t, dir, "--sort-buffer", "256KB", c.change)
				must(t, cmd.Start())
				killer := time.AfterFunc(delay, func() { _ = cmd.Process.Kill() })
				if err := cmd.Wait(); cmd.ProcessState.ExitCode() > 0 {
					t.Fatal(err)
				}
				killer.Stop()
				finished = cmd.ProcessState.Success()
				if got := answer(t, dir, "select count(*), sum(n), max(v) - min(v) from t"); got != "100000,5000050000,0" {
					t.Fatalf("killed after %v, the table has %s", delay, got)
				}
			}
			if got := answer(t, dir, "select min(v) > 0 from t"); got != "true" {
				t.Error("the statement that finished changed nothing")
			}
			if names := namesIn(t, dir); len(names) != 1 || names[0] != c.target {
				t.Errorf("left %q", names)
			}
		})
	}
}

func TestRacingUpdatesLoseNothing(t *testing.T) {
	const writers, rounds = 4, 10
	dir := t.TempDir()
	answer(t, dir, "copy (select n, 0 as v from generate_series(1, 2000) t(n)) to 't.csv'")
	var race sync.WaitGroup
	for range writers {
		race.Go(func() { answer(t, dir, strings.Repeat("update t set v = v + 1;", rounds)) })
	}
	race.Wait()
	if got, want := answer(t, dir, "select count(*), min(v), max(v) from t"), fmt.Sprintf("2000,%d,%[1]d", writers*rounds); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestManyPartitionsWithFewDescriptors(t *testing.T) {
	const script = `copy (select n, n % 10000 as k from generate_series(1, 50000) t(n)) to 'out' (partition_by (k));
		select count(*), count(distinct k), count(*) filter (where n % 10000 = k) from 'out'`
	cmd := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -n 256 && exec mrsql -q --no-output-header --memory 64MB "$0"`, script)
	cmd.Dir = t.TempDir()
	if out, err := cmd.CombinedOutput(); err != nil || string(out) != "50000,10000,50000\n" {
		t.Errorf("%v: %s", err, out)
	}
	if n := len(namesIn(t, filepath.Join(cmd.Dir, "out"))); n != 10001 {
		t.Errorf("the folder has %d entries", n)
	}
}
