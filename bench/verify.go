package main

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"
)

// emptyWhenSmall lists the TPC-DS queries that return nothing at scale 0.1.
var emptyWhenSmall = choice{
	"q08", "q24", "q25", "q32", "q37", "q41", "q44", "q54", "q58", "q64", "q65", "q82", "q85", "q90", "q91", "q92", "q93",
}

func verifyCommand(flags *flag.FlagSet) func(*session) error {
	suites := flags.String("suites", "tpch,tpcds", "the suites to check")
	joins := flags.String("joins", "auto,shuffle", "the join strategies to check")
	limit := flags.Duration("limit", 30*time.Second, "the time that one query may take")
	scale := flags.Float64("scale", 0, "check only at this scale (default: 0.1, and 1 for queries that are empty at 0.1)")
	cache := flags.Bool("cache", false, "run each query twice with --cache: once filling it, and once from it")
	chosen := choiceFlag(flags, "4,72")
	return func(s *session) error {
		s.limit = *limit
		if err := s.build("stopwatch"); err != nil {
			return err
		}
		var contenders []contender
		for strategy := range strings.SplitSeq(*joins, ",") {
			contenders = append(contenders, s.mrsqlWith("--join", strategy))
		}
		if *cache {
			s.runs = 2
			s.useCache()
		}
		for suite := range strings.SplitSeq(*suites, ",") {
			for _, p := range passes(suite, *scale, *chosen) {
				if err := s.verify(suite, p, contenders); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

// A pass checks some of a suite's queries at one scale.
type pass struct {
	scale  float64
	chosen choice
}

func passes(suite string, scale float64, chosen choice) []pass {
	if scale > 0 {
		return []pass{{scale, chosen}}
	}
	again := slices.DeleteFunc(slices.Clone(emptyWhenSmall), func(name string) bool {
		return len(chosen) > 0 && !slices.Contains(chosen, name)
	})
	if suite != "tpcds" || len(again) == 0 {
		return []pass{{0.1, chosen}}
	}
	return []pass{{0.1, chosen}, {1, again}}
}

func (s *session) verify(suite string, p pass, contenders []contender) error {
	dir, queries, err := s.tpc(suite, p.scale)
	if err == nil {
		queries, err = p.chosen.of(queries)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", suite, err)
	}
	var right int
	var slowest timing
	var slowestName string
	for _, q := range queries {
		timings, err := s.race(dir, q, contenders...)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(timings, timing.failed) {
			right++
		}
		for i, t := range timings {
			if t.wall > slowest.wall {
				slowest, slowestName = t, q.Name+" by "+contenders[i].name
			}
		}
	}
	fmt.Printf("%s at scale %g: %d of %d queries right", suite, p.scale, right, len(queries))
	if !slowest.failed() {
		fmt.Printf("; the slowest is %s, %s s", slowestName, slowest.seconds())
	}
	fmt.Println()
	return nil
}
