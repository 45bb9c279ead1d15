package main

import (
	"flag"
	"fmt"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
)

var lineitemJoins = []answer.Query{
	{Name: "supplier", SQL: `select s_nationkey, sum(l_extendedprice)
		from lineitem join supplier on l_suppkey = s_suppkey group by 1`},
	{Name: "part", SQL: `select p_brand, sum(l_extendedprice)
		from lineitem join part on l_partkey = p_partkey group by 1`},
	{Name: "partsupp", SQL: `select l_returnflag, sum(l_quantity * ps_supplycost)
		from lineitem join partsupp on l_partkey = ps_partkey and l_suppkey = ps_suppkey group by 1`},
	{Name: "orders", SQL: `select o_orderpriority, sum(l_extendedprice)
		from lineitem join orders on l_orderkey = o_orderkey where o_orderdate < date '1994-01-01' group by 1`},
}

func strategiesCommand(flags *flag.FlagSet) func(*session) error {
	scale, runs, chosen := scaleFlag(flags, 1), runsFlag(flags, 5), choiceFlag(flags, "part,orders")
	return func(s *session) error {
		s.runs = *runs
		queries, err := chosen.of(lineitemJoins)
		if err != nil {
			return err
		}
		dir, err := dataset.TPCH(s.data, *scale)
		if err != nil {
			return err
		}
		if err := s.build("stopwatch"); err != nil {
			return err
		}
		printHeader(fmt.Sprintf("Join strategies at TPC-H scale %g", *scale),
			"lineitem joined to", "broadcast, s", "shuffle, s", "auto, s", "auto over the better")
		for _, q := range queries {
			t, err := s.race(dir, q, s.mrsqlWith("--join", "broadcast"), s.mrsqlWith("--join", "shuffle"), s.mrsqlWith("--join", "auto"))
			if err != nil {
				return err
			}
			printRow(q.Name, t[0].seconds(), t[1].seconds(), t[2].seconds(), times(max(t[2].over(t[0]), t[2].over(t[1]))))
		}
		return nil
	}
}
