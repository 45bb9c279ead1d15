//go:build unix

package main

import (
	cryptorand "crypto/rand"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"mrsql/internal/needs"
)

// sharedFolder is a table that several processes write at once. Each write adds one id to each of the
// partitions 0 to 3, so a whole table has every id in all four.
type sharedFolder struct {
	t *testing.T
	// dir is a local folder, or a URL.
	dir string

	mu           sync.Mutex
	acknowledged []int
}

const sharedPartitions = 4

// run returns what a statement printed. It reports false if that was killed, which 0 never does.
func (f *sharedFolder) run(sql string, killAfter time.Duration) (string, bool) {
	var out, problem strings.Builder
	cmd := command(f.t, os.TempDir(), "-d", f.dir, "--no-output-header", sql)
	cmd.Stdout, cmd.Stderr = &out, &problem
	if err := cmd.Start(); err != nil {
		f.t.Error(err)
		return "", false
	}
	if killAfter > 0 {
		defer time.AfterFunc(killAfter, func() { _ = cmd.Process.Kill() }).Stop()
	}
	err := cmd.Wait()
	if cmd.ProcessState.ExitCode() > 0 {
		f.t.Errorf("%s: %v: %s", sql, err, &problem)
	}
	return out.String(), err == nil
}

func (f *sharedFolder) add(id int, killAfter time.Duration) {
	const sql = `copy (select id, k from 'out' where k < %d union all select %d, k from generate_series(0, %[1]d - 1) t(k))
		to 'out' (partition_by (k), overwrite_partitions)`
	if _, done := f.run(fmt.Sprintf(sql, sharedPartitions, id), killAfter); done {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.acknowledged = append(f.acknowledged, id)
	}
}

// audit reads the table, and wants each id whole, and all that were acknowledged before.
func (f *sharedFolder) audit(source string, copies int) {
	f.mu.Lock()
	wanted := slices.Clone(f.acknowledged)
	f.mu.Unlock()
	out, done := f.run(fmt.Sprintf("select id, count(*) from '%s' where k < %d group by id", source, sharedPartitions), 0)
	if !done {
		return
	}
	rows := strings.Fields(out)
	for _, row := range rows {
		if !strings.HasSuffix(row, ","+strconv.Itoa(copies)) {
			f.t.Errorf("%s is half written: id and count are %s", source, row)
		}
	}
	for _, id := range wanted {
		if !slices.Contains(rows, fmt.Sprintf("%d,%d", id, copies)) {
			f.t.Errorf("%s has lost %d", source, id)
		}
	}
}

// race runs three writers, of which the first is killed in each round, beside a reader and whatever beside does in a round.
func (f *sharedFolder) race(seed uint64, rounds int, beside func(round int)) {
	f.t.Logf("seed %d", seed)
	f.run("copy (select 0 as id, k from generate_series(0, 5) t(k)) to 'out' (partition_by (k))", 0)
	started := time.Now()
	f.add(1, 0)
	usual := time.Since(started)

	var writers, reader sync.WaitGroup
	for writer := range 3 {
		random := rand.New(rand.NewPCG(seed, uint64(writer)))
		writers.Go(func() {
			for round := range rounds {
				var killAfter time.Duration
				if writer == 0 {
					killAfter = usual/2 + time.Duration(random.Float64()*float64(4*usual))
				}
				f.add(1000*(writer+1)+round, killAfter)
			}
		})
	}
	writers.Go(func() {
		for round := range rounds {
			beside(round)
		}
	})
	var over atomic.Bool
	reader.Go(func() {
		for !over.Load() {
			f.audit("out", sharedPartitions)
			f.audit("out/*/*.csv", sharedPartitions)
			f.audit("out/k=2", 1)
		}
	})
	writers.Wait()
	over.Store(true)
	reader.Wait()

	// Alone, a writer spends most of its time committing, and no other tidies up before the audit.
	random := rand.New(rand.NewPCG(seed, 3))
	for round := range rounds {
		f.add(5000+round, usual/3+time.Duration(random.Float64()*float64(usual)))
		f.audit("out/*/*.csv", sharedPartitions)
	}
	f.add(2, 0)
	f.audit("out", sharedPartitions)
}

func (f *sharedFolder) expect(sql, want string) {
	f.t.Helper()
	if got, _ := f.run(sql, 0); strings.TrimSpace(got) != want {
		f.t.Errorf("%s: got %s, want %s", sql, got, want)
	}
}

func TestWritersReadersAndKills(t *testing.T) {
	const rounds = 15
	f := &sharedFolder{t: t, dir: t.TempDir()}
	f.race(1, rounds, func(round int) {
		f.run("update 'out/k=4/part-00000.csv' set id = id + 1", 0)
		draft := filepath.Join(f.dir, "added")
		if err := os.WriteFile(draft, []byte("id\n1\n"), 0o666); err != nil {
			t.Error(err)
		}
		if err := os.Rename(draft, filepath.Join(f.dir, "out", "k=5", fmt.Sprintf("added-%d.csv", round))); err != nil {
			t.Error(err)
		}
	})
	f.expect("select sum(id) filter (where k = 4), sum(id) filter (where k = 5) from out", fmt.Sprintf("%d,%[1]d", rounds))
	if names := namesIn(t, filepath.Join(f.dir, "out")); len(names) != 7 || len(namesIn(t, f.dir)) != 1 {
		t.Errorf("left %q, in %q", names, namesIn(t, f.dir))
	}
}

// Few rounds, since each kill may cost the next writer a lease's term.
func TestServicesWritersReadersAndKills(t *testing.T) {
	const rounds = 3
	f := &sharedFolder{t: t, dir: needs.Service(t, "MRSQL_TEST_S3") + "/" + cryptorand.Text()}
	f.race(1, rounds, func(round int) {
		f.run(fmt.Sprintf("copy (select 1 as id) to 'out/k=5/added-%d.csv'", round), 0)
	})
	f.expect("select sum(id) from out where k = 5", strconv.Itoa(rounds))
}

func raceToCopyOntoTheInput(t *testing.T, dir string) {
	f := &sharedFolder{t: t, dir: dir}
	f.run("copy (select 0 as n) to 't.csv'", 0)
	var race sync.WaitGroup
	for range 4 {
		race.Go(func() { f.run(strings.Repeat("copy (select n + 1 as n from t) to 't.csv' (overwrite);", 5), 0) })
	}
	race.Wait()
	f.expect("from t", "20")
}

func TestRacingCopiesOntoTheirInput(t *testing.T) { raceToCopyOntoTheInput(t, t.TempDir()) }

func TestServicesRacingCopiesOntoTheirInput(t *testing.T) {
	raceToCopyOntoTheInput(t, needs.Service(t, "MRSQL_TEST_S3")+"/"+cryptorand.Text())
}

func TestASignalRemovesTheDraftOfAStuckCopy(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		dir := t.TempDir()
		cmd := command(t, dir, "copy (from stdin) to 'out' (partition_by (k))")
		stdin, err := cmd.StdinPipe()
		must(t, err)
		must(t, cmd.Start())
		_, err = stdin.Write([]byte("n,k\n"))
		for err == nil && namesIn(t, dir) == nil {
			_, err = stdin.Write([]byte(strings.Repeat("1,2\n", 1<<14)))
		}
		must(t, err)
		time.Sleep(200 * time.Millisecond) // until it waits for more
		must(t, cmd.Process.Signal(signal))
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 128+int(signal) || namesIn(t, dir) != nil {
			t.Errorf("%v, leaving %q", err, namesIn(t, dir))
		}
	}
}
