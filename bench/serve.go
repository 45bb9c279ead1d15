package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
)

// heavyQueries are those of TPC-H with the largest joins and groups.
var heavyQueries = choice{"q03", "q05", "q07", "q09", "q10", "q13", "q18", "q21"}

func serveCommand(flags *flag.FlagSet) func(*session) error {
	clients := flags.Int("clients", 32, "clients that send small joins")
	requests := flags.Int("requests", 10_000, "small joins in all")
	budget := flags.Int64("budget", 256, "the server's --memory in MB for the heavy queries")
	limit := flags.Duration("limit", 3*time.Minute, "the time that the whole load may take")
	scale := scaleFlag(flags, 1)
	return func(s *session) error {
		if *clients < 1 || *requests < parts {
			return fmt.Errorf("the load needs a client and %d requests", parts)
		}
		s.limit = *limit
		if err := s.build(); err != nil {
			return err
		}
		if err := s.serveSmall(*clients, *requests); err != nil {
			return err
		}
		return s.serveHeavy(*scale, *budget)
	}
}

// parts is how often the small load stops to look at the server's memory.
const parts = 4

func (s *session) serveSmall(clients, requests int) (err error) {
	dir, err := dataset.Staff(s.data)
	if err != nil {
		return err
	}
	join := &question{Query: staffJoin}
	join.expected, err = answer.Stored(dir, staffJoin)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), s.limit)
	defer cancel()
	v, err := s.startServer(ctx, clients, "-d", dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, v.stop()) }()

	printHeader(fmt.Sprintf("%d clients join emp and dept", clients), "requests", "a second", "median, ms",
		"99th percentile, ms", "resident, MB")
	for part := 1; part <= parts; part++ {
		start := time.Now()
		waits, err := load(ctx, clients, requests/parts, func(ctx context.Context, _ int) error {
			return v.ask(ctx, join)
		})
		if err != nil {
			return err
		}
		rate := float64(len(waits)) / time.Since(start).Seconds()
		resident, err := v.memory("VmRSS")
		if err != nil {
			return err
		}
		slices.Sort(waits)
		printRow(fmt.Sprint(part*len(waits)), fmt.Sprintf("%.0f", rate),
			milliseconds(waits[len(waits)/2]), milliseconds(waits[len(waits)*99/100]), fmt.Sprint(resident/megabyte))
	}
	return nil
}

func milliseconds(d time.Duration) string {
	return fmt.Sprintf("%.2f", d.Seconds()*1000)
}

func (s *session) serveHeavy(scale float64, budget int64) (err error) {
	dir, queries, err := s.tpc("tpch", scale)
	if err == nil {
		queries, err = heavyQueries.of(queries)
	}
	if err != nil {
		return err
	}
	expected := make([]*answer.Expected, len(queries))
	for i, q := range queries {
		expected[i], err = answer.Stored(dir, q)
		if err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), s.limit)
	defer cancel()
	v, err := s.startServer(ctx, len(queries), "-d", dir, "--memory", fmt.Sprintf("%dMB", budget))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, v.stop()) }()

	waits, err := load(ctx, len(queries), len(queries), func(ctx context.Context, i int) error {
		if err := v.ask(ctx, &question{Query: queries[i], expected: expected[i]}); err != nil {
			return fmt.Errorf("%s: %w", queries[i].Name, err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	peak, err := v.memory("VmHWM")
	if err != nil {
		return err
	}
	printHeader(fmt.Sprintf("%d TPC-H queries at once, with --memory %dMB", len(queries), budget), "query", "answered after, s")
	for i, q := range queries {
		printRow(q.Name, timing{wall: waits[i]}.seconds())
	}
	fmt.Printf("\nThe server's peak: %d MB.\n", peak/megabyte)
	s.checkPeak("the server", peak, budget)
	return nil
}

// load has the clients share count calls of send, and returns how long each
// took. The first error ends it.
func load(ctx context.Context, clients, count int, send func(ctx context.Context, i int) error) ([]time.Duration, error) {
	waits := make([]time.Duration, count)
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range clients {
		group.Go(func() error {
			for {
				i := int(next.Add(1)) - 1
				if i >= count {
					return nil
				}
				start := time.Now()
				if err := send(ctx, i); err != nil {
					return err
				}
				waits[i] = time.Since(start)
			}
		})
	}
	return waits, group.Wait()
}
