package main

import (
	"flag"
	"fmt"

	"mrsql/bench/internal/answer"
)

// ordersJoin is the plainest query with a large join. It runs only when chosen.
var ordersJoin = answer.Query{
	Name: "join",
	SQL:  "select o_orderpriority, sum(l_extendedprice) from lineitem, orders where l_orderkey = o_orderkey group by 1",
}

func tpchCommand(flags *flag.FlagSet) func(*session) error {
	scale, runs, chosen := scaleFlag(flags, 1), runsFlag(flags, 3), choiceFlag(flags, "1,6,join")
	return func(s *session) error {
		s.runs = *runs
		dir, queries, err := s.tpc("tpch", *scale)
		if err == nil && len(*chosen) > 0 {
			queries, err = chosen.of(append(queries, ordersJoin))
		}
		if err != nil {
			return err
		}
		if err := s.build("stopwatch", "duck"); err != nil {
			return err
		}
		return s.against(duck, fmt.Sprintf("TPC-H at scale %g from CSV", *scale), dir, queries)
	}
}

// against prints a table of mrsql's and a peer's times on the same queries.
func (s *session) against(peer contender, title, dir string, queries []answer.Query) error {
	printHeader(title, "query", "mrsql, s", peer.name+", s", "speed-up", "mrsql, MB", peer.name+", MB")
	var ratios []float64
	for _, q := range queries {
		t, err := s.race(dir, q, s.mrsqlWith(), peer)
		if err != nil {
			return err
		}
		ours, theirs := t[0], t[1]
		ratios = append(ratios, theirs.over(ours))
		printRow(q.Name, ours.seconds(), theirs.seconds(), times(theirs.over(ours)), ours.megabytes(), theirs.megabytes())
	}
	printMean(ratios)
	return nil
}
