package main

import (
	"flag"
	"fmt"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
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

func parquetCommand(flags *flag.FlagSet) func(*session) error {
	scale, runs, chosen := scaleFlag(flags, 3), runsFlag(flags, 3), choiceFlag(flags, "1,6")
	return func(s *session) error {
		s.runs = *runs
		_, queries, err := s.tpc("tpch", *scale)
		if err != nil {
			return err
		}
		queries, err = chosen.of(queries)
		if err != nil {
			return err
		}
		dir, err := dataset.TPCHParquet(s.data, *scale)
		if err != nil {
			return err
		}
		if err := s.build("stopwatch", "duck"); err != nil {
			return err
		}
		return s.against(duck, fmt.Sprintf("TPC-H at scale %g from Parquet", *scale), dir, queries)
	}
}
