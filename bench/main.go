// Bench measures mrsql against DuckDB and checks its answers. See README.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
)

// A command declares its own flags, and returns what to run once they are parsed.
type command struct {
	name, summary string
	declare       func(*flag.FlagSet) func(*session) error
}

var commands = []command{
	{"tpch", "time TPC-H from CSV against DuckDB", tpchCommand},
	{"parquet", "time TPC-H from Parquet against DuckDB", parquetCommand},
	{"again", "time TPC-H from the cache against tables that DuckDB has loaded", againCommand},
	{"delta", "time reading, merging into and appending to Delta tables against Parquet and deltalake", deltaCommand},
	{"groupings", "time db-benchmark's groupings and joins against DuckDB", groupingsCommand},
	{"workloads", "time work unlike TPC-H against DuckDB", workloadsCommand},
	{"survey", "time other formats, Polars, one thread, bare reading and start-up", surveyCommand},
	{"nested", "time nested events from JSON Lines and Parquet against DuckDB", nestedCommand},
	{"asof", "time ASOF joins of trades to quotes against DuckDB", asOfCommand},
	{"formatted", "time sums of formatted amounts against DuckDB with replace and a cast", formattedCommand},
	{"workbook", "time reading a large sheet against pandas", workbookCommand},
	{"python", "time the Python package against DuckDB's and pandas.read_csv", pythonCommand},
	{"strategies", "time broadcast, shuffle and auto joins", strategiesCommand},
	{"growth", "time joins and subqueries that could try every pair, on ten times the rows", growthCommand},
	{"memory", "check answers and peak memory under a small budget", memoryCommand},
	{"serve", "load the HTTP endpoint", serveCommand},
	{"remote", "time scans from S3 and URLs with and without a delay before each reply", remoteCommand},
	{"spark", "check and time TPC-H on a Spark cluster", sparkCommand},
	{"hdfs", "time TPC-H from HDFS against just streaming lineitem", hdfsCommand},
	{"verify", "check the answers to TPC-H and TPC-DS", verifyCommand},
	{"random", "compare random queries with DuckDB", randomCommand},
	{"generate", "only write data sets: " + dataSetNames, generateCommand},
}

func main() {
	log.SetFlags(0)
	for _, c := range commands {
		if len(os.Args) > 1 && os.Args[1] == c.name {
			if err := c.run(os.Args[2:]); err != nil {
				log.Fatalln("bench:", err)
			}
			return
		}
	}
	log.Println("usage: go run . COMMAND [flags]")
	for _, c := range commands {
		log.Printf("  %-11s %s", c.name, c.summary)
	}
	os.Exit(2)
}

func (c command) run(args []string) error {
	flags := flag.NewFlagSet(c.name, flag.ExitOnError)
	s := newSession(flags)
	run := c.declare(flags)
	if err := flags.Parse(args); err != nil {
		return err
	}
	if err := s.open(); err != nil {
		return err
	}
	err := run(s)
	if err == nil && s.faults > 0 {
		err = fmt.Errorf("failed checks: %d", s.faults)
	}
	return errors.Join(err, os.RemoveAll(s.scratch))
}
