package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
	"mrsql/bench/internal/duckdb"
	"mrsql/bench/internal/sqlgen"
)

// roundSize is how many queries share one set of tables.
const roundSize = 100

// settling is how long after its last change a file may be cached.
const settling = 2100 * time.Millisecond

// settings are the flags that the queries take in turn. None may change an answer.
var settings = [][]string{
	{},
	{"--join", "broadcast", "--threads", "1"},
	{"--join", "shuffle", "--split-size", "64B", "--reducers", "3"},
	{"--join", "shuffle", "--sort-buffer", "256B"},
	{"--broadcast-limit", "256B", "--split-size", "200B", "--sort-buffer", "2KB", "--threads", "4"},
}

// A comparison runs a range of one seed's queries in both engines.
type comparison struct {
	*session
	seed        uint64
	first, end  int
	most        int // differences to report before stopping
	mutex       sync.Mutex
	agreed      int
	unjudgeable int // refused by DuckDB, or answered in two ways
}

func randomCommand(flags *flag.FlagSet) func(*session) error {
	c := &comparison{}
	flags.Uint64Var(&c.seed, "seed", 1, "chooses the tables and the queries")
	flags.IntVar(&c.first, "first", 0, "the number of the first query")
	flags.IntVar(&c.most, "differences", 20, "stop after about this many differences")
	count := flags.Int("count", 20_000, "how many queries to run")
	workers := flags.Int("workers", runtime.NumCPU(), "queries to run at once")
	cache := flags.Bool("cache", false, "run with --cache, which the queries on one set of tables share")
	return func(s *session) error {
		if *cache {
			s.useCache()
		}
		c.session, c.end, s.limit = s, c.first+*count, 30*time.Second
		if err := s.build(); err != nil {
			return err
		}
		var group errgroup.Group
		group.SetLimit(max(1, *workers))
		for round := c.first / roundSize; round*roundSize < c.end; round++ {
			group.Go(func() error { return c.runRound(round) })
		}
		err := group.Wait()
		fmt.Printf("seed %d: %d queries agree, %d differ, %d have no firm answer in DuckDB\n", c.seed, c.agreed, s.faults, c.unjudgeable)
		return err
	}
}

func (c *comparison) enough() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.faults >= c.most
}

func (c *comparison) runRound(round int) error {
	if c.enough() {
		return nil
	}
	// The tables stay, so that a difference can be run again by hand.
	dir := filepath.Join(c.data, "random", fmt.Sprintf("%d-%d", c.seed, round))
	db, err := randomTables(dir, c.seed, uint64(round))
	if err != nil {
		return err
	}
	defer db.Close()
	if len(c.always) > 0 {
		time.Sleep(settling)
	}
	for number := max(c.first, round*roundSize); number < min(c.end, (round+1)*roundSize) && !c.enough(); number++ {
		c.compare(trial{c.session, db, dir, settings[number%len(settings)]}, number)
	}
	return nil
}

// randomTables writes a round's tables into dir, and loads them into DuckDB.
func randomTables(dir string, seed, round uint64) (*duckdb.DB, error) {
	if err := errors.Join(os.MkdirAll(dir, 0o755), sqlgen.WriteTables(dir, seed, round)); err != nil {
		return nil, err
	}
	db, err := dataset.OpenReference(dir)
	if err != nil {
		return nil, err
	}
	load := "SET threads = 1;" + sqlgen.Catalog()
	for _, name := range sqlgen.TableNames {
		load += fmt.Sprintf("COPY %s FROM %s (HEADER, AUTO_DETECT false, ALLOW_QUOTED_NULLS false);",
			name, duckdb.Quote(filepath.Join(dir, name+".csv")))
	}
	if _, err := db.Exec(load); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (c *comparison) compare(t trial, number int) {
	query := sqlgen.Generate(c.seed, uint64(number))
	sql := query.SQL()
	result, cause := t.judge(sql)
	if result == wrong || result == refused {
		sql = query.Shrink(func(sql string) bool {
			again, why := t.judge(sql)
			if again == result {
				cause = why
			}
			return again == result
		}).SQL()
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch result {
	case agreed:
		c.agreed++
	case unjudgeable:
		c.unjudgeable++
		log.Printf("query %d is left out: %.200v", number, cause)
	default:
		c.fault("query %d: %v\n  mrsql -d %s \"%s\"\n", number, cause,
			strings.Join(append([]string{t.dir}, t.flags...), " "), strings.ReplaceAll(sql, `"`, `\"`))
	}
}

// A trial is one set of tables and flags.
type trial struct {
	*session
	db    *duckdb.DB
	dir   string
	flags []string
}

type verdict int

const (
	agreed verdict = iota
	unjudgeable
	wrong
	refused
	hung
)

func (t trial) judge(sql string) (verdict, error) {
	q := answer.Query{SQL: sql}
	expected, err := answer.Compute(t.db, q)
	if err != nil {
		return unjudgeable, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), t.limit)
	defer cancel()
	command := t.mrsqlWith(t.flags...).command(t.dir, q, "")
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); ctx.Err() != nil {
		return hung, fmt.Errorf("no answer within %s", t.limit)
	} else if err != nil {
		return refused, fmt.Errorf("%.1500s(%w)", stderr.String(), err)
	}
	difference := expected.Check(bytes.NewReader(stdout.Bytes()))
	if difference == nil {
		return agreed, nil
	}
	if plain, err := computeUnoptimized(t.db, q); err == nil && plain.Check(&stdout) == nil {
		return unjudgeable, errors.New("DuckDB agrees with mrsql only when its optimizer is off")
	}
	return wrong, difference
}

func computeUnoptimized(db *duckdb.DB, q answer.Query) (*answer.Expected, error) {
	if _, err := db.Exec("PRAGMA disable_optimizer"); err != nil {
		return nil, err
	}
	expected, err := answer.Compute(db, q)
	_, restoreErr := db.Exec("PRAGMA enable_optimizer")
	return expected, errors.Join(err, restoreErr)
}
