package main

import (
	"flag"
	"fmt"

	"mrsql/bench/internal/dataset"
)

func generateCommand(flags *flag.FlagSet) func(*session) error {
	scale := scaleFlag(flags, 1)
	return func(s *session) error {
		if flags.NArg() == 0 {
			return fmt.Errorf("name a data set: %s", dataSetNames)
		}
		for _, name := range flags.Args() {
			dir, err := s.dataSet(name, *scale)
			if err != nil {
				return err
			}
			fmt.Println(dir)
		}
		return nil
	}
}

const dataSetNames = "tpch, tpch-parquet, tpcds, workloads, groupings, joins, market, skewed, csv.gz, jsonl or parquet"

// dataSet returns the folder of a data set, generating it if need be.
func (s *session) dataSet(name string, scale float64) (string, error) {
	switch name {
	case "tpch":
		return dataset.TPCH(s.data, scale)
	case "tpcds":
		return dataset.TPCDS(s.data, scale)
	case "workloads":
		return dataset.Workloads(s.data)
	case "tpch-parquet":
		return dataset.TPCHParquet(s.data, scale)
	case "groupings":
		return dataset.Groupings(s.data, int(scale*10_000_000))
	case "joins":
		return dataset.Joins(s.data, int(scale*10_000_000))
	case "market":
		return dataset.Market(s.data, int(scale*10_000_000), 0)
	case "skewed":
		return dataset.Skewed(s.data)
	case "csv.gz", "jsonl", "parquet":
		return dataset.Reformatted(s.data, scale, name)
	}
	return "", fmt.Errorf("no data set is named %q: choose %s", name, dataSetNames)
}
