//go:build unix

package main

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"

	"mrsql/engine"
	"mrsql/exec/spark"
	"mrsql/internal/needs"
	"mrsql/internal/storage"
)

var deltaSeed = flag.Int("delta.seed", 1, "the seed of the changes that mrsql and deltalake take turns at")

func TestDeltaTurnsWithDeltalake(t *testing.T) {
	python := needs.Python(t, "deltalake")
	seed := strconv.Itoa(*deltaSeed)
	turns := exec.CommandContext(t.Context(), python, "testdata/delta_turns.py", needs.Program(t, "mrsql"), t.TempDir(), seed)
	if report, err := turns.CombinedOutput(); err != nil {
		t.Errorf("%s(%v)", report, err)
	}
}

// raceToCommit lets two processes append to a Delta table and count in one of its rows, past its first checkpoint.
func raceToCommit(t *testing.T, dir string) {
	const rounds = 3
	f := &sharedFolder{t: t, dir: dir}
	f.run("copy (select 0 as id, 0 as n, 'a b/c:d%' as k) to 't' (format delta, partition_by (k))", 0)
	var race sync.WaitGroup
	for id := 1; id <= 2; id++ {
		round := fmt.Sprintf("insert into t values (%d, 0, 'a b/c:d%%'); update t set n = n + 1 where id = 0;", id)
		race.Go(func() { f.run(strings.Repeat(round, rounds), 0) })
	}
	race.Wait()

	const summary = "select count(*), sum(id), sum(n), max(k) from t"
	f.expect(summary, "7,9,6,a b/c:d%")
	f.expect("select count(*), max(version) from (describe history t)", "13,12")
	f.expect("optimize t; vacuum t retain 0 hours;"+summary, "7,9,6,a b/c:d%")
	f.expect("select count(*) from read_parquet('t/k=*/*.parquet')", "7")
}

func TestDeltaCommitsRace(t *testing.T) { raceToCommit(t, t.TempDir()) }

func TestServicesDeltaCommitsRaceOnS3(t *testing.T) {
	raceToCommit(t, needs.Service(t, "MRSQL_TEST_S3")+"/"+rand.Text())
}

func TestServicesDeltaCommitsRaceOnHDFS(t *testing.T) {
	dir := needs.Service(t, "MRSQL_TEST_HDFS") + "/" + rand.Text()
	system, err := storage.New(storage.Config{})
	must(t, err)
	defer system.Close()
	must(t, system.MakeFolder(t.Context(), dir))
	raceToCommit(t, dir)
}

// watchedCluster counts the queries that Spark is given, and the data files that appear while its jobs run.
type watchedCluster struct {
	spark.Cluster
	countFiles func() int

	queries, written int
}

func (c *watchedCluster) Begin(ctx context.Context) (int, error) {
	c.queries++
	return c.Cluster.Begin(ctx)
}

func (c *watchedCluster) Run(ctx context.Context, job *spark.Job, progress func(int), take func(spark.Block) error) error {
	before := c.countFiles()
	err := c.Cluster.Run(ctx, job, progress, take)
	c.written += c.countFiles() - before
	return err
}

func TestServicesDeltaMergeOnSpark(t *testing.T) {
	master := needs.Service(t, "MRSQL_TEST_SPARK")
	f := &sharedFolder{t: t, dir: needs.Service(t, "MRSQL_TEST_S3") + "/" + rand.Text()}
	f.run(`copy (select id, id % 3 as k, 1 as n from generate_series(1, 30000) t(id)) to 't' (format delta, partition_by (k));
		copy (from values (3, 0, 100), (4, 1, null), (30001, 5, 7) t(id, k, n)) to 'changes.csv'`, 0)

	system, err := storage.New(storage.Config{})
	must(t, err)
	defer system.Close()
	submit, err := spark.NewSubmit(spark.Config{Master: master, Binary: needs.Program(t, "mrsql")})
	must(t, err)
	cluster := &watchedCluster{Cluster: submit, countFiles: func() int {
		files, err := storage.Glob(t.Context(), system, f.dir+"/t/k=*/*.parquet")
		if err != nil {
			t.Error(err)
		}
		return len(files)
	}}
	conn, err := engine.Open(engine.Options{Config: storage.Config{Dir: f.dir}, Cluster: cluster})
	must(t, err)
	defer conn.Close()

	_, err = conn.Run(t.Context(), engine.Request{SQL: `merge into t using changes c on t.id = c.id
		when matched and c.n is null then delete
		when matched then update set n = c.n
		when not matched then insert by name`})
	must(t, err)
	if cluster.queries < 2 || cluster.written < 2 {
		t.Errorf("Spark ran %d queries and wrote %d files; want the scan, and the rewrite of two files", cluster.queries, cluster.written)
	}
	f.expect("select k, count(*), sum(n) from t group by k order by k", "0,10000,10099\n1,9999,9999\n2,10000,10000\n5,1,7")
}
